package hook

// No Go library parses PowerShell. This knows its quotes, comments and separators, which is enough to tell
// where a command begins.

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/phrase"
)

// \x60 is the backtick, which escapes. What is left open runs to the end, so that it is searched only once.
const (
	powerShellBlank = `[ \t]+|\x60\n|#.*|<#(?s:.*?)(?:#>|\z)`
	powerShellQuote = `@'\n(?s:.*?)(?:\n'@|\z)|@"\n(?s:.*?)(?:\n"@|\z)|'[^']*'|"(?:[^"\x60]|\x60(?s:.))*"`
	powerShellWord  = `(?:` + powerShellQuote + `|\$\{[\w:]*\}|>&|,\s*|\x60.|[^\s;|&(){}<'"\x60])+`
	// A token is a blank, which is the first group, a word, or an operator.
	powerShellToken = `(` + powerShellBlank + `)|` + powerShellWord + `|&&|(?s:.)`
	// An assignment at the start, an array, or a line that is continued.
	onlyInBash = `^\w+=|\s\w+=\(| \\\n`
)

// powerShellCommands lists the commands of a line.
func powerShellCommands(line string) (commands []command, parses bool) {
	if regexp.MustCompile(onlyInBash).MatchString(line) {
		return nil, false
	}
	line += "\n"         // ends the last statement
	var statement []word // as typed
	pipeStart := 0       // among the commands
	for _, match := range regexp.MustCompile(powerShellToken).FindAllStringSubmatchIndex(line, -1) {
		token := word{line[match[0]:match[1]], span{match[0], match[1]}}
		switch isBlank := match[2] >= 0; {
		case isBlank:
		case token.text == "<" || token.text == `"` || token.text == "'": // a redirection of bash's, or an open quote
			return nil, false
		case token.text == "{": // what stands before a block is a keyword, a cmdlet or a case
			statement = nil
		case token.text == ")" || token.text == "}":
			commands = append(commands, powerShellCommand(line, statement))
			statement = []word{token} // the words that follow begin no command
		case slices.Contains([]string{"\n", ";", "|", "&&", "("}, token.text):
			for i := pipeStart; i < len(commands) && losesExitCode(statement); i++ {
				commands[i].ending.staysPipe = true
			}
			commands = append(commands, powerShellCommand(line, statement))
			statement = nil
			if token.text != "|" {
				pipeStart = len(commands)
			}
		default:
			statement = append(statement, token)
		}
	}
	return commands, true
}

// losesExitCode reports whether a pipe into the statement hides the exit code. A program sets its own, and
// Select-Object -First stops the pipe before there is one. Other cmdlets leave it alone.
func losesExitCode(statement []word) bool {
	programs := []string{"findstr", "find", "grep", "rg", "tail", "head", "sed", "awk", "jq"}
	return len(statement) > 0 && (slices.Contains(programs, disk.ProgramName(statement[0].text)) || after(statement, "-first") != nil)
}

// powerShellCommand gives a command with no words for a statement that is only a value.
func powerShellCommand(line string, statement []word) (c command) {
	if len(statement) > 1 && strings.HasPrefix(statement[1].text, "=") { // an assignment, or an entry of a table
		statement = statement[2:]
	}
	switch {
	case len(statement) == 0 || phrase.HasAnyPrefix(statement[0].text, `"`, "'", "$", "@"):
		return command{}
	case statement[0].text == "&" || statement[0].text == ".": // these call what follows
		statement = statement[1:]
	}
	for _, typed := range statement {
		if typed.text == "2>&1" || typed.text == "*>&1" {
			// With it PowerShell 5.1 makes an error of each line on stderr. boundrun's verdict is one, even for a pass.
			c.ending.edits = append(c.ending.edits, deletionWithSpaceBefore(line, typed.span))
		} else {
			c.words = append(c.words, word{powerShellText(typed.text), typed.span})
		}
	}
	return c
}

// powerShellText takes the quotes from a word, and replaces its variables.
func powerShellText(typed string) string {
	if typed[0] == '\'' {
		return strings.Trim(typed, "'")
	}
	withoutScopes := strings.ReplaceAll(strings.Trim(typed, `"`), "env:", "")
	return os.Expand(withoutScopes, variableText)
}

// withExitCode makes a PowerShell line end with the code of its last program.
// PowerShell's -Command would turn every code but 0 into 1.
func withExitCode(line string) string {
	line = strings.TrimRight(line, "; \t\n")
	lastLine := line[strings.LastIndexByte(line, '\n')+1:]
	lastStatement := lastLine[strings.LastIndexByte(lastLine, ';')+1:]
	switch {
	case strings.EqualFold(strings.TrimSpace(lastStatement), "exit $LASTEXITCODE"):
		return line
	case phrase.ContainsAny(lastLine, "#", "--%") || strings.HasSuffix(lastLine, "&"): // these may take in a semicolon
		return line + "\nexit $LASTEXITCODE"
	default:
		return line + "; exit $LASTEXITCODE"
	}
}

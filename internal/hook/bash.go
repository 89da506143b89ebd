package hook

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Each parenthesis or pipe may nest the line once more, which takes kilobytes of stack.
const maxBashNesting = 5000

// bashCommands lists the commands of a line. It lists none if the line has a variable or a function
// that stands for boundrun, since any word may then mean that.
func bashCommands(line string) (commands []command, parses bool) {
	if strings.Count(line, "(")+strings.Count(line, "|") > maxBashNesting {
		return nil, true
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, false
	}
	r := bashReader{line: line}
	r.read(file, surroundings{})
	if r.renamesBoundrun {
		return nil, true
	}
	return r.commands, true
}

type bashReader struct {
	line            string
	commands        []command
	renamesBoundrun bool
}

// surroundings is what the rest of the line does with the output and the exit code of a part.
type surroundings struct {
	ending
	usesOutput   bool
	usesExitCode bool
}

func (r *bashReader) read(part syntax.Node, around surroundings) {
	syntax.Walk(part, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			r.read(node.X, r.leftOf(node, around))
			r.read(node.Y, around)
			return false
		case *syntax.CmdSubst, *syntax.ProcSubst:
			if node != part {
				r.read(node, surroundings{usesOutput: true})
				return false
			}
		case *syntax.IfClause, *syntax.WhileClause:
			around.usesExitCode = true
		case *syntax.Assign, *syntax.FuncDecl:
			r.renamesBoundrun = r.renamesBoundrun || strings.Contains(spanOf(node).of(r.line), "boundrun ")
		case *syntax.CallExpr:
			r.commands = append(r.commands, command{bashWords(node.Args), around.ending})
		}
		return true
	})
}

// leftOf gives the surroundings of what stands before a pipe, && or ||.
func (r *bashReader) leftOf(pair *syntax.BinaryCmd, around surroundings) surroundings {
	next := plainProgram(pair.Y)
	isPipe := pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll
	withoutRight := deletionWithSpaceBefore(r.line, span{int(pair.OpPos.Offset()), spanOf(pair.Y).end})
	canDelete := pair.OpPos.Line() == pair.Y.Pos().Line() // a here-document may lie between two lines
	switch {
	case pair.Op == syntax.OrStmt && canDelete && (next == "true" || next == ":"):
		around.edits = append(slices.Clip(around.edits), withoutRight)
	case !isPipe:
		around.usesExitCode = true
	case canDelete && around.onlyViews(next):
		around.edits = append(slices.Clip(around.edits), withoutRight)
		around.isViewed = true
	case next == "tee":
		around.edits = append(slices.Clip(around.edits), insertion(0, "set -o pipefail; "))
		around.isViewed = false
		around.usesOutput = true
	default:
		around.staysPipe = true
	}
	return around
}

// onlyViews reports whether the program that ends a pipe here does no more than shorten what the agent reads.
func (s surroundings) onlyViews(program string) bool {
	switch program {
	case "tail", "head", "cat", "less", "more", "sed", "awk", "cut", "sort", "uniq", "wc":
		return !s.usesOutput
	case "grep", "egrep", "rg":
		return !s.usesOutput && !s.usesExitCode
	default:
		return false
	}
}

// plainProgram names the program of a statement that is one command with no redirection, or is empty.
func plainProgram(statement *syntax.Stmt) string {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || len(statement.Redirs) > 0 {
		return ""
	}
	return call.Args[0].Lit()
}

func bashWords(sources []*syntax.Word) (words []word) {
	unescape := strings.NewReplacer(`\\`, `\`, `\`, "")
	for _, source := range sources {
		words = append(words, word{bashText(source.Parts, unescape), spanOf(source)})
	}
	return words
}

// bashText takes the quotes and escapes from a word.
func bashText(parts []syntax.WordPart, unescape *strings.Replacer) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape.Replace(part.Value))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(bashText(part.Parts, strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$")))
		case *syntax.ParamExp:
			text.WriteString(parameterText(part))
		default:
			text.WriteString(unknownText)
		}
	}
	return text.String()
}

// parameterText knows $NAME, and the forms of ${NAME...} that only supply a default or insist on a value.
func parameterText(p *syntax.ParamExp) string {
	keepsValue := p.Exp == nil || strings.ContainsAny(p.Exp.Op.String(), "-=?")
	if p.Param == nil || !keepsValue || p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
		return unknownText
	}
	return variableText(p.Param.Value)
}

func spanOf(node syntax.Node) span {
	return span{int(node.Pos().Offset()), int(node.End().Offset())}
}

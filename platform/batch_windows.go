package platform

import (
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// commandLine gives the program and line that start a command. A batch file such as npx.cmd runs
// through cmd.exe, which would read `&` or `%` in an argument as its own unless they are quoted its way.
func commandLine(path string, args []string) (program, line string, err error) {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return path, windows.ComposeCommandLine(args), nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return "", "", err
	}
	words := []string{quoteForBatch(path)}
	for _, arg := range args[1:] {
		if strings.ContainsAny(arg, "\r\n") {
			return "", "", errors.New("a batch file cannot take an argument with a line break")
		}
		words = append(words, quoteForBatch(arg))
	}
	return filepath.Join(system, "cmd.exe"), `cmd.exe /e:on /v:off /d /s /c "` + strings.Join(words, " ") + `"`, nil
}

func quoteForBatch(arg string) string {
	if arg != "" && !strings.ContainsAny(arg, " \t\"&|<>^%!(),;=") {
		return arg
	}
	var quoted strings.Builder
	backslashes := 0
	for _, r := range arg + `"` {
		switch r {
		case '"':
			quoted.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%':
			quoted.WriteString("%%cd:~,%") // an empty expansion after the sign keeps %NAME% from forming
		default:
			quoted.WriteRune(r)
		}
		if backslashes++; r != '\\' {
			backslashes = 0
		}
	}
	return `"` + strings.TrimSuffix(quoted.String(), `"`)
}

package platform

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"boundrun/internal/disk"

	"golang.org/x/sys/windows"
)

// howToStart gives the program and line that start a command. Each program splits its line by itself,
// and cmd.exe and Git Bash do so in ways of their own.
func howToStart(c Command) (program string, system *syscall.SysProcAttr, err error) {
	program, line := c.Path, windows.ComposeCommandLine(c.Args)
	switch {
	case hasExtension(c.Path, ".cmd", ".bat"):
		program, line, err = batchCommandLine(c.Path, c.Args[1:])
	case isGitBash(c.Path):
		line = gitBashCommandLine(c.Args)
	}
	return program, &syscall.SysProcAttr{CmdLine: line}, err
}

// batchCommandLine runs a file such as npx.cmd through cmd.exe, which would read `&` or `%` in an argument as its own.
func batchCommandLine(path string, args []string) (program, line string, err error) {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return "", "", err
	}
	words := []string{quoteForBatch(path)}
	for _, arg := range args {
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
	// A quote is doubled, and so are the backslashes before a quote, the closing one included.
	arg = regexp.MustCompile(`(\\*)"|(\\+)$`).ReplaceAllString(arg, "$1$2$0")
	// An empty expansion after each percent sign keeps %NAME% from forming.
	return `"` + strings.NewReplacer(`"`, `""`, "%", "%%cd:~,%").Replace(arg) + `"`
}

// isGitBash reports whether the program is a shell of Git for Windows or MSYS2, or the launcher for one in Git\bin.
func isGitBash(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if name != "bash.exe" && name != "sh.exe" {
		return false
	}
	const library = "msys-2.0.dll"
	dir := filepath.Dir(path)
	return disk.Exists(filepath.Join(dir, library)) || disk.Exists(filepath.Join(dir, `..\usr\bin`, library))
}

// gitBashCommandLine quotes every argument. Outside quotes, Git Bash would expand `*` and `{a,b}` and drop `'`.
func gitBashCommandLine(args []string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	line := windows.ComposeCommandLine(args[:1])
	for _, arg := range args[1:] {
		line += ` "` + escaper.Replace(arg) + `"`
	}
	return line
}

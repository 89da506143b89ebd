package platform

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"boundrun/internal/disk"
)

// interpreterFor gives the words that come before a script's arguments, its own path included.
func interpreterFor(path string) ([]string, error) {
	if hasExtension(path, ".exe", ".com", ".cmd", ".bat") {
		return nil, nil
	}
	line, isText := firstLine(path)
	if !isText {
		return nil, nil
	}
	name := filepath.Base(path)
	namesInterpreter := strings.HasPrefix(line, "#!")
	if !namesInterpreter && !hasExtension(path, ".sh", ".bash") {
		return nil, fmt.Errorf("Windows cannot start %s by itself; put its interpreter in front, as in: boundrun INTERPRETER %s", name, name) //nolint:staticcheck // a proper noun
	}
	shell, found := findGitBash()
	if !found {
		return nil, fmt.Errorf(`%s needs Git Bash, which was not found; install Git for Windows, or type: boundrun PATH\TO\bash.exe %s`, name, name)
	}
	script := filepath.ToSlash(path)                                      // `dirname "$0"` knows no backslash
	namesShell := regexp.MustCompile(`[/ ](ba)?sh\s*$`).MatchString(line) // with no options
	if namesInterpreter && !namesShell {
		return []string{shell, "-c", `exec "$0" "$@"`, script}, nil
	}
	return []string{shell, script}, nil
}

// findGitBash looks on PATH, then beside git, then where Git's installer puts it.
// It passes over WSL's bash.exe, which would run the script in Linux, outside the job.
func findGitBash() (path string, found bool) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if git, err := exec.LookPath("git"); err == nil { // in Git\cmd or Git\mingw64\bin
		dirs = append(dirs, filepath.Join(git, `..\..\bin`), filepath.Join(git, `..\..\..\bin`))
	}
	dirs = append(dirs, filepath.Join(os.Getenv("ProgramFiles"), `Git\bin`), filepath.Join(os.Getenv("LOCALAPPDATA"), `Programs\Git\bin`))
	for _, dir := range dirs {
		if path := filepath.Join(dir, "bash.exe"); filepath.IsAbs(path) && disk.Exists(path) && isGitBash(path) {
			return path, true
		}
	}
	return "", false
}

package platform

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/disk"
)

// ScriptCommand gives the words that run the file at path with args, as the user's shell would. The first word is
// the path of an interpreter. There are no words for a file that the system starts by itself.
// The error is one line that says what to type.
func ScriptCommand(path string, args []string) (words []string, err error) {
	if hasExtension(path, ".ps1") {
		return powerShellCommand(path, args)
	}
	interpreter, err := interpreterFor(path)
	if len(interpreter) == 0 {
		return nil, err
	}
	return slices.Concat(interpreter, args), nil
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// firstLine gives the start of a file up to its first line feed, and whether that is text.
func firstLine(path string) (line string, isText bool) {
	start := disk.ReadStart(path, 256) // as much as Linux reads of a #! line
	line, _, _ = strings.Cut(string(start), "\n")
	return line, start != nil && !strings.Contains(line, "\x00")
}

// isWineStub recognises Wine's powershell.exe, which runs nothing and exits with 0.
func isWineStub(program string) bool {
	return bytes.Contains(disk.ReadStart(program, 256), []byte("Wine builtin DLL"))
}

func powerShellCommand(script string, args []string) ([]string, error) {
	for _, name := range []string{"pwsh", "powershell"} {
		if program, err := exec.LookPath(name); err == nil && !isWineStub(program) {
			// Windows PowerShell runs no script at all by default. The bypass lasts for the one process, and yields to a group policy.
			return []string{program, "-NoProfile", "-ExecutionPolicy", "Bypass", "-Command", powerShellCall(script, args)}, nil
		}
	}
	name := filepath.Base(script)
	return nil, fmt.Errorf("%s needs PowerShell, and pwsh is not on PATH; install it, or type: boundrun PATH/TO/pwsh -File %s", name, name)
}

// powerShellCall ends with the code that the user's shell would show. With -File, a script
// that has no exit of its own would end with 0, even if its last program has failed.
func powerShellCall(script string, args []string) string {
	parameter := regexp.MustCompile(`^-[A-Za-z]\w*(:\$(true|false)$|:|$)`)
	words := []string{"&", quoteForPowerShell(script)}
	for _, arg := range args {
		name := parameter.FindString(arg)
		if name != "" && name == arg && !strings.HasSuffix(arg, ":") {
			words = append(words, name)
		} else {
			words = append(words, name+quoteForPowerShell(arg[len(name):]))
		}
	}
	return strings.Join(words, " ") + "; if (!$? -and !$LASTEXITCODE) { exit 1 }; exit $LASTEXITCODE"
}

// quoteForPowerShell doubles the curly quotes too, which it takes for straight ones.
func quoteForPowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}

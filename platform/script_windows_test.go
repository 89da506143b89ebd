package platform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestScriptsGetGitBashAndPowerShell(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	write := func(name, content string) string {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o700))
		return path
	}
	want := func(script string, words ...string) {
		t.Helper()
		if have, err := ScriptCommand(script, []string{"x"}); err != nil || !slices.Equal(have, words) {
			t.Errorf("%s: have %q, %v; want %q", script, have, err, words)
		}
	}
	refuses := func(script, advice string) {
		t.Helper()
		if words, err := ScriptCommand(script, nil); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: have %q, %v; want the advice %q", script, words, err, advice)
		}
	}
	t.Setenv("ProgramFiles", root+`\none`)
	t.Setenv("LOCALAPPDATA", root+`\none`)
	t.Setenv("PATH", root+`\System32\;`+root+`\WindowsApps;`+root+`\Git\cmd`)
	write(`System32\bash.exe`, "")
	write(`WindowsApps\bash.exe`, "")
	write(`ci\test.sh`, "echo\n")
	write("tool", "#!/usr/bin/env python3\r\n")
	write("notes.py", "print()\n")
	write("test.ps1", "")
	write(`System32\powershell.exe`, "MZ\x00Wine builtin DLL")
	refuses(`ci\test.sh`, "Git Bash")
	refuses("test.ps1", "PowerShell")
	refuses("notes.py", "interpreter")
	want(write("game.exe", "MZ"))

	write(`Git\cmd\git.exe`, "")
	write(`Git\usr\bin\msys-2.0.dll`, "")
	bash := write(`Git\bin\bash.exe`, "")
	want(`ci\test.sh`, bash, "ci/test.sh", "x")
	want("tool", bash, "-c", `exec "$0" "$@"`, "tool", "x")
	for _, name := range []string{`System32\powershell.exe`, `Git\cmd\pwsh.exe`} {
		want("test.ps1", write(name, ""), "-NoProfile", "-ExecutionPolicy", "Bypass", "-Command", powerShellCall("test.ps1", []string{"x"}))
	}

	_, system, err := howToStart(Command{Path: bash, Args: []string{"bash", "*.gd", "it's", `a\"b`}})
	if wantLine := `bash "*.gd" "it's" "a\\\"b"`; system.CmdLine != wantLine || err != nil {
		t.Errorf("have %s, %v; want %s", system.CmdLine, err, wantLine)
	}
}

func TestQuoteForBatch(t *testing.T) {
	for arg, want := range map[string]string{
		"":        `""`,
		`a\b`:     `a\b`,
		`a b\`:    `"a b\\"`,
		`a"`:      `"a"""`,
		`a\\"\`:   `"a\\\\""\\"`,
		`a\"b`:    `"a\\""b"`,
		"%PATH%&": `"%%cd:~,%PATH%%cd:~,%&"`,
	} {
		if have := quoteForBatch(arg); have != want {
			t.Errorf("%s: have %s, want %s", arg, have, want)
		}
	}
}

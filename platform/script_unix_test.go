//go:build unix

package platform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestScriptCommand(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	pwsh := filepath.Join(dir, "pwsh")
	must(t, os.WriteFile(pwsh, nil, 0o755))
	for _, c := range []struct {
		name, content, path string
		mode                os.FileMode
		words               []string
		complaint           string
	}{
		{name: "named.sh", content: "#!/bin/bash\necho\r\n", mode: 0o755},
		{name: "program", content: "\x7fELF\x02\x01\x00", mode: 0o755},
		{name: "bare", content: "echo\n", mode: 0o755, words: []string{"/bin/sh", "bare", "x"}},
		{name: "crlf.sh", content: "#!/bin/sh\r\n", mode: 0o755, complaint: "Windows line endings"},
		{name: "saved.sh", content: "#!/bin/sh\n", mode: 0o644, complaint: "chmod +x"},
		{name: "a.PS1", mode: 0o644, path: dir, words: []string{pwsh, "-NoProfile", "-ExecutionPolicy", "Bypass", "-Command", powerShellCall("a.PS1", []string{"x"})}},
		{name: "b.ps1", mode: 0o644, complaint: "pwsh is not on PATH"},
	} {
		t.Setenv("PATH", c.path)
		must(t, os.WriteFile(c.name, []byte(c.content), c.mode))
		words, err := ScriptCommand(c.name, []string{"x"})
		rightError := (err == nil && c.complaint == "") || (err != nil && c.complaint != "" && strings.Contains(err.Error(), c.complaint))
		if !slices.Equal(words, c.words) || !rightError {
			t.Errorf("%s: have %q, %v; want %q, %q", c.name, words, err, c.words, c.complaint)
		}
	}
}

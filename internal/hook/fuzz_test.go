package hook

import (
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// FuzzCorrection sees that a correction adds boundrun to a line, and leaves a line that the shell can read.
func FuzzCorrection(f *testing.F) {
	for _, line := range []string{
		`cd game && A=1 timeout -k 1 60 "${GODOT:-godot}" a.tscn || true; godot -e | tail`,
		`for s in a b; do sudo -u me godot $s; done |& tee log | tail -3 || true; x=$(godot | wc)`,
		"bash -c \"echo \\\"a\\\"; sh -c 'ls'\" `timeout $T godot` <<EOF\n$(godot)\nEOF",
		"sh <<-'E'\n\tfind . -exec godot {} \\;\n\tE",
		`$g = (gcm godot).Source; if ($g) { & $g "a$(godot)" 2>&1 } # c`,
		`Start-Process -File 'a b\godot.exe' -Args '-e', @("x"); cmd /c "godot"`,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for isBash, language := range map[bool]shell{true: bashCommands, false: powerShellCommands} {
			engines, _ := findBareEngines(line, language)
			_, corrected, found := strings.Cut(reason(line, engines, !isBash), "Run this instead:\n")
			if len(engines) == 0 || !found {
				continue
			}
			if !strings.Contains(corrected, "boundrun ") {
				t.Errorf("%q became %q", line, corrected)
			}
			_, err := syntax.NewParser().Parse(strings.NewReader(corrected), "")
			if isBash && err != nil {
				t.Errorf("%q became %q: %v", line, corrected, err)
			}
		}
	})
}

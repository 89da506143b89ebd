package godot

import (
	"strings"
	"testing"
)

func TestSettingsAreReadAsTheEngineDoes(t *testing.T) {
	for text, hides := range map[string]bool{
		"run/disable_stderr=true":                                     true,
		"run/disable_stderr=1":                                        true,
		`run/disable_stderr="false"`:                                  true,
		"run / disable_stderr =\n  true":                              true,
		`"run/disable_stderr"=true`:                                   true,
		`config/name="a b" run/disable_stderr=true`:                   true,
		"size=Vector2 ( 1, 2 ) run/disable_stderr=true":               true,
		"run/disable_stderr.debug=true":                               true,
		"run/disable_stderr.threads=true":                             true,
		"run/disable_stderr.pc=true run/disable_stderr.debug=false":   true,
		"sizes=[ 1, ; for a 7\" screen\n2 ]\nrun/disable_stderr=true": true,
		"run/disable_stderr=0.0":                                      false,
		`run/disable_stderr=""`:                                       false,
		"run/disable_stderr.release=true":                             false,
		"run/disable_stderr.android=true":                             false,
		"run/disable_stderr=true\nrun/disable_stderr.editor=false":    false,
		"run/disable_stderr=true\nrun/disable_stderr=false":           false,
		"; run/disable_stderr=true":                                   false,
	} {
		project := Project{Settings: ParseConfigFile("[application]\n" + text)}
		if project.HidesErrors() != hides {
			t.Errorf("%q: want hidden errors to be %t", text, hides)
		}
	}
	if name := ParseConfigFile(`name="caf\u00e9 \"A\\B\" \q"`).Text("name"); name != `café "A\B" q` {
		t.Errorf("the name is %q", name)
	}
}

func TestPublicWords(t *testing.T) {
	for line, want := range map[string]string{
		"env PASSWORD=a nice -n 5 godot --pin a -s run.gd -- a": "godot -s run.gd",
		"godot --headless level.tscn --token=a.tscn":            "godot level.tscn",
		"godot --remote-fs-password a.tscn":                     "godot",
		"python3 tools/upload.py secret":                        "python3 tools/upload.py",
		"steamcmd +login me secret":                             "steamcmd",
		"curl -s https://host/?key=a":                           "curl",
		"curl -s https://bob:a@host/install.sh":                 "curl",
		"curl https://host/a/install.sh":                        "curl",
		"env PASSWORD=a":                                        "env",
	} {
		if have := strings.Join(PublicWords(strings.Fields(line)), " "); have != want {
			t.Errorf("%s: have %q, want %q", line, have, want)
		}
	}
}

package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func readText(t *testing.T, text string) (File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

const twoGates = "[[gate]]\nname = 'a'\nrun = ['x']\n[[gate.server]]\nrun = ['y']\n\n[[gate]]\nname = 'b'\nrun = ['x']\n"

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff# c\r\ntimout = 5\r\n":                             `:2: unknown key "timout"; did you mean "timeout"?`,
		"max_memory = '1GB'":                                      `:1: unknown key "max_memory"; did you mean "max-memory"?`,
		"\n\ntimeout = true":                                      `:3: timeout = "true": want a duration`,
		"timeout = 60s":                                           ":1: ",
		"max-memory = 512":                                        `:1: max-memory = "512": want a size`,
		"alone = 'yes'":                                           ":1: alone must be true or false",
		"expect = ['a', 1]":                                       ":1: expect must be a list of texts",
		"until = ['a']":                                           ":1: until must be text",
		"\nengine = \"C:\\Godot\\godot.exe\"":                     "single quotes",
		"until = “READY”":                                         "straight quotes",
		"ignore = []\nignore = ['re:\\d']":                        "keep one",
		"timeout = 1\ntimeout = 2":                                ":2: ",
		"[[gate]]\nname = 'a'\n" + twoGates:                       ":1: run must list a program",
		"[gate]\nname = 'a'":                                      ":1: each gate begins with a line [[gate]]",
		"[[gates]]\nname = 'a'":                                   `:1: unknown key "gates"; did you mean "gate"?`,
		"\n[[gate]]\nrun = ['x']":                                 ":2: a gate needs a name",
		"[[gate]]\nname = 'a'\nrun = 'godot --headless'":          ":3: run must list a program",
		"[[gate]]\nname = 'a'\nrnu = ['x']":                       `:3: unknown key "rnu"; did you mean "run"?`,
		twoGates + "expct = ['x']":                                `:10: unknown key "expct"; did you mean "expect"?`,
		twoGates + "systems = ['win']":                            `:10: unknown system "win"`,
		twoGates + "[[gate.server]]\nrun = ['y']\nredy = 'x'":     `:12: unknown key "redy"; did you mean "ready"?`,
		twoGates + "[[gate.server]]\nrun = ['y']\ntimeout = 3":    `:12: "timeout" does not belong in this table`,
		twoGates + "server = [{ run = ['y'], ready = 're:(' }]\n": ":7: ready: want a regular expression",
		twoGates + "[[gate]]\nname = 'a'\nrun = ['x']":            `:11: another gate is named "a" too`,
	} {
		if _, err := readText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: have %v, want %s", text, err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("timeout = 1.5\nignore = 'a'\n" + twoGates)
	f.Fuzz(func(t *testing.T, text string) {
		config, err := readText(t, text)
		if err != nil {
			return
		}
		for _, gate := range config.Gates {
			if _, err := Resolve(append(gate.Settings, config.Defaults...)); err != nil || len(gate.Run) == 0 || gate.Name == "" {
				t.Fatalf("a faulty gate was accepted: %+v, %v", gate, err)
			}
		}
	})
}

func TestFirstFormatOpensWhole(t *testing.T) {
	config, err := Read("testdata/format1.toml")
	if err != nil {
		t.Fatal(err)
	}
	gate := config.Gates[0]
	o, err := Resolve(append(config.Defaults, gate.Settings...))
	have := fmt.Sprint(len(o.Origins), o.Limits, o.Wait, o.RunFor, o.Slots, o.Rules.Expect, o.Rules.Until, o.AllowIdentical, gate.Servers[0].Ready, err)
	if want := "28 {1m0s 1.5GB 10% 1GB} 30s 2.5s 2 [PASS] re:^DONE$ true READY <nil>"; have != want {
		t.Errorf("have %s\nwant %s", have, want)
	}
}

func TestOnlyFilesPastTheLimitsAreRefused(t *testing.T) {
	for text, isRefused := range map[string]bool{
		strings.Repeat("a.", 40_000) + "a = 1":                                                           true,
		strings.Repeat("[[gate]]\n", 8_000):                                                              true,
		"ignore = [" + strings.Repeat("1,", 250_001) + "]":                                               true,
		"ignore = [" + strings.Repeat(`'a.gd', "\".=[",`, 10_000) + "] # " + strings.Repeat(".", 20_000): false,
	} {
		if _, err := readText(t, text); (err != nil) != isRefused || (isRefused && !strings.Contains(err.Error(), "past the limit")) {
			t.Errorf("%.40q: have %v", text, err)
		}
	}
}

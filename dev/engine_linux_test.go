package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"boundrun/internal/godot"
)

// bareMachine has no engine, and a cache folder that cannot be made, so that every download fails before it begins.
// It gives the one folder of PATH.
func bareMachine(t *testing.T) string {
	for _, variable := range append(godot.Variables(), "GODOT3", "GODOT4", "TEST_STRICT") {
		t.Setenv(variable, "") // so that it is put back
		if err := os.Unsetenv(variable); err != nil {
			t.Fatal(err)
		}
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", os.DevNull)
	if found, err := (godot.Search{}).Find(); err == nil {
		t.Skipf("%s is installed for all users", found.Path)
	}
	return bin
}

func install(t *testing.T, dir, name, version string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho "+version+".stable\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantDefault(t *testing.T, want string) {
	t.Helper()
	if chosen, err := defaultEngine(t.Context()); chosen.path != want {
		t.Fatalf("have %q and %v, want %s", chosen.path, err, want)
	}
}

func TestDemoWantsGodot4UnlessAnEngineIsNamed(t *testing.T) {
	bin := bareMachine(t)
	three := install(t, bin, "godot3-server", "3.2.3")
	if _, err := defaultEngine(t.Context()); !errors.Is(err, errNoGodot4) || !strings.Contains(err.Error(), "GODOT_BIN") {
		t.Fatalf("with Godot 3 alone: %v", err)
	}
	wantDefault(t, install(t, bin, "godot", "4.5"))

	listed := install(t, t.TempDir(), "newer", "4.7")
	t.Setenv("GODOT4", listed+":"+filepath.Join(bin, "godot"))
	wantDefault(t, listed)

	t.Setenv("GODOT_BIN", three)
	wantDefault(t, three)
}

func TestNamedEngineThatIsMissingIsNotReplaced(t *testing.T) {
	install(t, bareMachine(t), "godot", "4.5")
	t.Setenv("GODOT_BIN", "/no/such/godot")
	_, demoErr := defaultEngine(t.Context())
	for _, err := range []error{demoErr, prepareEngines(t.Context(), nil)} {
		if err == nil || !strings.Contains(err.Error(), "/no/such/godot") {
			t.Error(err)
		}
	}
}

func TestTestsGetTheInstalledEngines(t *testing.T) {
	bin := bareMachine(t)
	three, four := install(t, bin, "godot3-server", "3.2.3"), install(t, bin, "godot", "4.5")
	if err := prepareEngines(t.Context(), nil); err != nil || os.Getenv("GODOT3") != three || os.Getenv("GODOT4") != four {
		t.Fatalf("have %q, %q and %v", os.Getenv("GODOT3"), os.Getenv("GODOT4"), err)
	}
}

func TestStrictTestsDoNotGoOnWithoutGodot4(t *testing.T) {
	bareMachine(t)
	if err := prepareEngines(t.Context(), nil); err != nil {
		t.Errorf("without TEST_STRICT: %v", err)
	}
	t.Setenv("TEST_STRICT", "1")
	if err := prepareEngines(t.Context(), nil); !errors.Is(err, errNoGodot4) {
		t.Errorf("with TEST_STRICT: %v", err)
	}
}

func TestEnginesForWineAreLeftAsTheyAre(t *testing.T) {
	install(t, bareMachine(t), "godot3-server", "3.2.3")
	t.Setenv("TEST_STRICT", "1")
	t.Setenv("GODOT3", "")
	t.Setenv("GODOT4", `Z:\godot.exe`)
	if err := prepareEngines(t.Context(), nil); err != nil || os.Getenv("GODOT3") != "" || os.Getenv("GODOT4") != `Z:\godot.exe` {
		t.Fatalf("have %q, %q and %v", os.Getenv("GODOT3"), os.Getenv("GODOT4"), err)
	}
}

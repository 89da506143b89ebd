package run

// A process has one tree at a time, so no test of this package is parallel.

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"boundrun/internal/config"
	"boundrun/internal/shim"
	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/supervise"
)

const engineVariable = "TEST_IS_ENGINE"

func TestMain(m *testing.M) {
	if os.Getenv(engineVariable) != "" {
		actAsEngine(os.Args[1:])
		return
	}
	home, err := os.MkdirTemp("", "boundrun-run-")
	if err != nil {
		panic(err)
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "BOUNDRUN_") {
			_ = os.Unsetenv(name)
		}
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"} {
		_ = os.Setenv(name, home)
	}
	_ = os.Setenv("GODOT_BIN", copyOfSelf(home))
	_ = os.Setenv(engineVariable, "1")
	m.Run()
	_ = os.RemoveAll(home)
}

// copyOfSelf is one byte longer, since the search takes the running program and its copies for shims.
func copyOfSelf(dir string) string {
	self, _ := os.Executable()
	program, err := os.ReadFile(self)
	if err != nil {
		panic(err)
	}
	path := filepath.Join(dir, "engine.exe")
	if err := os.WriteFile(path, append(program, 0), 0o700); err != nil {
		panic(err)
	}
	return path
}

// actAsEngine makes the test binary a Godot 4.6 that logs an error if it is given the word boom.
func actAsEngine(args []string) {
	if slices.Contains(args, "--version") {
		fmt.Println("4.6.stable")
		return
	}
	fmt.Println("Godot Engine v4.6.stable - https://godotengine.org")
	if slices.Contains(args, "boom") {
		fmt.Fprintln(os.Stderr, "SCRIPT ERROR: boom\n          at: f (res://run.gd:2)")
	}
}

type nobody struct{ supervise.Listener }

func (nobody) Running(time.Duration, limits.Size, bool) {}

func newRunner(t *testing.T) *Runner {
	runner := &Runner{Supervisor: &supervise.Supervisor{
		Stdout:   logfile.NewAsyncWriter(io.Discard),
		Stderr:   logfile.NewAsyncWriter(io.Discard),
		Listener: nobody{},
	}}
	t.Cleanup(runner.Release)
	return runner
}

// newProject has the folder tests, and a boundrun.toml with the given text.
func newProject(t *testing.T, toml string) string {
	dir := t.TempDir()
	for name, text := range map[string]string{"project.godot": "config_version=5\n", config.FileName: toml, "tests/.keep": ""} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func requestIn(dir, commandLine string) Request {
	line, _ := config.ParseRun(strings.Fields(commandLine), dir)
	return NewRequest(line, shim.Call{})
}

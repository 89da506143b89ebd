package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// realEngine is a Godot that is installed on this machine.
type realEngine struct {
	path         string
	major, minor int
	release      string // such as 4.6.3.stable
}

func (e realEngine) String() string {
	return fmt.Sprintf("godot%d.%d", e.major, e.minor)
}

// engineKind is a major version, from a minor version on. It is written godot4 or godot4.5.
type engineKind struct {
	major, leastMinor int
}

func parseEngineKind(word string) (engineKind, error) {
	parts := regexp.MustCompile(`^godot([34])(?:\.(\d+))?$`).FindStringSubmatch(word)
	if parts == nil {
		return engineKind{}, fmt.Errorf("%q is not like godot3, godot4 or godot4.5", word)
	}
	return engineKind{major: number(parts[1]), leastMinor: number("0" + parts[2])}, nil
}

// variable is the one that whoever runs the tests must set. .ci/wine has its own.
func (k engineKind) variable() string {
	if underWine {
		return fmt.Sprintf("GODOT%d_WINDOWS", k.major)
	}
	return fmt.Sprintf("GODOT%d", k.major)
}

func (e realEngine) is(kind engineKind) bool {
	return e.major == kind.major && e.minor >= kind.leastMinor
}

// realEngines are those that GODOT3 and GODOT4 list, separated as in PATH. `go run ./dev test` sets both.
// GODOT3 defaults to the system's.
var realEngines = sync.OnceValues(func() ([]realEngine, error) {
	paths := filepath.SplitList(os.Getenv("GODOT3"))
	debians, err := exec.LookPath("godot3-server")
	if len(paths) == 0 && err == nil {
		paths = []string{debians}
	}
	var engines []realEngine
	for _, path := range append(paths, filepath.SplitList(os.Getenv("GODOT4"))...) {
		engine, err := identifyEngine(path)
		if err != nil {
			return nil, err
		}
		engines = append(engines, engine)
	}
	return engines, nil
})

func identifyEngine(path string) (realEngine, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	output, err := exec.CommandContext(ctx, path, "--version").Output() // Godot 3 answers, and exits with 255
	version := regexp.MustCompile(`(?m)^(\d+)\.(\d+)(?:\.\d+)?\.\w+(?:\.mono)?`).FindStringSubmatch(string(output))
	if version == nil {
		return realEngine{}, fmt.Errorf("%s --version printed %q: %w", path, output, err)
	}
	return realEngine{path: path, major: number(version[1]), minor: number(version[2]), release: version[0]}, nil
}

// TestStrictRunHasEveryEngine keeps the manual's list of what is run true.
func TestStrictRunHasEveryEngine(t *testing.T) {
	if !strict() {
		t.Skip(strictVariable + " is not set, or this is not Linux")
	}
	engines, err := realEngines()
	must(t, err)
	for _, wanted := range []string{"godot3.2", "godot3.6", "godot4."} {
		if !slices.ContainsFunc(engines, func(e realEngine) bool { return strings.HasPrefix(e.String(), wanted) }) {
			t.Errorf("%s is not among the engines %v", strings.TrimSuffix(wanted, "."), engines)
		}
	}
}

// newestGodot4 is for a test that one engine is enough for.
func newestGodot4(t *testing.T) realEngine {
	t.Helper()
	slow(t)
	engines, err := realEngines()
	must(t, err)
	var newest realEngine
	for _, engine := range engines {
		if engine.major == 4 && engine.minor >= newest.minor {
			newest = engine
		}
	}
	if newest.path == "" {
		lacks(t, engineKind{major: 4}.variable()+" names no godot4")
	}
	return newest
}

// onEachEngine runs a parallel subtest for each real engine of the kinds, and one that skips for a kind that has none.
func onEachEngine(t *testing.T, kinds []string, test func(*testing.T, realEngine)) {
	t.Helper()
	slow(t)
	engines, err := realEngines()
	must(t, err)
	for _, word := range kinds {
		kind, err := parseEngineKind(word)
		must(t, err)
		found := false
		for _, engine := range engines {
			if !engine.is(kind) {
				continue
			}
			found = true
			t.Run(engine.String(), func(t *testing.T) {
				t.Parallel()
				test(t, engine)
			})
		}
		if !found {
			t.Run("no_"+word, func(t *testing.T) { t.Skipf("%s names no %s", kind.variable(), word) })
		}
	}
}

// useEngine puts a real engine in the stand-in's place.
func (w *world) useEngine(engine realEngine) {
	w.t.Helper()
	w.putOnPath(engine.path)
	w.setenv("GODOT_BIN", engine.path)
	w.setenv("LANG", "C")
	if engine.major == 3 {
		w.write("project.godot", strings.Replace(w.read("project.godot"), "config_version=5", "config_version=4", 1))
	}
}

// putOnPath makes a program the `godot` of PATH.
func (w *world) putOnPath(program string) {
	w.t.Helper()
	onPath := filepath.Join(w.bin, "godot"+exe)
	must(w.t, os.Remove(onPath))
	if runtime.GOOS != "windows" {
		w.write(onPath, "#!/bin/sh\nexec '"+program+"' \"$@\"\n")
	}
}

// renderer gives a build of the engine that can draw under Xvfb, which a server build of Godot 3 cannot.
func (e realEngine) renderer(t testing.TB) string {
	t.Helper()
	onlyOn(t, "linux")
	need(t, "Xvfb")
	if e.major > 3 {
		return e.path
	}
	if twin, isDebians := strings.CutSuffix(e.path, "-server"); isDebians {
		return need(t, twin)
	}
	return need(t, "godot3")
}

// installTemplates puts the engine's export templates for Linux where the editor's own download would.
// They are taken from beside the engine, where Debian has them.
func (w *world) installTemplates(engine realEngine) {
	w.t.Helper()
	onlyOn(w.t, "linux")
	if runtime.GOARCH != "amd64" {
		w.t.Skip("the presets are for x86_64")
	}
	dir := filepath.Join(w.root, "home", ".local", "share", "godot", "export_templates", engine.release)
	must(w.t, os.MkdirAll(dir, 0o777))
	for _, kind := range []string{"debug", "release"} {
		must(w.t, os.Symlink(need(w.t, engine.path+"-template-"+kind), filepath.Join(dir, "linux_"+kind+".x86_64")))
	}
}

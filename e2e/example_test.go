package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
)

var exampleCopies atomic.Int32

// copyExample makes the working directory a copy of the example game for the engine, as a fresh clone has it.
func (w *world) copyExample(engine realEngine) {
	w.t.Helper()
	example := "game"
	if engine.major == 3 {
		example = "godot3"
	}
	must(w.t, os.RemoveAll(w.path("project.godot")))
	must(w.t, os.CopyFS(w.project, os.DirFS(filepath.Join(repository, "examples", example))))
	leftByRuns, err := doublestar.Glob(os.DirFS(w.project), "{.godot,.import,.engine.lock*,shots/*.png,**/*.uid}")
	must(w.t, err)
	for _, name := range leftByRuns {
		must(w.t, os.RemoveAll(w.path(name)))
	}

	const port = 24917 // copies run side by side, so each takes its own
	before, after, found := strings.Cut(w.read("net/probe.gd"), fmt.Sprint(port))
	if !found {
		w.t.Fatal("the example's port has changed")
	}
	w.write("net/probe.gd", fmt.Sprint(before, port+exampleCopies.Add(1), after))
}

// Command boundrun runs a Godot command alone, bounded and muted, leaves nothing behind,
// and exits with a code that tells the truth.
package main

import (
	"fmt"
	"os"

	"boundrun/internal/config"
	"boundrun/internal/render"
	"boundrun/internal/verdict"
	"boundrun/platform"
)

func main() {
	os.Exit(execute(os.Args[0], os.Args[1:]))
}

func execute(argv0 string, args []string) int {
	if opensEditorAsShim(argv0, args) {
		return becomeEditor(argv0, args)
	}
	code, isFront, err := platform.Front()
	if err != nil {
		tellOuterRun(argv0, err)
		return fail(verdict.ExitBroken, err)
	}
	if isFront {
		return code
	}

	ctx, pauses := platform.HandleSignals()
	a := newApp(argv0, pauses)
	defer a.console.close(ctx)
	if a.shim.Name != "" { // every argument is the engine's
		return a.runTask(ctx, shimCommandLine(a.shim, args, a.dir))
	}
	// A plain run is most of what boundrun does, and needs none of the command tree.
	if line, isRun := config.ParseRun(args, a.dir); isRun {
		return a.runTask(ctx, line)
	}
	return a.dispatch(ctx, args)
}

func fail(code int, err error) int {
	fmt.Fprint(os.Stderr, render.Refusal(err.Error(), code))
	return code
}

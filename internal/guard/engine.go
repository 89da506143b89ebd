package guard

import (
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/platform"
)

// isEngine leaves out a script with an engine's name: ending its shell would free nothing.
func isEngine(p platform.Program) bool {
	return len(p.Args) > 0 && godot.IsEngine(p.Args[0])
}

// isHeadlessJob reports whether an engine shows no window and is no open editor.
// Whatever its command line leaves in doubt is not.
func isHeadlessJob(p platform.Program) bool {
	name := disk.ProgramName(p.Args[0])
	// Built from source, Godot 3's server is godot_server.x11.opt.64 or the like. Godot 4 has none, and ignores --no-window.
	isGodot3 := phrase.HasAnyPrefix(name, "godot3", "godot_v3", "godot_server.x11.")
	major := 4
	if isGodot3 {
		major = 3
	}
	args := godot.ParseArgs(p.Args[1:], p.Dir, major)
	hasNoWindow := args.Headless || (isGodot3 && phrase.ContainsAny(name, "server", "headless"))
	// An editor that would stay open with a window stays open without one, as a language server.
	args.Headless = false
	return hasNoWindow && !args.Interactive()
}

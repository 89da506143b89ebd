package play

import (
	"path"
	"slices"

	"boundrun/internal/godot"
)

// WhyUnsafeToExplore says why boundrun cannot keep the project's game from reaching outside. It is empty if it can.
func WhyUnsafeToExplore(project godot.Project) string {
	if project.Major() == 3 {
		return "it is a Godot 3 project"
	}
	isCSharp := func(file string) bool { return path.Ext(file) == ".cs" }
	if project.HasOwnCSharp() || slices.ContainsFunc(project.StartFiles(), isCSharp) {
		return "it uses C#"
	}
	listing, _ := project.List() // what cannot be read cannot be played either
	if i := slices.IndexFunc(listing.Files, func(file string) bool { return path.Ext(file) == ".gdextension" }); i >= 0 {
		return "it loads native code (" + listing.Files[i] + ")"
	}
	return ""
}

// Package play carries out `boundrun play`: it takes the steps of a playthrough in a game, or explores the game.
package play

import (
	"path"
	"slices"
	"strings"

	"boundrun/internal/godot"
)

// WhyUnsafeToExplore says why boundrun cannot keep the project's game from reaching outside. It is empty if it can.
func WhyUnsafeToExplore(project godot.Project) string {
	if project.Major() == 3 {
		return "it is a Godot 3 project"
	}
	listing, _ := project.List() // what cannot be read cannot be played either
	isOwnCSharp := func(file string) bool { return path.Ext(file) == ".cs" && !strings.HasPrefix(file, "addons/") }
	if slices.ContainsFunc(slices.Concat(listing.Files, project.StartFiles()), isOwnCSharp) && len(project.CSharpProjects()) > 0 {
		return "it uses C#"
	}
	if i := slices.IndexFunc(listing.Files, func(file string) bool { return path.Ext(file) == ".gdextension" }); i >= 0 {
		return "it loads native code (" + listing.Files[i] + ")"
	}
	return ""
}

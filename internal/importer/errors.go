package importer

import (
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// LeftToCheck recognises, among an import's errors, those of scripts and scenes that the editor only happened to load.
// It loads each new script for its documentation, and the main scene the first time, so a warm cache would show none.
// An autoload is loaded every time.
func LeftToCheck(errors []verdict.Error, project godot.Project) func(verdict.Error) bool {
	noCSharp := regexp.MustCompile(`^No loader found for resource: res://.*\.cs\b`)
	lacksCSharp := slices.ContainsFunc(errors, func(e verdict.Error) bool { return noCSharp.MatchString(e.Message) })
	startFiles := project.StartFiles()
	autoloadFailed := slices.ContainsFunc(errors, func(e verdict.Error) bool {
		isInScript := strings.HasSuffix(e.File, ".gd")
		return strings.Contains(e.Message, " autoload") || (isInScript && slices.Contains(startFiles, e.File))
	})
	return func(e verdict.Error) bool {
		isInScript := strings.HasSuffix(e.File, ".gd") || strings.Contains(e.File, "::")
		if (isInScript && verdict.IsCompileError(e)) || strings.HasPrefix(e.Message, "Failed to load script ") {
			return !autoloadFailed
		}
		return lacksCSharp && (noCSharp.MatchString(e.Message) || phrase.ContainsAny(e.Message, "Parse Error", "Failed loading resource"))
	}
}

package importer

import (
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// leftToCheck recognises, among an import's errors, those of scripts and scenes that the editor only happened to load.
// It loads each new script for its documentation, and the main scene the first time, so a warm cache would show none.
// An autoload is loaded every time.
func leftToCheck(errors []verdict.Error, project godot.Project) func(verdict.Error) bool {
	noCSharp := regexp.MustCompile(`^No loader found for resource: res://.*\.cs\b`)
	lacksCSharp := slices.ContainsFunc(errors, func(e verdict.Error) bool { return noCSharp.MatchString(e.Message) })
	startFiles := project.StartFiles()
	autoloadFailed := slices.ContainsFunc(errors, func(e verdict.Error) bool {
		return isAboutAutoload(e) || (isAboutScript(e) && slices.Contains(startFiles, e.File))
	})
	return func(e verdict.Error) bool {
		if isAboutScript(e) {
			return !autoloadFailed
		}
		return lacksCSharp && (noCSharp.MatchString(e.Message) || phrase.ContainsAny(e.Message, "Parse Error", "Failed loading resource"))
	}
}

func isAboutScript(e verdict.Error) bool {
	isInScript := strings.HasSuffix(e.File, ".gd") || strings.Contains(e.File, "::")
	return (isInScript && verdict.IsCompileError(e)) || strings.HasPrefix(e.Message, "Failed to load script ")
}

func isAboutAutoload(e verdict.Error) bool {
	return strings.Contains(e.Message, " autoload")
}

// isFromImporter recognises some of the errors that come while an asset is converted.
func isFromImporter(e verdict.Error) bool {
	source := strings.ReplaceAll(e.Source, `\`, "/")
	return strings.HasSuffix(e.Function, "import") || e.Function == "_reimport_file" ||
		phrase.ContainsAny(source, "editor/import/", "/resource_importer_", "image_loader", "drivers/png/", "modules/gltf/", "modules/fbx/")
}

// isPluginsFailure recognises the excused error of an editor plugin that could not load, and so has imported nothing.
func isPluginsFailure(e verdict.Error) bool {
	return e.Why == verdict.EditorPlugin && (isAboutScript(e) || phrase.ContainsAny(e.Message, "res://", "uid://"))
}

// assetErrors gives an error for each of the first assets, and one for the rest.
func assetErrors(assets []string, message, hint string) []verdict.Error {
	const listed = 20
	var errors []verdict.Error
	for _, asset := range assets[:min(len(assets), listed)] {
		errors = append(errors, verdict.Error{Message: message, File: "res://" + asset, Count: 1, Hint: hint})
	}
	if more := len(assets) - listed; more > 0 {
		errors = append(errors, verdict.Error{Message: "the same holds for " + phrase.Count(more, "more asset"), Count: 1})
	}
	return errors
}

package judge

import (
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

const addonsFolder = "res://addons/"

// comesFromEditorPlugin reports whether an error in an import or an export is an editor plugin's own affair,
// such as an update check that fails offline. What a plugin does to import or export something is not.
func comesFromEditorPlugin(record godot.Record, subject Subject) bool {
	if subject.Kind != godot.ImportRun && subject.Kind != godot.ExportRun {
		return false
	}
	if record.HasFrame(importsOrExports) || strings.HasPrefix(record.Message, "Error importing") {
		return false
	}
	origin, hasOrigin := record.Origin()
	if hasOrigin {
		// Without a backtrace, any but a callback of the editor's may have been called by an export plugin.
		isCallback := slices.Contains([]string{"_init", "_enter_tree", "_ready", "_process", "_exit_tree"}, origin.BareFunction())
		callersAreKnown := len(record.Backtrace) > 0 || isCallback
		isScript := origin.Function != "" // as opposed to a line of a scene
		return strings.HasPrefix(origin.File, addonsFolder) && isScript && (subject.Kind == godot.ImportRun || callersAreKnown)
	}
	// Before 4.5 nothing tells which script it was, but only plugins have a reason to run in an import.
	if subject.Project.EditorPlugins() == "" {
		return false
	}
	failsToLoad := strings.HasPrefix(record.Message, `Failed to load script "`+addonsFolder)
	isPushedUntraced := record.Pushed() && len(record.Backtrace) == 0
	namesPlugin := strings.Contains(record.Message, "/@EditorPlugin@") // as the path of a node
	return isNetworkError(record) || namesPlugin || (subject.Kind == godot.ImportRun && (failsToLoad || isPushedUntraced))
}

func importsOrExports(frame godot.Frame) bool {
	function := strings.TrimPrefix(frame.BareFunction(), "_") // Godot 3 has some without it
	return slices.Contains([]string{"import", "post_import", "pre_process", "post_process", "internal_process", "import_scene"}, function) ||
		phrase.HasAnyPrefix(function, "export_", "customize_")
}

// isNetworkError recognises the engine's own sources for requests, which run on threads that have no script.
func isNetworkError(record godot.Record) bool {
	return phrase.HasAnyPrefix(record.At.BaseFile(),
		"http_request.", "http_client", "ip.cpp", "ip_unix.", "ip_windows.", "net_socket", "stream_peer_tcp.", "stream_peer_mbedtls.")
}

// notePluginErrors names the first of the errors that editor plugins raised.
func notePluginErrors(found *verdict.Findings) {
	errors := slices.DeleteFunc(slices.Clone(found.Excused), func(e verdict.Error) bool { return e.Why != verdict.EditorPlugin })
	if len(errors) == 0 {
		return
	}
	first, _, _ := strings.Cut(errors[0].Message, "\n")
	if errors[0].File != "" {
		first = fmt.Sprintf("%s:%d: %s", errors[0].File, errors[0].Line, first)
	}
	found.Notes = append(found.Notes, fmt.Sprintf("an editor plugin logged %s, which the project is not blamed for: %s",
		phrase.Count(len(errors), "error"), phrase.Clip(first, maxName)))
}

package judge

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/godot"
)

// noise is a record of the engine's own that healthy runs print.
//
// To add one, add a row that says where it was seen, and an example to noise_test.go. Keep the row narrow: whatever it
// matches can no longer fail a run. No row ever matches push_error or a script error.
type noise struct {
	message string // how the message begins; "…" stands for any text
	// raisedIn has the source file and its functions, parted by spaces. The file counts where Windows leaves the function out.
	// Most leak reports need neither.
	raisedIn string
	when     func(occurrence) bool
}

// RefusesGLSL is how an editor refuses a .glsl file when it is headless or has the Compatibility renderer.
const RefusesGLSL = "Cannot import custom .glsl shaders when "

const lacksVulkan = "Required extension VK_KHR_surface not found"

// A number such as #95287 is an issue of godotengine/godot.
var harmlessNoise = []noise{
	// The system lacks something that the engine does without.

	// 4.2 to 4.7 in a container without the library; #95287.
	{"Unable to load fontconfig", "os_linuxbsd.cpp get_system_fonts get_system_font_path get_system_font_path_for_text", always},
	// macOS, in an agent's sandbox.
	{`Condition "ret != noErr" is true`, "os_macos.mm get_system_ca_certificates", always},
	// Windows, in an agent's sandbox.
	{"Failed to read the root certificate store", "os_windows.cpp get_system_ca_certificates", always},
	// 3.2 under LANG=C.
	{"Invalid locale 'C", "translation.cpp get_language_code", namesTheCLocale},
	// 3.2 under LANG=C.
	{"Unsupported locale 'C", "translation.cpp set_locale", namesTheCLocale},
	// 3.2, at a project's first run.
	{"Method failed", "dir_access.cpp make_dir_recursive", precedesNewUserDir},
	// 4.6 with no Vulkan driver. It turns to OpenGL, or else exits with an error of its own.
	{lacksVulkan, "rendering_context_driver_vulkan.cpp _initialize_instance_extensions", hasNoScriptStack},
	// After the row above.
	{`Condition "err != OK" is true`, "rendering_context_driver_vulkan.cpp initialize", followsMissingVulkan},

	// A headless engine has stand-ins for the renderer and the display.

	// 4.6 compiles a valid shader that hands TEXTURE to a function of its own.
	{`Condition "!actions.custom_samplers.has(`, "shader_compiler.cpp _dump_node_code", mayBeHeadless},
	// A headless game frees a mesh; #86806. In an import it goes with broken meshes; #91363.
	{`Parameter "m" is null`, "mesh_storage.h mesh_get_surface_count", outsideEditor},
	// The editor of 4.3 frees the main scene's meshes. The broken meshes of the row above are 4.2's.
	{`Parameter "m" is null`, "mesh_storage.h mesh_get_surface_count", closesMainSceneOn43},
	// The editor of 4.4 makes a 3D thumbnail. In a game or a script, a screenshot was not taken.
	{`Parameter "t" is null`, "texture_storage.h texture_2d_get", makesThumbnail},
	// A headless game shows the names of keys.
	{"Not supported by this display server", "display_server.cpp keyboard_get_keycode_from_physical keyboard_get_label_from_physical", always},
	// `boundrun play` has chosen to run the game headless, and it asks for the clipboard or the mouse.
	{"…supported by this display server", "display_server.cpp clipboard_get clipboard_get_image clipboard_get_primary mouse_get_position mouse_get_button_state", isPlayed},
	// 3.6 headless, at exit; #80692.
	{"VisualServer attempted to free a NULL RID", "visual_server_raster.cpp free", always},
	// The server build of 3.2 loads an image with mipmaps.
	{"Expected data size of … in Image::create()", "image.cpp create", isOverByMipmaps},

	// The engine complains too early.

	// 4.3 loads a sound scene that has a ViewportTexture; #66247.
	{"Viewport Texture must be set to use it", "viewport.cpp get_width get_height get_size", precedes44},

	// The editor.

	// Addons such as State Charts and Beehave report to the editor, which has not started this game.
	{"Can't send message. No active debugger", "core_bind.cpp send_message", always},
	// Beehave takes leave of that editor.
	{"Capture not registered", "engine_debugger.cpp unregister_message_capture", always},
	// 4.6 extracts a model's materials, in its first import.
	{"Bug: Dictionary::operator[] used when there was no value", "dictionary.cpp operator[]", mayBeEditorsOwn},
	// Imports on 4.4; #103398.
	{"Do not use progress dialog (task) while flushing", "progress_dialog.cpp add_task", mayBeEditor},
	// Imports on 4.4, after the row above; #103398.
	{`Condition "!tasks.has(p_task)" is true`, "progress_dialog.cpp task_step end_task", mayBeEditor},
	// An export, from the editor's thread that polls for Android devices; #116515.
	{"EditorSettings not instantiated yet", "editor_settings.cpp _EDITOR_GET", mayBeEditor},
	// The row above in the words of 4.2 to 4.6; imports on 4.6.
	{`Condition "!EditorSettings::get_singleton() || `, "editor_settings.cpp _EDITOR_GET", mayBeEditor},
	// 4.3 and 4.4; a note names the shader. An export would lack it.
	{RefusesGLSL, "resource_importer_shader_file.cpp import", inImport},
	// After the row above. Any other cause has an error of its own, and leaves the asset marked as failed.
	{"Error importing 'res://….glsl'", "editor_file_system.cpp _reimport_file", inImport},
	// 4.6 in a project that was saved by an editor with Git's plugin, which is not committed.
	{"Cannot get class 'GitPlugin'", "class_db.cpp _instantiate_internal instantiate", mayBeEditorsOwn},
	// After the row above.
	{"Received a nullptr VCS extension instance", "version_control_editor_plugin.cpp _load_plugin", mayBeEditorsOwn},
	// A folder that the user may not open, which a note names.
	{"Cannot go into subdir", "editor_file_system.cpp _scan_new_dir", mayBeEditor},

	// An export for another platform needs no library for this one.

	// 4.7 exports for Windows on Linux.
	{"No GDExtension library found for current OS and architecture", "parse_gdextension_file load_extension load_gdextension_resource load", inExport},
	// 4.7 exports for Windows on Linux.
	{"GDExtension dynamic library not found: ", "gdextension.cpp open_library", inExport},
	// 4.7 exports for Windows on Linux.
	{"Error loading extension: ", "gdextension_manager.cpp load_extensions", inExport},
	// The source of 4.4, after the error that says why, which the export judges.
	{"Can't open GDExtension dynamic library", "gdextension.cpp open_library", inExport},
	// The source of 4.4, after any of the rows above.
	{"Failed loading resource: res://….gdextension", "resource_loader.cpp _load", inExport},

	// Test frameworks.

	// 4.7 converts GUT 9.5's unused gut_loader_the_scene.tscn, whose script is none.
	{"Cannot set object script. Parameter should be null", "object.cpp set_script", exportsGut},
	// gdUnit4's runner script turns the debugger off with an address that cannot work.
	{"The remote port number must be between 1 and 65535", "stream_peer_tcp.cpp connect_to_host", mayComeFromDebugger},
	// After the row above, on 4.7.
	{"Remote Debugger: Unable to connect to host '127.0.0.1:0'", "remote_debugger_peer.cpp create_tcp create connect_to_host", always},
	// The same on 4.4, where status 0 means that no connection was tried.
	{"Remote Debugger: Unable to connect. Status: 0", "remote_debugger_peer.cpp connect_to_host", always},
	// GUT 7.4 looks for its newest version, offline.
	{"getaddrinfo failed", "ip_unix.cpp _resolve_hostname", mayRunGut},
}

// leakReports tell what was not freed at exit. --fail-on leaks fails on them.
var leakReports = []noise{
	{"ObjectDB instances leaked at exit", "", always},                // every version
	{"… ObjectDB instance… leaked at exit", "", always},              // newer versions count them
	{"Resources still in use at exit", "", always},                   // 3.x and early 4.x
	{"… resources still in use at exit", "", always},                 // 4.x
	{"… RID… of type … leaked", "", always},                          // 4.x
	{"Pages in use exist at exit in Paged", "", always},              // 4.x
	{"Leaked instance dependency", "", always},                       // 4.x
	{"… shaders of type … never freed", "", always},                  // 4.x with Vulkan
	{"…: leaked … bytes.", "", namesItsSource},                       // 4.x with OpenGL
	{"Texture cache is not empty", "", always},                       // 4.x with OpenGL
	{"Buffer cache is not empty", "", always},                        // 4.x with OpenGL
	{"Render buffer cache is not empty", "", always},                 // 4.x with OpenGL
	{"There are still MemoryPool allocs in use at exit", "", always}, // 3.x
	{`Condition "_first != `, "~List", always},                       // 3.x
	{"BUG: Unreferenced static string", "", followsLeakReport},       // #86806
	{`Parameter "…get_singleton()" is null`, "", followsLeakReport},  // a leaked object's destructor
	{"Cannot get path of node", "get_path", listsLeakedNodes},        // --verbose lists leaked nodes
}

// noiseMatch is the row that a record fits. It is zero if there is none.
type noiseMatch struct {
	message string
	isLeak  bool
}

func (j *Judge) noiseIn(c *channel, record godot.Record) noiseMatch {
	isPlain := record.Kind == godot.Error || record.Kind == godot.Warning
	if !isPlain || record.Pushed() || record.At.InUserFile() { // its words are a script's
		return noiseMatch{}
	}
	// Godot 3 names the function in the header, which is all there is if the engine was ended in mid-record.
	if !record.Located && record.Last {
		record.At.Function, record.Message = godot.CutFunction(record.Message)
	}
	fits := func(row noise) bool {
		return beginsLike(record.Message, row.message) && row.isRaisedAt(record.At) && row.when(occurrence{record, j, c})
	}
	if i := slices.IndexFunc(harmlessNoise, fits); i >= 0 {
		return noiseMatch{harmlessNoise[i].message, false}
	}
	if i := slices.IndexFunc(leakReports, fits); i >= 0 && len(record.Backtrace) == 0 { // no script runs by then
		return noiseMatch{leakReports[i].message, true}
	}
	return noiseMatch{}
}

func (n noise) isRaisedAt(place godot.Frame) bool {
	return n.raisedIn == "" || slices.Contains(strings.Fields(n.raisedIn), cmp.Or(place.BareFunction(), place.BaseFile()))
}

// beginsLike reports whether text begins with pattern, in which "…" stands for any text.
func beginsLike(text, pattern string) bool {
	differsAtOnce := text != "" && pattern != "" && text[0] != pattern[0]
	if differsAtOnce && !strings.HasPrefix(pattern, "…") { // a flood of errors meets every row
		return false
	}
	start, pattern, hasGap := strings.Cut(pattern, "…")
	text, found := strings.CutPrefix(text, start)
	for found && hasGap {
		start, pattern, hasGap = strings.Cut(pattern, "…")
		_, text, found = strings.Cut(text, start)
	}
	return found
}

package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"boundrun/internal/godot"
)

// noise is a record of the engine's own that healthy runs print.
//
// To add one, add a row to knownNoise and an example to noise_test.go. Keep the row narrow: whatever it
// matches can no longer fail a run. No row ever matches push_error or a script error.
type noise struct {
	message string // how the message begins; "…" stands for any text
	// functions are those that raise it, parted by spaces. file stands in for them where
	// Windows leaves the function out. A leak report needs neither.
	functions, file string
	runs            runKind
	only            func(occurrence) bool // a further condition, if there is one
	isLeak          bool                  // so that --fail-on leaks fails on it
	seen            string                // where and why; a number is an issue of godotengine/godot
}

// occurrence is a record with its circumstances.
type occurrence struct {
	record  godot.Record
	subject *Subject
	channel *channel
	markers *markers
}

// RefusesGLSL is how an editor refuses a .glsl file when it is headless or has the Compatibility renderer.
const RefusesGLSL = "Cannot import custom .glsl shaders when "

const lacksVulkan = "Required extension VK_KHR_surface not found"

var knownNoise = []noise{
	// The system lacks something that the engine does without.
	{
		message: "Unable to load fontconfig", runs: anyRun,
		functions: "get_system_fonts get_system_font_path get_system_font_path_for_text", file: "os_linuxbsd.cpp",
		seen: "4.2 to 4.7 in a container without the library; #95287",
	},
	{
		message: `Condition "ret != noErr" is true`, runs: anyRun,
		functions: "get_system_ca_certificates", file: "os_macos.mm",
		seen: "macOS, in an agent's sandbox",
	},
	{
		message: "Failed to read the root certificate store", runs: anyRun,
		functions: "get_system_ca_certificates", file: "os_windows.cpp",
		seen: "Windows, in an agent's sandbox",
	},
	{
		message: "Invalid locale 'C", runs: anyRun, only: namesTheCLocale,
		functions: "get_language_code", file: "translation.cpp",
		seen: "3.2 under LANG=C",
	},
	{
		message: "Unsupported locale 'C", runs: anyRun, only: namesTheCLocale,
		functions: "set_locale", file: "translation.cpp",
		seen: "3.2 under LANG=C",
	},
	{
		message: "Method failed", runs: anyRun, only: precedesNewUserDir,
		functions: "make_dir_recursive", file: "dir_access.cpp",
		seen: "3.2, at a project's first run",
	},
	{
		message: lacksVulkan, runs: anyRun, only: hasNoScriptStack,
		functions: "_initialize_instance_extensions", file: "rendering_context_driver_vulkan.cpp",
		seen: "4.6 with no Vulkan driver. It turns to OpenGL, or else exits with an error of its own",
	},
	{
		message: `Condition "err != OK" is true`, runs: anyRun, only: followsMissingVulkan,
		functions: "initialize", file: "rendering_context_driver_vulkan.cpp",
		seen: "after the row above",
	},

	// A headless engine has stand-ins for the renderer and the display.
	{
		message: `Condition "!actions.custom_samplers.has(`, runs: anyRun, only: mayBeHeadless,
		functions: "_dump_node_code", file: "shader_compiler.cpp",
		seen: "4.6 compiles a valid shader that hands TEXTURE to a function of its own",
	},
	{
		message: `Parameter "m" is null`, runs: playRuns | otherProgram,
		functions: "mesh_get_surface_count", file: "mesh_storage.h",
		seen: "a headless game frees a mesh; #86806. In an import it goes with broken meshes; #91363",
	},
	{
		message: `Parameter "m" is null`, runs: editorRuns, only: closesMainSceneOn43,
		functions: "mesh_get_surface_count", file: "mesh_storage.h",
		seen: "the editor of 4.3 frees the main scene's meshes. The broken meshes of the row above are 4.2's",
	},
	{
		message: `Parameter "t" is null`, runs: editorRuns, only: hasNoScriptStack,
		functions: "texture_2d_get", file: "texture_storage.h",
		seen: "the editor of 4.4 makes a 3D thumbnail. In a game or a script, a screenshot was not taken",
	},
	{
		message: "Not supported by this display server", runs: anyRun,
		functions: "keyboard_get_keycode_from_physical keyboard_get_label_from_physical", file: "display_server.cpp",
		seen: "a headless game shows the names of keys",
	},
	{
		message: "…supported by this display server", runs: gameRun,
		functions: "clipboard_get clipboard_get_image clipboard_get_primary mouse_get_position mouse_get_button_state", file: "display_server.cpp",
		only: func(o occurrence) bool { return o.subject.EndsAtFirstError },
		seen: "`boundrun play` has chosen to run the game headless, and it asks for the clipboard or the mouse",
	},
	{
		message: "Capture not registered", runs: anyRun,
		functions: "unregister_message_capture", file: "engine_debugger.cpp",
		seen: "Beehave takes leave of the editor, which has not started this game",
	},
	{
		message: "VisualServer attempted to free a NULL RID", runs: anyRun,
		functions: "free", file: "visual_server_raster.cpp",
		seen: "3.6 headless, at exit; #80692",
	},
	{
		message: "Expected data size of … in Image::create()", runs: anyRun, only: isOverByMipmaps,
		functions: "create", file: "image.cpp",
		seen: "the server build of 3.2 loads an image with mipmaps",
	},

	// The engine complains too early.
	{
		message: "Viewport Texture must be set to use it", runs: anyRun, only: precedes44,
		functions: "get_width get_height get_size", file: "viewport.cpp",
		seen: "4.3 loads a sound scene that has a ViewportTexture; #66247",
	},

	// The editor.
	{
		message: "Can't send message. No active debugger", runs: anyRun,
		functions: "send_message", file: "core_bind.cpp",
		seen: "addons such as State Charts and Beehave report to the editor, which has not started this game",
	},
	{
		message: "Bug: Dictionary::operator[] used when there was no value", runs: editorRuns | otherProgram, only: hasNoScriptStack,
		functions: "operator[]", file: "dictionary.cpp",
		seen: "4.6 extracts a model's materials, in its first import",
	},
	{
		message: "Do not use progress dialog (task) while flushing", runs: editorRuns | otherProgram,
		functions: "add_task", file: "progress_dialog.cpp",
		seen: "imports on 4.4; #103398",
	},
	{
		message: `Condition "!tasks.has(p_task)" is true`, runs: editorRuns | otherProgram,
		functions: "task_step end_task", file: "progress_dialog.cpp",
		seen: "imports on 4.4, after the row above; #103398",
	},
	{
		message: "EditorSettings not instantiated yet", runs: editorRuns | otherProgram,
		functions: "_EDITOR_GET", file: "editor_settings.cpp",
		seen: "an export, from the editor's thread that polls for Android devices; #116515",
	},
	{
		message: `Condition "!EditorSettings::get_singleton() || `, runs: editorRuns | otherProgram,
		functions: "_EDITOR_GET", file: "editor_settings.cpp",
		seen: "the row above in the words of 4.2 to 4.6; imports on 4.6",
	},
	{
		message: RefusesGLSL, runs: importRun,
		functions: "import", file: "resource_importer_shader_file.cpp",
		seen: "4.3 and 4.4; a note names the shader. An export would lack it",
	},
	{
		message: "Error importing 'res://….glsl'", runs: importRun,
		functions: "_reimport_file", file: "editor_file_system.cpp",
		seen: "after the row above. Any other cause has an error of its own, and leaves the asset marked as failed",
	},
	{
		message: "Cannot go into subdir", runs: editorRuns | otherProgram,
		functions: "_scan_new_dir", file: "editor_file_system.cpp",
		seen: "a folder that the user may not open, which a note names",
	},

	// An export for another platform needs no library for this one.
	{
		message: "No GDExtension library found for current OS and architecture", runs: exportRun,
		functions: "parse_gdextension_file load_extension load_gdextension_resource load",
		seen:      "4.7 exports for Windows on Linux",
	},
	{
		message: "GDExtension dynamic library not found: ", runs: exportRun,
		functions: "open_library", file: "gdextension.cpp",
		seen: "4.7 exports for Windows on Linux",
	},
	{
		message: "Error loading extension: ", runs: exportRun,
		functions: "load_extensions", file: "gdextension_manager.cpp",
		seen: "4.7 exports for Windows on Linux",
	},
	{
		message: "Can't open GDExtension dynamic library", runs: exportRun,
		functions: "open_library", file: "gdextension.cpp",
		seen: "the source of 4.4, after the error that says why, which the export judges",
	},
	{
		message: "Failed loading resource: res://….gdextension", runs: exportRun,
		functions: "_load", file: "resource_loader.cpp",
		seen: "the source of 4.4, after any of the rows above",
	},

	// Test frameworks.
	{
		message: "Cannot set object script. Parameter should be null", runs: exportRun, only: hasGut,
		functions: "set_script", file: "object.cpp",
		seen: "4.7 converts GUT 9.5's unused gut_loader_the_scene.tscn, whose script is none",
	},
	{
		message: "The remote port number must be between 1 and 65535", runs: anyRun, only: mayComeFromDebugger,
		functions: "connect_to_host", file: "stream_peer_tcp.cpp",
		seen: "gdUnit4's runner script turns the debugger off with an address that cannot work",
	},
	{
		message: "Remote Debugger: Unable to connect to host '127.0.0.1:0'", runs: anyRun,
		functions: "create_tcp create connect_to_host", file: "remote_debugger_peer.cpp",
		seen: "after the row above, on 4.7",
	},
	{
		message: "Remote Debugger: Unable to connect. Status: 0", runs: anyRun,
		functions: "connect_to_host", file: "remote_debugger_peer.cpp",
		seen: "the same on 4.4, where status 0 means that no connection was tried",
	},
	{
		message: "getaddrinfo failed", runs: playRuns | otherProgram, only: mayRunGut,
		functions: "_resolve_hostname", file: "ip_unix.cpp",
		seen: "GUT 7.4 looks for its newest version, offline",
	},

	// What was not freed at exit.
	{message: "ObjectDB instances leaked at exit", runs: anyRun, isLeak: true, seen: "every version"},
	{message: "… ObjectDB instance… leaked at exit", runs: anyRun, isLeak: true, seen: "newer versions count them"},
	{message: "Resources still in use at exit", runs: anyRun, isLeak: true, seen: "3.x and early 4.x"},
	{message: "… resources still in use at exit", runs: anyRun, isLeak: true, seen: "4.x"},
	{message: "… RID… of type … leaked", runs: anyRun, isLeak: true, seen: "4.x"},
	{message: "Pages in use exist at exit in Paged", runs: anyRun, isLeak: true, seen: "4.x"},
	{message: "Leaked instance dependency", runs: anyRun, isLeak: true, seen: "4.x"},
	{message: "… shaders of type … never freed", runs: anyRun, isLeak: true, seen: "4.x with Vulkan"},
	{message: "…: leaked … bytes.", runs: anyRun, isLeak: true, only: namesItsSource, seen: "4.x with OpenGL"},
	{message: "Texture cache is not empty", runs: anyRun, isLeak: true, seen: "4.x with OpenGL"},
	{message: "Buffer cache is not empty", runs: anyRun, isLeak: true, seen: "4.x with OpenGL"},
	{message: "Render buffer cache is not empty", runs: anyRun, isLeak: true, seen: "4.x with OpenGL"},
	{message: "There are still MemoryPool allocs in use at exit", runs: anyRun, isLeak: true, seen: "3.x"},
	{message: `Condition "_first != `, functions: "~List", runs: anyRun, isLeak: true, seen: "3.x"},
	{message: "BUG: Unreferenced static string", runs: anyRun, isLeak: true, only: followsLeakReport, seen: "#86806"},
	{message: `Parameter "…get_singleton()" is null`, runs: anyRun, isLeak: true, only: followsLeakReport, seen: "a leaked object's destructor"},
	{message: "Cannot get path of node", functions: "get_path", runs: anyRun, isLeak: true, only: listsLeakedNodes, seen: "--verbose lists leaked nodes"},
}

// noiseIn gives the row that a record fits, or nil.
func (j *Judge) noiseIn(c *channel, record godot.Record) *noise {
	if !isInEngineWords(record) {
		return nil
	}
	// Godot 3 names the function in the header, which is all there is if the engine was ended in mid-record.
	if !record.Located && record.Last {
		record.At.Function, record.Message = godot.CutFunction(record.Message)
	}
	kind := j.subject.kind()
	for i := range knownNoise {
		row := &knownNoise[i]
		if row.runs&kind == 0 || !beginsLike(record.Message, row.message) {
			continue
		}
		if row.fits(occurrence{record, &j.subject, c, &j.markers}) {
			return row
		}
	}
	return nil
}

// isInEngineWords reports whether the words of a record are the engine's, and no script's.
func isInEngineWords(record godot.Record) bool {
	isPlain := record.Kind == godot.Error || record.Kind == godot.Warning
	return isPlain && !record.Pushed() && !record.At.InUserFile()
}

// fits checks all of a row but its message and its kinds of run.
func (n *noise) fits(o occurrence) bool {
	switch {
	case !n.isRaisedAt(o.record):
		return false
	case n.isLeak && !hasNoScriptStack(o): // no script runs by then
		return false
	default:
		return n.only == nil || n.only(o)
	}
}

func (n *noise) isRaisedAt(record godot.Record) bool {
	switch {
	case n.functions == "":
		return true
	case record.At.Function != "":
		return slices.Contains(strings.Fields(n.functions), record.At.BareFunction())
	default:
		return record.Located && record.At.BaseFile() == n.file
	}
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

// namesTheCLocale tells "C" and "C.UTF-8" from a real locale that begins with C.
func namesTheCLocale(o occurrence) bool {
	return strings.Contains(o.record.Message, "locale 'C'") || strings.Contains(o.record.Message, "locale 'C.")
}

func precedesNewUserDir(o occurrence) bool {
	const pipeSkew = 5 * time.Millisecond // what comes through two pipes closer together than this has no known order
	followsBanner := o.markers.banners > 0 && o.channel.firstRecordAt.Sub(o.markers.bannerAt) > pipeSkew
	return o.channel.records == 0 && (o.subject.NewUserDir || !followsBanner)
}

// isOverByMipmaps tells the data of mipmaps, about a third more, from a script's own mistake.
// Exactly a third more is an image with alpha that was taken for one without.
func isOverByMipmaps(o occurrence) bool {
	var expected, got int
	_, err := fmt.Sscanf(o.record.Message, "Expected data size of %d bytes in Image::create(), got instead %d", &expected, &got)
	return err == nil && got > expected && got < 2*expected && 3*got != 4*expected
}

func hasNoScriptStack(o occurrence) bool {
	return len(o.record.Backtrace) == 0
}

func mayComeFromDebugger(o occurrence) bool {
	return hasNoScriptStack(o) && (!o.subject.Engine || o.subject.hasWord("--remote-debug"))
}

func closesMainSceneOn43(o occurrence) bool {
	return precedes44(o) && o.subject.Version.AtLeast(4, 3) && o.subject.Project.MainScene() != ""
}

// precedes44 goes by the banner where the engine is behind a script.
func precedes44(o occurrence) bool {
	version := cmp.Or(o.subject.Version, o.markers.banner)
	return version.Major == 4 && !version.AtLeast(4, 4)
}

func hasGut(o occurrence) bool {
	return o.subject.Project.HasAddon("gut")
}

func mayRunGut(o occurrence) bool {
	return strings.HasSuffix(o.subject.Args.Script, "gut_cmdln.gd") || (!o.subject.Engine && hasGut(o))
}

func mayBeHeadless(o occurrence) bool {
	return o.subject.Args.Headless || !o.subject.Engine
}

func namesItsSource(o occurrence) bool {
	return o.record.Located || strings.Contains(o.record.Message, "GL ID")
}

// followsLeakReport excuses only words that an exit alone can bring, since engines that share a pipe cannot be told apart.
func followsLeakReport(o occurrence) bool {
	return o.channel.lastNoise != nil && o.channel.lastNoise.isLeak
}

func listsLeakedNodes(o occurrence) bool {
	subject := o.subject
	isVerbose := subject.hasWord("--verbose", "-v") || subject.Project.Settings["debug/settings/stdout/verbose_stdout"] == "true"
	return followsLeakReport(o) && (isVerbose || !subject.Engine)
}

func followsMissingVulkan(o occurrence) bool {
	return o.channel.lastNoise != nil && o.channel.lastNoise.message == lacksVulkan
}

package judge_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"boundrun/internal/judge"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/supervise"
)

// The engine's arguments for each kind of run.
const (
	game      = "--headless"
	script    = "-s run.gd"
	importing = "--import"
	exporting = "--export-pack Linux a.pck"
	gutRunner = "-s addons/gut/gut_cmdln.gd -gh"
	noDebug   = "-s run.gd --remote-debug tcp://127.0.0.1:0"
)

const leak = "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).\n     at: cleanup (core/object/object.cpp:1)"

// noiseExample is a record as the engine prints it, a run in which it is harmless, and perhaps one in which it is not.
type noiseExample struct {
	message, function, file string
	passesIn, failsIn       string
}

var harmlessExamples = []noiseExample{
	{"Unable to load fontconfig, system font support is disabled.", "get_system_font_path", "platform/linuxbsd/os_linuxbsd.cpp", game, ""},
	{`Condition "ret != noErr" is true. Returning: ""`, "get_system_ca_certificates", "platform/macos/os_macos.mm", game, ""},
	{"Failed to read the root certificate store.", "OS_Windows::get_system_ca_certificates", `platform\windows\os_windows.cpp`, game, ""},
	{"Invalid locale 'C'.", "get_language_code", "core/translation.cpp", game, ""},
	{"Unsupported locale 'C.UTF-8', falling back to 'en'.", "set_locale", "core/translation.cpp", game, ""},
	{"Method failed. Returning: err", "make_dir_recursive", "core/os/dir_access.cpp", game, ""},
	{`Parameter "m" is null.`, "mesh_get_surface_count", "servers/rendering/dummy/storage/mesh_storage.h", game, importing},
	{`Parameter "t" is null.`, "texture_2d_get", "servers/rendering/dummy/storage/texture_storage.h", importing, script},
	{"Not supported by this display server.", "keyboard_get_label_from_physical", "servers/display_server.cpp", game, ""},
	{"VisualServer attempted to free a NULL RID.", "free", "servers/visual/visual_server_raster.cpp", game, ""},
	{"Expected data size of 262144 bytes in Image::create(), got instead 349524 bytes.", "create", "core/image.cpp", game, ""},
	{"Do not use progress dialog (task) while flushing the message queue", "add_task", "editor/progress_dialog.cpp", importing, game},
	{`Condition "!tasks.has(p_task)" is true.`, "end_task", "editor/progress_dialog.cpp", importing, game},
	{"EditorSettings not instantiated yet.", "_EDITOR_GET", "editor/editor_settings.cpp", exporting, script},
	{`Condition "!EditorSettings::get_singleton() || !EditorSettings::get_singleton()->has_setting(p_setting)" is true.`, "_EDITOR_GET", "editor/settings/editor_settings.cpp", importing, game},
	{"Cannot import custom .glsl shaders when running in headless mode.", "import", "editor/import/resource_importer_shader_file.cpp", importing, exporting},
	{"Error importing 'res://blur.glsl'.", "_reimport_file", "editor/editor_file_system.cpp", importing, exporting},
	{"Cannot get class 'GitPlugin'.", "_instantiate_internal", "core/object/class_db.cpp", importing, game},
	{"Received a nullptr VCS extension instance during construction.", "_load_plugin", "editor/version_control/version_control_editor_plugin.cpp", importing, game},
	{"Cannot go into subdir 'lost+found'.", "_scan_new_dir", "editor/editor_file_system.cpp", importing, game},
	{"No GDExtension library found for current OS and architecture (linux.x86_64)", "parse_gdextension_file", "", exporting, game},
	{"GDExtension dynamic library not found: 'res://a.gdextension'.", "open_library", "core/extension/gdextension.cpp", exporting, importing},
	{"Error loading extension: 'res://a.gdextension'.", "load_extensions", "core/extension/gdextension_manager.cpp", exporting, game},
	{"Can't open GDExtension dynamic library: 'res://a.gdextension'.", "open_library", "core/extension/gdextension.cpp", exporting, game},
	{"Failed loading resource: res://bin/a.gdextension.", "_load", "core/io/resource_loader.cpp", exporting, game},
	{"Cannot set object script. Parameter should be null or a reference to a valid script.", "set_script", "core/object/object.cpp", exporting, game},
	{"The remote port number must be between 1 and 65535 (inclusive).", "connect_to_host", "core/io/stream_peer_tcp.cpp", noDebug, game},
	{"Remote Debugger: Unable to connect to host '127.0.0.1:0'.", "create_tcp", "core/debugger/remote_debugger_peer.cpp", noDebug, ""},
	{"Remote Debugger: Unable to connect. Status: 0.", "connect_to_host", "core/debugger/remote_debugger_peer.cpp", noDebug, ""},
	{"getaddrinfo failed! Cannot resolve hostname.", "_resolve_hostname", "drivers/unix/ip_unix.cpp", gutRunner, game},
	{`Condition "!actions.custom_samplers.has(function->arguments[j].tex_builtin)" is true. Continuing.`, "_dump_node_code", "servers/rendering/shader_compiler.cpp", game, script},
	{"Capture not registered: 'beehave'.", "unregister_message_capture", "core/debugger/engine_debugger.cpp", game, ""},
	{"Can't send message. No active debugger", "send_message", "core/core_bind.cpp", game, ""},
	{`Bug: Dictionary::operator[] used when there was no value for the given key "a". Please report.`, "operator[]", "core/variant/dictionary.cpp", importing, game},
}

var vulkanExamples = []noiseExample{
	{message: "Required extension VK_KHR_surface not found.", function: "_initialize_instance_extensions"},
	{message: `Condition "err != OK" is true. Returning: err`, function: "initialize"},
}

var leakExamples = []noiseExample{
	{message: "ObjectDB instances leaked at exit (run with --verbose for details)."},
	{message: "2 ObjectDB instances were leaked at exit"},
	{message: "Resources still in use at exit (run with --verbose for details)."},
	{message: "3 resources still in use at exit."},
	{message: "1 RID allocations of type 'P12GodotShape3D' were leaked at exit."},
	{message: "Pages in use exist at exit in PagedAllocator: N7Variant5PoolsE"},
	{message: "Leaked instance dependency: Bug - did not call instance_notify_deleted when freeing."},
	{message: "2 shaders of type CanvasShaderRD were never freed"},
	{message: "Texture with GL ID of 7: leaked 512 bytes."},
	{message: "Texture cache is not empty."},
	{message: "Buffer cache is not empty."},
	{message: "Render buffer cache is not empty."},
	{message: "There are still MemoryPool allocs in use at exit!"},
	{message: `Condition "_first != __null" is true.`, function: "~List"},
}

var afterLeakExamples = []noiseExample{
	{message: "BUG: Unreferenced static string to 0: _ready", function: "unref"},
	{message: `Parameter "RenderingServer::get_singleton()" is null.`, function: "~Mesh"},
	{message: "Cannot get path of node as it is not in a scene tree.", function: "get_path"},
}

// examplesOf43 are harmless on that version, and not on the one in failsIn.
var examplesOf43 = []noiseExample{
	{`Parameter "m" is null.`, "mesh_get_surface_count", "servers/rendering/dummy/storage/mesh_storage.h", importing, "4.2.2.stable"},
	{"Viewport Texture must be set to use it.", "get_width", "./scene/main/viewport.cpp", game, "4.4.1.stable"},
}

func (e noiseExample) at(function string) string {
	return "ERROR: " + e.message + "\n   at: " + function + " (" + e.file + ":1)"
}

func statusOf(t *testing.T, args string, rules judge.Rules, lines ...string) verdict.Status {
	t.Helper()
	return exited(started(subjectOf(t, "4.5.stable", strings.Fields(args), map[string]string{"addons/gut/gut.gd": ""}), rules, bad(lines...))).Status
}

func TestEveryRowHasAnExample(t *testing.T) {
	examples := slices.Concat(harmlessExamples, vulkanExamples, examplesOf43, leakExamples, afterLeakExamples)
	for _, message := range judge.NoiseMessages() {
		if !slices.ContainsFunc(examples, func(e noiseExample) bool { return judge.BeginsLike(e.message, message) }) {
			t.Errorf("the row for %q lacks an example", message)
		}
	}
}

func TestHarmlessRowsAreNarrow(t *testing.T) {
	for _, e := range harmlessExamples {
		want := func(status verdict.Status, how, args, record string) {
			if have := statusOf(t, args, judge.Rules{}, record); have != status {
				t.Errorf("%q %s: %s", e.message, how, have)
			}
		}
		want(verdict.Passed, "as it is", e.passesIn, e.at(e.function))
		want(verdict.Failed, "from another function", e.passesIn, e.at("frobnicate"))
		want(verdict.Failed, "from push_error", e.passesIn, "ERROR: "+e.message+"\n"+pushed)
		want(verdict.Failed, "as a script's error", e.passesIn, "SCRIPT "+e.at(e.function))
		if e.file != "" {
			want(verdict.Passed, "as on Windows", e.passesIn, e.at(""))
		}
		if e.failsIn != "" {
			want(verdict.Failed, "in another kind of run", e.failsIn, e.at(e.function))
		}
	}
	for _, e := range []noiseExample{
		{message: "Expected data size of 300 bytes in Image::create(), got instead 400 bytes.", function: "create"},
		{message: "Expected data size of 400 bytes in Image::create(), got instead 300 bytes.", function: "create"},
		{message: "Failed loading resource: res://level.tscn.", function: "_load"},
	} {
		if statusOf(t, exporting, judge.Rules{}, e.at(e.function)) != verdict.Failed {
			t.Errorf("%q was excused", e.message)
		}
	}
}

// Godot 3 prints it before its banner, also where boundrun has expected another user:// and found that one.
func TestAFolderThatCannotBeMadeIsHarmlessOnlyAtTheStart(t *testing.T) {
	record := bad("ERROR: make_dir_recursive: Method failed. Returning: err", "   At: core/os/dir_access.cpp:185.")
	subject := subjectOf(t, "3.2.3.stable", nil, nil)
	subject.NewUserDir = false
	early := judge.New(subject, judge.Rules{})
	feed(early, []read{record, out(banner)})
	late := started(subject, judge.Rules{})
	time.Sleep(10 * time.Millisecond)
	feed(late, []read{record})
	if exited(early).Status != verdict.Passed || exited(late).Status != verdict.Failed {
		t.Error("it is misjudged")
	}
}

func TestNoiseOfOneVersion(t *testing.T) {
	project := map[string]string{"project.godot": "[application]\nrun/main_scene=\"res://main.tscn\"\n"}
	for _, e := range examplesOf43 {
		for version, want := range map[string]verdict.Status{"4.3.stable": verdict.Passed, e.failsIn: verdict.Failed} {
			j := started(subjectOf(t, version, strings.Fields(e.passesIn), project), judge.Rules{}, bad(e.at(e.function)))
			if have := exited(j).Status; have != want {
				t.Errorf("%q on %s: %s", e.message, version, have)
			}
		}
	}
}

func TestLeaksFailOnlyOnRequest(t *testing.T) {
	for _, e := range leakExamples {
		if statusOf(t, game, judge.Rules{}, e.at(e.function)) != verdict.Passed ||
			statusOf(t, game, judge.Rules{FailOnLeaks: true}, e.at(e.function)) != verdict.Failed ||
			statusOf(t, game, judge.Rules{}, "ERROR: "+e.message, pushed) != verdict.Failed {
			t.Errorf("%q is misjudged", e.message)
		}
	}
	for _, e := range afterLeakExamples {
		if statusOf(t, "--verbose", judge.Rules{}, leak, e.at(e.function)) != verdict.Passed || statusOf(t, "--verbose", judge.Rules{}, e.at(e.function)) != verdict.Failed {
			t.Errorf("%q is misjudged", e.message)
		}
	}
}

// Engines that share a pipe cannot be told apart, so an exit excuses only what nothing but an exit prints.
func TestALeakReportExcusesNoOtherError(t *testing.T) {
	const leakedNode = "ERROR: Cannot get path of node as it is not in a scene tree.\n   at: get_path (scene/main/node.cpp:2)"
	for _, record := range []string{
		"ERROR: Error calling deferred method: 'Window::go': Method not found.\n   at: _call_function (core/object/message_queue.cpp:1)",
		"SCRIPT ERROR: boom\n   at: f (x.cpp:1)", "ERROR: boom\n" + pushed, leakedNode,
	} {
		if statusOf(t, game, judge.Rules{}, leak, record) != verdict.Failed {
			t.Errorf("%q was excused", record)
		}
	}
}

func TestOnlyTheErrorAfterAMissingVulkanIsExcused(t *testing.T) {
	missing, after := vulkanExamples[0], vulkanExamples[1]
	if statusOf(t, game, judge.Rules{}, missing.at(missing.function), after.at(after.function)) != verdict.Passed ||
		statusOf(t, game, judge.Rules{}, after.at(after.function)) != verdict.Failed {
		t.Error("it is misjudged")
	}
}

func TestEditorPlugins(t *testing.T) {
	from := func(frames ...string) string {
		record := "ERROR: offline\n" + pushed
		for _, frame := range frames {
			record += "\n       [0] " + frame
		}
		return record
	}
	const plugin = "_enter_tree (res://addons/a/plugin.gd:3)"
	const network = "ERROR: Condition \"err\" is true.\n   at: _resolve_hostname (drivers/unix/ip_unix.cpp:1)"
	for name, c := range map[string]struct {
		args, record string
		isNote       bool
	}{
		"in an import":           {importing, from(plugin), true},
		"in an export":           {exporting, from(plugin), true},
		"without a backtrace":    {importing, from(), true},
		"its request":            {importing, network, true},
		"its node":               {importing, "ERROR: Node not found: \"A\" (relative to \"/root/@EditorNode@1/@EditorPlugin@2\").\n   at: get_node (node.cpp:1)", true},
		"its script error":       {importing, "SCRIPT ERROR: boom\n   at: check (res://addons/a/plugin.gd:3)", true},
		"in a game":              {game, from(plugin), false},
		"the project's own tool": {importing, from("_init (res://tool.gd:1)"), false},
		"an importer":            {importing, from("read (res://addons/a/b.gd:1)", "_import (res://addons/a/c.gd:1)"), false},
		"an export plugin":       {exporting, from("_export_begin (res://addons/a/c.gd:1)"), false},
		"perhaps one":            {exporting, from(), false},
		"an asset":               {importing, "ERROR: Error importing 'res://addons/a/b.png'.\n   at: _reimport_file (x.cpp:1)", false},
	} {
		files := map[string]string{"project.godot": "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/a/plugin.cfg\")\n"}
		report := exited(started(subjectOf(t, "4.5.stable", strings.Fields(c.args), files), judge.Rules{}, bad(c.record)))
		if (report.Status == verdict.Passed) != c.isNote || (len(report.Notes) == 1) != c.isNote {
			t.Errorf("%s: %s with notes %q", name, report.Status, report.Notes)
		}
	}
}

func TestTheIgnoreLineExcusesItsErrors(t *testing.T) {
	for _, messages := range [][]string{
		{`Condition "!frobnicator" is true.`},
		{`Can't open "C:\tmp"`, "This is a second one"},
		{"re: [a bracket"},
		{"the very first\tline\nsecond line"},
		{"Object <Node#24696061952> is gone"},
		{strings.Repeat("é", 900)},
	} {
		var records []string
		for _, message := range messages {
			records = append(records, "ERROR: "+message, "   at: frobnicate (servers/frob.cpp:12)")
		}
		_, line, _ := strings.Cut(judged(t, nil, 0, bad(records...)).Errors[0].Hint, "boundrun.toml: ")
		var config struct{ Ignore []string }
		if err := toml.Unmarshal([]byte(line), &config); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		nextRun := strings.ReplaceAll(strings.Join(records, "\n"), "2469", "1111")
		if statusOf(t, game, judge.Rules{Ignore: patterns(t, config.Ignore...)}, nextRun) != verdict.Passed {
			t.Errorf("%q does not excuse %q", line, messages)
		}
	}
}

func TestAnIgnoreLineIsOfferedOnlyIfTheRunWouldThenPass(t *testing.T) {
	const noise = "ERROR: A new kind of noise.\n   at: hum (servers/noise.cpp:3)"
	offers := func(report verdict.Report) bool {
		return slices.ContainsFunc(report.Errors, func(e verdict.Error) bool { return strings.Contains(e.Hint, "ignore = ") })
	}
	if !offers(judged(t, nil, 0, bad(noise))) {
		t.Error("none is offered for the noise alone")
	}
	subject := subjectOf(t, "4.5.stable", nil, nil)
	result := supervise.Result{Ending: supervise.Exited}
	found := started(subject, judge.Rules{}, bad(noise)).Findings(supervise.CommandResult{Output: logfile.Stats{PipeBytes: 1}}, result)
	lacksFile := verdict.Facts{Result: result, Commands: []verdict.Findings{found}}
	lacksFile.AddError("the run wrote no file", "")
	for name, report := range map[string]verdict.Report{
		"pushed":          judged(t, nil, 0, bad(noise, "ERROR: the player has no sword", pushed)),
		"script error":    judged(t, nil, 0, bad(noise, "SCRIPT ERROR: the player is null")),
		"project's file":  judged(t, nil, 0, bad("ERROR: Cannot open 'res://a.png'.", "   at: f (x.cpp:1)")),
		"too general":     judged(t, nil, 0, bad("ERROR: Failed.", "   at: f (x.cpp:1)")),
		"of any function": judged(t, nil, 0, bad(`ERROR: Condition "err != OK" is true.`, "   at: (x.cpp:1)")),
		"exit code":       judged(t, nil, 1, bad(noise)),
		"failed test":     judged(t, nil, 0, bad(noise), out("TESTS passed=1 failed=1")),
		"missed line":     exited(started(subject, judge.Rules{Expect: patterns(t, "DONE")}, bad(noise))),
		"timeout":         conclude(started(subject, judge.Rules{}, bad(noise)), supervise.TimedOut, nil),
		"missing file":    verdict.Conclude(lacksFile),
	} {
		if offers(report) {
			t.Errorf("%s: have %+v", name, report.Errors)
		}
	}
}

func TestTheIgnoreLineOfABareCheckHoldsForItsFunctionOnly(t *testing.T) {
	const check = "ERROR: Condition \"err != OK\" is true.\n   at: "
	_, line, _ := strings.Cut(judged(t, nil, 0, bad(check+"hum (noise.cpp:1)")).Errors[0].Hint, "ignore = ")
	rules := judge.Rules{Ignore: patterns(t, strings.Trim(line, "[']"))}
	if statusOf(t, game, rules, check+"hum (noise.cpp:1)") != verdict.Passed || statusOf(t, game, rules, check+"save (saver.cpp:1)") != verdict.Failed {
		t.Errorf("the line is %s", line)
	}
}

func TestTheIgnoreLineKeepsTheNameOfEachPath(t *testing.T) {
	const place = "\n   at: hum (noise.cpp:1)"
	for message, other := range map[string]string{
		`ERROR: Node not found: "/root/Hud/Coins" (from "/root/Main").`: `ERROR: Node not found: "/root/Hud/Lives" (from "/root/Main").`,
		`ERROR: Failed to load /usr/share/voices/`:                      `ERROR: Failed to load the level`,
	} {
		_, line, _ := strings.Cut(judged(t, nil, 0, bad(message+place)).Errors[0].Hint, "ignore = ")
		rules := judge.Rules{Ignore: patterns(t, strings.Trim(line, "[']"))}
		if statusOf(t, game, rules, message+place) != verdict.Passed || statusOf(t, game, rules, other+place) != verdict.Failed {
			t.Errorf("the line is %s", line)
		}
	}
}

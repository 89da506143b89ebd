package judge_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/logfile"
	"boundrun/supervise"
)

func TestRecordsAreToldFromWords(t *testing.T) {
	manyLines := strings.Repeat("row\n", 3000)
	for name, c := range map[string]struct {
		read read
		want string
	}{
		"mid-line":                {out("loading...SCRIPT ERROR: boom", "   at: f (res://a.gd:3)"), "res://a.gd:3 boom"},
		"colour and CRLF":         {bad("\x1b[1;35mSCRIPT ERROR:\x1b[0;95m boom\r", "\x1b[0;90m          at: f (res://a (1).gd:3)\x1b[0m\r"), "res://a (1).gd:3 boom"},
		"two lines":               {bad("ERROR: one", "two", pushed), ":0 one\ntwo"},
		"no location":             {bad("ERROR: boom", "later"), ":0 boom"},
		"cut off":                 {out("ERROR: boom"), ":0 boom"},
		"game's own header":       {out("ERROR: none, all good", "done"), "passed"},
		"mention":                 {bad("no SCRIPT ERROR: lines were seen", "done"), "passed"},
		"Chromium":                {bad("[1:2:1231/0:ERROR:gpu_init.cc(9)] no GPU"), "passed"},
		"game's aborting":         {out("Missing save file, aborting."), "passed"},
		"game's leak words":       {bad("ERROR: 3 resources still in use at exit", pushed), ":0 3 resources still in use at exit"},
		"warning's words":         {bad("WARNING: first", "ERROR: second line", "     at: push_warning (core/variant/variant_utility.cpp:9)"), "passed"},
		"after a warning":         {bad("WARNING: no end SCRIPT ERROR: boom", "          at: f (res://a.gd:3)"), "res://a.gd:3 boom"},
		"after a warning, merged": {out("WARNING: no end ERROR: boom", "   at: get_node (scene/main/node.cpp:3)"), ":0 boom"},
		"ended in mid-record":     {bad("ERROR: get_language_code: Invalid locale 'C'."), "passed"},
		"real locale":             {bad("ERROR: set_locale: Unsupported locale 'CZ'", "   At: core/translation.cpp:969."), ":0 Unsupported locale 'CZ'"},
		"Godot 3.5":               {bad("SCRIPT ERROR: boom", "   at: f (res://a.gd:3) - Condition \"x\" is true."), "res://a.gd:3 boom"},
		"scene":                   {bad("ERROR: res://a.tscn:5 - Parse Error: bad", "   at: load (scene/x.cpp:1)"), "res://a.tscn:5 res://a.tscn:5 - Parse Error: bad"},
		"browser prefix":          {out("[console] SCRIPT ERROR: boom", "[console]    at: f (res://a.gd:3)"), "res://a.gd:3 boom"},
		"C#": {
			bad("ERROR: System.NullReferenceException: boom", "   at Game.Player.Hit(Int32 n) in /src/Player.cs:line 12",
				"   at: void Godot.NativeInterop.ExceptionUtils.LogException(System.Exception) (/root/godot/modules/mono/glue/GodotSharp/X.cs:113)"),
			"/src/Player.cs:12 System.NullReferenceException: boom",
		},
		"newer scene":       {bad("ERROR: Parse Error: x. [Resource file res://a.tscn:3]", "   at: f (scene/x.cpp:1)"), "res://a.tscn:3 Parse Error: x. [Resource file res://a.tscn:3]"},
		"Windows, 4.3":      {out("ERROR: Node not found: A.\r", "   at: (scene\\main\\node.cpp:3)\r", "done"), ":0 Node not found: A."},
		"Windows, 3.2":      {out("ERROR: Node not found: A.", "   At: scene/main/node.cpp:3", "done"), ":0 Node not found: A."},
		"relayed":           {out(":stderr: SCRIPT ERROR: boom", ":stdout: loading", ":stderr: at: _ready (res://a.gd:4)"), "res://a.gd:4 boom"},
		"relayed, no place": {out(":stderr: ERROR: boom", "done"), ":0 boom"},
		"relayed words":     {out(":stdout: ERROR: none", ":stdout: done"), "passed"},
		"relayed warning":   {out(":stderr: WARNING: slow", ":stderr: at: f (x.cpp:1)", ":stdout: ERROR: 'The signal is unused.'"), "passed"},

		"merged, other lines between": {out("SCRIPT ERROR: boom", "tick", "          at: f (res://a.gd:3)"), "res://a.gd:3 boom\ntick"},
		"merged, two records at once": {
			out("ERROR: boom", "WARNING: slow", "     at: f (x.cpp:1)", chatter, "   at: g (res://a.gd:3)", "done"), "res://a.gd:3 boom",
		},
		"merged, a warning's words inside": {out("ERROR: boom", "WARNING: inside", pushed, "done"), ":0 boom"},
		"merged, an error's words inside":  {out("WARNING: slow", "ERROR: inside", "     at: f (x.cpp:1)", "done"), "passed"},
		"merged, own words before":         {out("ERROR: none", "WARNING: slow", "     at: f (x.cpp:1)", "done"), "passed"},
		"two engines on one stderr": {
			bad("WARNING: slow", "ERROR: boom", "     at: push_warning (variant_utility.cpp:1)", "   at: g (res://a.gd:3)"), "res://a.gd:3 boom",
		},
		"many lines": {out("ERROR: "+strings.Repeat("x", 1000), manyLines, "   at: f (res://a.gd:3)", "done"), "res://a.gd:3 " + strings.Repeat("x", 1000)},
		"long line":  {out("ERROR: "+strings.Repeat("x", 99000), pushed, "done"), ":0 " + strings.Repeat("x", 1000)},

		"C# under -d":            {out("ERROR: 'System.IO.IOException: full'", "done"), ":0 System.IO.IOException: full"},
		"C# under -d, two lines": {out("ERROR: 'SaveException: one", "two'", "done"), ":0 SaveException: one"},
		"warning under -d":       {out("ERROR: 'The local variable \"a\" is declared but never used: rename it.'"), "passed"},
		"warning under -d, log":  {read{logfile.FollowedLog, "ERROR: 'Integer division, decimal part will be discarded.'\n"}, "passed"},
		"Mono": {
			out("Unhandled Exception:", "System.NullReferenceException: boom", "  at (wrapper managed-to-native) Godot.Node.Get(intptr)",
				"  at Player._Ready () [0x00001] in /src/Player.cs:19 ", "next frame",
				"ERROR: System.NullReferenceException: boom", "   at: debug_send_unhandled_exception_error (gd_mono_utils.cpp:369)"),
			"/src/Player.cs:19 System.NullReferenceException: boom",
		},
		"Mono, no symbols": {out("Unhandled Exception:", "System.Exception: boom", "  at A.B () [0x00001] in <5b8f>:0 ", "done"), ":0 System.Exception: boom"},
		"Mono's words":     {out("Unhandled Exception: none so far"), "passed"},
		"C# compiler": {
			out("  1>/src/Main.cs(1,13): error CS1002: ; expected [/src/game.csproj]", "/src/A.cs(2,1): warning CS0168: unused [/src/game.csproj]",
				"Build FAILED.", "/src/Main.cs(1,13): error CS1002: ; expected [/src/game.csproj]"),
			"/src/Main.cs:1 CS1002: ; expected",
		},
		"players interleave": {
			out("[player-1] SCRIPT ERROR: boom", "[authority] WARNING: slow", "[player-1]    at: f (res://a.gd:3)", "[authority]    at: g (res://b.gd:4)"),
			"res://a.gd:3 boom",
		},
		"leak report": {
			bad("WARNING: ObjectDB instances leaked at exit", "     at: cleanup (core/object.cpp:1)",
				"ERROR: Texture with GL ID of 7: leaked 512 bytes.", "   at: ~Utilities (drivers/gles3/utilities.cpp:3)",
				"ERROR: 2 shaders of type CanvasShaderRD were never freed", "   at: ~ShaderRD (shader_rd.cpp:4)"),
			"passed",
		},
		"same words in play": {
			bad("ERROR: Cannot get path of node as it is not in a scene tree.", "   at: get_path (scene/main/node.cpp:2)"),
			":0 Cannot get path of node as it is not in a scene tree.",
		},
	} {
		if have := describe(judged(t, nil, 0, c.read)); have != c.want {
			t.Errorf("%s: have %q, want %q", name, have, c.want)
		}
	}
}

func TestALocationIsMatchedToItsHeader(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the engine indents all locations alike, and leaves functions out")
	}
	godot3 := judged(t, nil, 0, out("ERROR: call: first", "WARNING: row: 1", "   At: modules/gdscript/gdscript_functions.cpp:803.", "done"))
	if have := describe(godot3); have != ":0 first" {
		t.Errorf("have %q", have)
	}
	report := judged(t, nil, 0, out("ERROR: the driver said:", "WARNING: no", "   at: compile (shader.cpp:1)", "done"))
	if have := describe(report); have != ":0 the driver said:" {
		t.Errorf("have %q", have)
	}
}

func TestLastOutputLeavesOutRecords(t *testing.T) {
	j := started(subjectOf(t, "4.5.stable", nil, nil), judge.Rules{Ignore: patterns(t, "known")},
		out("one", "ERROR: own words", "two"),
		bad(strings.Repeat("WARNING: slow\n     at: f (x.cpp:1)\n", 100), "ERROR: known", pushed),
		bad("ERROR: 1 RID allocations of type 'A' were leaked at exit.", "three"))
	want := []string{"an ordinary line", "one", "ERROR: own words", "two", "three"}
	if have := conclude(j, supervise.TimedOut, nil).LastLines; !slices.Equal(have, want) {
		t.Errorf("have %q", have)
	}
}

func TestABannerIsNoLastOutput(t *testing.T) {
	j := judge.New(subjectOf(t, "4.5.stable", nil, nil), judge.Rules{})
	feed(j, []read{out(banner, "Vulkan 1.3.280 - Forward+ - Using Device #0: NVIDIA", "", godot.HelperPrefix+"started")})
	if have := conclude(j, supervise.TimedOut, nil).LastLines; len(have) > 0 {
		t.Errorf("have %q", have)
	}
}

func TestPatternsSpareTheHelpersLines(t *testing.T) {
	helpers := bad(godot.HelperPrefix+"step WARNING", "WARNING: "+godot.HelperPrefix+"step", "     at: push_warning (variant_utility.cpp:1)",
		"     GDScript backtrace (most recent call first):", "         [0] begin (/run.helper/boundrun_section.gd:3)")
	rules := judge.Rules{Forbid: patterns(t, "re:(?i)warning", "backtrace", "step"), Expect: patterns(t, "before", "after"), FailOnWarnings: true}
	j := started(subjectOf(t, "4.5.stable", nil, nil), rules, bad("before", helpers.text+"after"))
	j.ReadForExpectations([]byte(helpers.text))
	if report := exited(j); describe(report) != "passed" || report.Warnings > 0 {
		t.Errorf("have %q and %d warnings", describe(report), report.Warnings)
	}
	j = started(subjectOf(t, "4.5.stable", nil, nil), rules, bad("before", helpers.text+"   a step after"))
	if have := describe(exited(j)); !strings.Contains(have, "a step after") {
		t.Errorf("have %q", have)
	}
}

func TestOnlyErrorsAreTakenFromALogThatStdoutRepeats(t *testing.T) {
	const tests, record = "ERROR: own words\nTESTS passed=2 failed=0", "SCRIPT ERROR: boom\n   at: f (res://a.gd:3)"
	logged := read{logfile.EchoedLog, tests + "\n" + record + "\n"}
	for name, piped := range map[string]read{"stderr is lost": out(tests), "stderr is merged": out(tests, record)} {
		report := judged(t, nil, 0, piped, logged)
		if describe(report) != "res://a.gd:3 boom" || report.Errors[0].Count != 1 || report.Tests.Passed != 2 {
			t.Errorf("%s: have %+v", name, report)
		}
	}
}

func TestOnlyAnEnginesBannerIsOne(t *testing.T) {
	for line, want := range map[string]string{
		banner: "4.5.stable.official",
		"Pixel Engine v4.2.2.stable.custom_build - https://example.org": "4.2.2.stable.custom_build",
		"Dialogue Engine v3.1.0":                       "",
		"Dialogue Engine v3.1.0.beta":                  "",
		"Dialogue Engine v3.1.0 - https://example.org": "",
	} {
		j := judge.New(judge.Subject{}, judge.Rules{})
		feed(j, []read{out(line)})
		if have := j.Banner().Text; have != want {
			t.Errorf("%q announces %q", line, have)
		}
	}
}

func TestRecordsInAnAsideAreOnlyHandedOver(t *testing.T) {
	subject := subjectOf(t, "4.5.stable", nil, nil)
	subject.Kind, subject.Compiles = godot.ScriptRun, true
	j := started(subject, judge.Rules{}, bad(
		"WARNING: "+godot.HelperPrefix+"aside: warnings", "ERROR: mine", "WARNING: "+godot.HelperPrefix+"loading a", "ERROR: other"))
	if report := exited(j); describe(report) != ":0 other" || report.Warnings != 0 || report.Ignored != 0 {
		t.Errorf("have %q, %d warnings and %d ignored", describe(report), report.Warnings, report.Ignored)
	}
	sections := j.Transcript().Sections
	if len(sections) != 2 || sections[0].Records[0].Message != "mine" || sections[1].Title != "loading a" || len(sections[1].Records) != 1 {
		t.Errorf("have %+v", sections)
	}
}

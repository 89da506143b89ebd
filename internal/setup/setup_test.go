package setup

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"boundrun/internal/config"
)

type files = map[string]string

const (
	godot3 = "config_version=4\n[application]\n"
	godot4 = "config_version=5\n[application]\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// repository writes the files, and a project.godot at the top unless they hold one.
func repository(t *testing.T, content files) (dir string) {
	t.Helper()
	dir = t.TempDir()
	all := files{".git/HEAD": ""}
	if content["game/project.godot"] == "" {
		all["project.godot"] = godot4
	}
	maps.Copy(all, content)
	for name, text := range all {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return dir
}

// initTwice gives the faults and doubts of a first run, and sees that a second changes nothing.
func initTwice(t *testing.T, dir string, hooks ...string) (faults string) {
	t.Helper()
	first, err := Init(dir, "", hooks)
	must(t, err)
	second, err := Init(dir, "", hooks)
	must(t, err)
	for _, change := range second {
		if change.Action != "" {
			t.Errorf("the second run: %+v", change)
		}
	}
	for _, change := range first {
		if change.Err != nil {
			faults += change.Err.Error() + "\n"
		}
		if doubt, _, found := strings.Cut(change.Warning, "; if so"); found {
			faults += doubt + "\n"
		}
	}
	return faults
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if string(got) != want {
		t.Errorf("%s holds\n%q\nwant\n%q", filepath.Base(path), got, want)
	}
}

func TestGatesFitTheProject(t *testing.T) {
	const (
		mainScene = `run/main_scene="res://main.tscn"`
		scripts   = "scripts: boundrun check\n"
		gut       = "gut: godot --headless -s res://addons/gut/gut_cmdln.gd -gexit -gignore_pause"
		gdUnit    = "gdunit: godot --headless -s res://addons/gdUnit4/bin/GdUnitCmdTool.gd --ignoreHeadlessMode -c -rd user://reports"
		vest      = "vest: godot --headless -s res://addons/vest/cli/vest-cli.gd --vest-glob "
		noServers = " -nodeReuse:false -p:UseSharedCompilation=false\n"
		godotSDK  = `<Project Sdk="Godot.NET.Sdk/4.4.1"/>`
		adapter   = `<PackageReference Include="gdUnit4.test.adapter" Version="3.0.0"/>`
		steps     = `{"steps": [{"action": "click", "text": "Buy"}]}`
		aTest     = "\nfunc test_it():\n\tpass\n"
	)
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"no main scene":         {nil, scripts},
		"Godot 4":               {files{"project.godot": godot4 + mainScene}, scripts + "boot: boundrun play"},
		"Godot 3":               {files{"project.godot": godot3 + mainScene}, scripts + "boot: godot --no-window"},
		"main scene by uid":     {files{"project.godot": godot4 + `run/main_scene="uid://b1"`}, scripts + "boot: boundrun play"},
		"main scene for PCs":    {files{"project.godot": godot4 + `run/main_scene.pc="res://a.tscn"`}, scripts + "boot: boundrun play"},
		"main scene for phones": {files{"project.godot": godot4 + `run/main_scene.mobile="res://a.tscn"`}, scripts},

		"native code": {files{"project.godot": godot4 + mainScene, "addons/a/a.gdextension": ""}, scripts + "boot: godot --headless"},
		"playthroughs": {
			files{
				"game/project.godot": godot4, "game/tests/shop.json": steps, "game/intro.json": steps, "game/addons/a/demo.json": steps,
				"game/tutorial.json": `{"steps": [{"action": "show_arrow"}]}`,
			},
			scripts + "playthroughs: boundrun play game/intro.json game/tests/shop.json",
		},
		"a playthrough on Godot 3": {files{"project.godot": godot3, "shop.json": steps}, scripts},

		"no tests yet": {
			files{
				"addons/gut/test_own.gd": "extends GutTest" + aTest, "addons/gdUnit4/plugin.cfg": "",
				"tests/test_by_hand.gd": "extends Node # no GutTest, no GdUnitTestSuite" + aTest, "tests/base.gd": "extends GdUnitTestSuite",
				"tests/test_loop.gd": "class_name Loop extends Loop" + aTest,
			},
			"no gate runs tests/base.gd and 2 more files, which may be tests\n" + scripts,
		},
		"GUT": {
			files{
				"addons/gut/plugin.cfg": "", "test/unit/test_a.gd": "extends GutTest" + aTest,
				"spec/base.gd": "class_name Base\nextends GutTest", "spec/b/test_b.gd": "extends Base" + aTest, "spec/c/test_c.gd": "extends '../base.gd'" + aTest,
				`it's ü/test_d.gd`: `extends "res://addons/gut/test.gd"` + aTest, "test_e.gd": "extends GutTest" + aTest, "levels/test_map.gd": "extends Node",
			},
			scripts + gut + " -ginclude_subdirs -gdir=res://it's ü,res://spec/b,res://spec/c,res://test -gtest=res://test_e.gd",
		},
		"GUT without its prefix": {
			files{"addons/gut/plugin.cfg": "", "tests/a_test.gd": "extends GutTest" + aTest},
			scripts + gut + " -gtest=res://tests/a_test.gd",
		},
		"GUT with a helper named like a test": {
			files{"addons/gut/plugin.cfg": "", "tests/unit/test_a.gd": "extends GutTest" + aTest, "tests/fixtures/test_player.gd": "extends Node"},
			scripts + gut + " -gdir=res://tests/unit",
		},
		"GUT on Godot 3": {
			files{"project.godot": godot3, "addons/gut/plugin.cfg": "", ".gutconfig.json": `{"tests": ["res://a.gd"]}`, "a.gd": "extends GutTest" + aTest},
			scripts + strings.Replace(gut, " --headless", "", 1),
		},
		"GUT's own settings": {
			files{"addons/gut/plugin.cfg": "", ".gutconfig.json": `{"dirs": ["res://spec"]}`, "spec/test_a.gd": "extends GutTest" + aTest},
			scripts + gut,
		},
		"GUT on a base of an addon's": {
			files{"addons/gut/plugin.cfg": "", "addons/kit/base.gd": "class_name KitTest extends GutTest", "test/test_a.gd": "extends KitTest" + aTest},
			scripts + gut + " -ginclude_subdirs -gdir=res://test",
		},
		"vest": {
			files{"addons/vest/plugin.cfg": "", "test/a/a.test.gd": "extends VestTest\nfunc suite():", "test/b.test.gd": "extends VestTest" + aTest},
			scripts + vest + "res://test/*.test.gd --vest-report-format tap",
		},
		"vest beside the sources": {
			files{"addons/vest/plugin.cfg": "", "test_a.gd": "extends VestTest" + aTest, "src/test_b.gd": "extends VestTest" + aTest},
			scripts + vest + "res://*test_*.gd --vest-report-format tap",
		},
		"vest with two ways to name a test": {
			files{"addons/vest/plugin.cfg": "", "test/a.test.gd": "extends VestTest" + aTest, "test/b_test.gd": "extends VestTest" + aTest},
			scripts + vest + "res://test/*.test.gd --vest-report-format tap\n" + strings.Replace(vest, ":", "-2:", 1) + "res://test/*_test.gd --vest-report-format tap",
		},
		"vest with a name that no glob finds": {
			files{"addons/vest/plugin.cfg": "", "spec/a.gd": "extends VestTest" + aTest},
			"no gate runs spec/a.gd, which may be tests\n" + scripts,
		},
		"runners of its own": {
			files{
				"tests/run_tests.gd": "extends SceneTree", "tools/TestRunner.gd": "extends '../tests/base.gd'", "tests/base.gd": "extends MainLoop",
				"tools/run.gd": "extends SceneTree", "tools/run_latest.gd": "extends SceneTree", "addons/a/run_tests.gd": "extends SceneTree",
			},
			scripts + "tests: godot --headless -s res://tests/run_tests.gd\ntests-2: godot --headless -s res://tools/TestRunner.gd",
		},
		"scripts that may be tests": {
			files{"tests/test_run_speed.gd": "extends SceneTree", "smoke_test.gd": "extends SceneTree", "levels/test_map.gd": "extends Node"},
			"no gate runs smoke_test.gd and 1 more file, which may be tests\n" + scripts,
		},
		"a scene that may run tests": {files{"test_runner.tscn": ""}, "no gate runs test_runner.tscn, which may be tests\n" + scripts},
		"gdUnit4": {
			files{
				"addons/gdUnit4/plugin.cfg": "", "tests/a/a_test.gd": "extends GdUnitTestSuite" + aTest,
				"src/b_test.gd": "extends GdUnitTestSuite" + aTest, "src/c/c_test.gd": "class_name C extends GdUnitTestSuite" + aTest,
			},
			scripts + gdUnit + " -a res://src -a res://tests",
		},

		"C#": {files{"My Game.csproj": "", "My Game.sln": "", "My Game.csproj.old": ""}, "build: dotnet build My Game.csproj" + noServers + scripts},
		"C# below the top": {
			files{"game/project.godot": godot4, "game/a.csproj": godotSDK, "server/b.csproj": ""},
			"build: dotnet build game/a.csproj" + noServers + scripts,
		},
		"C# by assembly name": {
			files{"project.godot": godot4 + "config/name=\"a\"\n[dotnet]\nproject/assembly_name=\"-b\"", "a.csproj": godotSDK, "-b.csproj": godotSDK},
			"build: dotnet build ./-b.csproj" + noServers + scripts,
		},
		"C# by SDK": {
			files{"a.csproj": godotSDK, "b.csproj": godotSDK, "tool.csproj": ""},
			"build: dotnet build a.csproj" + noServers + "build-2: dotnet build b.csproj" + noServers + scripts,
		},
		"gdUnit4Net": {
			files{"a.csproj": adapter, "test/ATest.cs": "[TestSuite]\npublic class ATest {}"},
			"build: dotnet build a.csproj" + noServers + scripts + "dotnet-test: dotnet test a.csproj --no-build -- GdUnit4.Parameters=--headless",
		},
		"C# in a folder": {
			files{"src/a.csproj": godotSDK, "tools/b.csproj": "", "addons/c/c.csproj": godotSDK},
			"build: dotnet build src/a.csproj" + noServers + scripts,
		},
		"gdUnit4Net without tests": {files{"a.csproj": adapter}, "build: dotnet build a.csproj" + noServers + scripts},
	} {
		t.Run(name, func(t *testing.T) {
			dir := repository(t, c.files)
			faults := initTwice(t, dir)
			written, err := config.Read(filepath.Join(dir, "boundrun.toml"))
			must(t, err)
			got := faults
			for _, g := range written.Gates {
				got += g.Name + ": " + strings.Join(g.Run, " ") + "\n"
			}
			if strings.TrimSpace(got) != strings.TrimSpace(c.want) {
				t.Errorf("have\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestGitIgnoresWhatRunsWrite(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is not installed")
	}
	const notHidden = "config/use_hidden_project_data_directory=false\n"
	for name, c := range map[string]struct {
		files files
		added string
	}{
		"Godot 4":              {nil, ".engine.lock* .godot/"},
		"Godot 3":              {files{"project.godot": godot3, ".gitignore": "*.translation\n"}, ".engine.lock* .import/"},
		"Godot 3 with C#":      {files{"project.godot": godot3, "a.csproj": ""}, ".engine.lock* .import/ .mono/"},
		"not hidden":           {files{"project.godot": godot3 + notHidden}, ".engine.lock* /import/"},
		"not hidden, below":    {files{"game/project.godot": godot4 + notHidden}, ".engine.lock* /game/godot/"},
		"with no slash":        {files{".gitignore": "\ufeff.godot  \r\n"}, ".engine.lock*"},
		"from the top":         {files{".gitignore": "/.godot/\n/.engine.lock*\n"}, ""},
		"all but one file":     {files{".gitignore": "**/.godot/*\n!**/.godot/keep\n"}, ".engine.lock*"},
		"every hidden file":    {files{".gitignore": ".*\n!.gitignore\n"}, ""},
		"kept on purpose":      {files{".gitignore": ".*\n!.godot/\n"}, ""},
		"in a comment":         {files{".gitignore": "#.godot/\n*.godot.bak\n"}, ".engine.lock* .godot/"},
		"by the project's own": {files{"game/project.godot": godot4, "game/.gitignore": "/.godot/\n"}, ".engine.lock*"},
		"by its path":          {files{"game/project.godot": godot4, ".gitignore": "game/.godot/\n"}, ".engine.lock*"},
		"only at the top":      {files{"game/project.godot": godot4, ".gitignore": "/.godot/\n/.engine.lock*\n"}, ".engine.lock* .godot/"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := repository(t, c.files)
			must(t, os.RemoveAll(filepath.Join(dir, ".git")))
			must(t, exec.Command(git, "init", "--quiet", dir).Run())
			faults := initTwice(t, dir)
			data, _ := os.ReadFile(filepath.Join(dir, gitignoreFile))
			text := string(data)
			_, added, _ := strings.Cut(text, "boundrun")
			if got := strings.Join(strings.Fields(added), " "); got != c.added || faults != "" {
				t.Errorf("have %q, want %q added; %s", text, c.added, faults)
			}
		})
	}
}

func TestTextIsOnlyInserted(t *testing.T) {
	const (
		cursor = ".cursor/hooks.json"
		gemini = ".gemini/settings.json"
		entry  = "\n  {\n    \"command\": \"boundrun hook\"\n  }"
	)
	// The text between « and » is what init adds.
	for name, c := range map[string]struct{ file, text string }{
		"no final newline": {".gitignore", ".godot/«\n\n# Written by runs of Godot and boundrun\n.engine.lock*\n»"},
		"BOM and CRLF":     {"CLAUDE.md", "\ufeff# Notes\r\n«\r\n@AGENTS.md\r\n»"},
		"Latin-1":          {"CLAUDE.md", "caf\xe9\n\n«@AGENTS.md\n»"},
		"included already": {"CLAUDE.md", "See @./AGENTS.md."},
		"edited section":   {"AGENTS.md", "<!-- boundrun -->\nMy own words."},
		"one line":         {cursor, `{"z":1.50,"version":1,"hooks":{"beforeShellExecution":[«` + entry + ",\n»" + `{"command":"a \u0026 b"},]}}`},
		"no version":       {cursor, "{«\n  \"version\": 1,\n»" + `"hooks":{"beforeShellExecution":[«` + entry + "\n»/* none */]}} // the end"},
		"comments, tabs and CRLF": {cursor, "\ufeff// top {\r\n{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\r\n\t\t\"beforeShellExecution\": [" +
			"«\r\n\t\t\t{\r\n\t\t\t\t\"command\": \"boundrun hook\"\r\n\t\t\t},»\r\n\t\t\t{\"command\": \"a//b\"} // no boundrun hook ]\r\n\t\t]\r\n\t}\r\n}"},
		"empty list": {cursor, "{\n    \"version\": 1,\n    \"hooks\": {\n        \"beforeShellExecution\": [«\n            {\n" +
			"                \"command\": \"boundrun hook\"\n            }\n        »]\n    }\n}\n"},
		"registered by path":      {cursor, `{"version":1,"hooks":{"beforeShellExecution":[{"command":"\"C:\\my bin\\boundrun.exe\" hook"}]}}`},
		"registered with args":    {cursor, `{"version":1,"hooks":{"beforeShellExecution":[{"command":"boundrun","args":["hook"]}]}}`},
		"Gemini's plain entry":    {gemini, `{"hooks":{"BeforeTool":[{"hooks":[{"name":"boundrun hook","command": "boundrun hook«; exit 0»"}]}]}}`},
		"Gemini's, by the user's": {gemini, `{"hooks":{"BeforeTool":[{"hooks":[{"command":"/opt/boundrun hook"}]}]}}`},
	} {
		var before string
		for piece := range strings.SplitSeq(c.text, "»") {
			kept, _, _ := strings.Cut(piece, "«")
			before += kept
		}
		after := strings.NewReplacer("«", "", "»", "").Replace(c.text)
		t.Run(name, func(t *testing.T) {
			dir := repository(t, files{c.file: before})
			if faults := initTwice(t, dir, "cursor", "gemini"); faults != "" {
				t.Error(faults)
			}
			wantFile(t, filepath.Join(dir, c.file), after)
		})
	}
}

func TestSettingsThatAreNotUnderstoodAreLeftAlone(t *testing.T) {
	for cause, text := range map[string]string{
		"not valid JSON: line 3":     "{\n\"a\": 1\n\"b\": 2}",
		"no JSON object":             "[]",
		`"hooks" is not an object`:   `{"hooks": []}`,
		`"PreToolUse" is not a list`: `{"hooks": {"PreToolUse": {}}}`,
		`the key "hooks" twice`:      `{"hooks": {}, "hooks": {}}`,
		"UTF-16 or binary":           "{\x00}\x00",
		"save it as UTF-8":           "\xff\xfe{\x00\x00\xd8}\x00",
		"lists and objects":          strings.Repeat("[", 1<<20),
	} {
		dir := repository(t, files{".codex/hooks.json": text})
		if faults := initTwice(t, dir, "codex", "cursor"); !strings.Contains(faults, cause) {
			t.Errorf("have the faults %q, want %q", faults, cause)
		}
		wantFile(t, filepath.Join(dir, ".codex/hooks.json"), text)
		if !hasEntry(filepath.Join(dir, ".cursor/hooks.json")) {
			t.Errorf("%s: one file's fault stopped the others", cause)
		}
	}
}

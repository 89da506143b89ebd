package godot

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"boundrun/internal/gdscript"
)

func TestEngineNames(t *testing.T) {
	for _, name := range []string{
		"godot", "godot3-server", "godot4", "godot-mono", "redot", "godot.sh", "Godot_v4.6.2-stable_win64_console.exe",
		"/opt/Godot_v4.6.2-stable_linux.x86_64", `C:\Steam\godot.windows.opt.tools.64.exe`, "Godot_v3.6-stable_x11.64",
		"Godot_v4.5-beta3_mono_linux.arm64", "godot.linuxbsd.editor.x86_64.llvm", "Godot_mono.app", "org.godotengine.Godot",
		"/Applications/Summer.app/Contents/MacOS/Summer", `current\Summer.exe`, "summer-linux-x86_64", "Godot (1).exe",
	} {
		if !IsEngine(name) {
			t.Errorf("%s is an engine", name)
		}
	}
	for _, name := range []string{
		"", "summer", "summer.cmd", "godot-mcp", "godotenv", "godot_tests.sh", "run_godot.sh", "godot.log", "project.godot", ".godot", "/godot/chromium",
	} {
		if IsEngine(name) {
			t.Errorf("%s is no engine", name)
		}
	}
}

func TestEngineBehindPrefixes(t *testing.T) {
	for line, want := range map[string]string{
		"nice -n 5 nice -5 godot a": "godot a", "env -i -u godot A=1 godot4 a": "godot4 a", "xvfb-run -as godot -n 3 godot a": "godot a",
		"timeout -s KILL --foreground 60 godot a": "godot a", "/usr/bin/env -- godot": "godot",
		"flatpak --user run --branch=stable org.godotengine.Godot a": "org.godotengine.Godot a",
		"flatpak run --command=sh org.godotengine.Godot":             "", "flatpak info org.godotengine.Godot": "", "flatpak": "",
		"nice grep godot": "", "sh -c godot": "", "timeout godot": "", "env A=1": "",
	} {
		command, _ := SplitCommand(strings.Fields(line), IsEngine)
		if have := strings.TrimSpace(command.Engine + " " + strings.Join(command.Args, " ")); have != want {
			t.Errorf("%s: have %q, want %q", line, have, want)
		}
	}
	if command, _ := SplitCommand(strings.Fields("env -C a env --chdir=b godot"), IsEngine); command.Chdir != filepath.Join("a", "b") {
		t.Errorf("the folder is %q", command.Chdir)
	}
}

func TestArgumentsAreReadAsTheEngineDoes(t *testing.T) {
	dir := t.TempDir()
	read := func(line string, major int) Args { return ParseArgs(strings.Fields(line), dir, major) }
	if a := read("--path a -s -d --remote-debug x run.gd --log-file l --path b", 4); a.Script != "run.gd" || a.LogFile != filepath.Join(dir, "a", "b", "l") {
		t.Errorf("%+v", a)
	}
	if a := read("--export-release Web --headless out/i.html", 4); a.Preset != "Web" || a.ExportPath != "out/i.html" || a.Interactive() {
		t.Errorf("%+v", a)
	}
	if read("-- --path a -e", 4).DirGiven || read("++ --version", 4).VersionOrHelp || !read("-- --path a", 3).DirGiven {
		t.Error("only Godot 3 reads on after --")
	}
	if !read("-e -q", 4).Interactive() || read("-e -q", 3).RunKind() != ImportRun || read("--log-file project.godot", 4).Editor || !read("-e --quit-after 0", 4).Interactive() {
		t.Error("an editor was misjudged")
	}
	args := strings.Fields("--audio-driver A -l --audio-driver x -- --audio-driver B")
	for _, major := range []int{3, 4} {
		if have := strings.Join(ParseArgs(args, dir, major).WithoutSound(args), " "); have != "--audio-driver Dummy -l --audio-driver x -- --audio-driver B" {
			t.Errorf("muted: %s", have)
		}
	}
}

func TestSettings(t *testing.T) {
	text := "; a=1\r\nconfig_version=5\r\n[input] ; c\r\njump={\r\n\"keys\": [1,\r\n[2]]\r\n}\r\n[application]\r\nconfig/description=\"a \\\" ;\r\n[not]\r\nx=1\"\r\n b = true ; c"
	want := ConfigFile{
		"config_version": "5", "input/jump": "{\n\"keys\": [1,\n[2]]\n}",
		"application/config/description": "\"a \\\" ;\n[not]\nx=1\"", "application/b": "true",
	}
	if have := ParseConfigFile(text); !maps.Equal(have, want) {
		t.Errorf("have %q", have)
	}
}

func TestClassHeaders(t *testing.T) {
	for source, want := range map[string]gdscript.Header{
		"@tool\r\nclass_name A\r\nextends Node # class_name B\r\n": {Name: "A", Base: "Node"},
		"@abstract class_name A extends B\nclass C extends D:\n":   {Name: "A", Base: "B"},
		"extends Node\nclass_name A, \"res://icon.png\"\n":         {Name: "A", Base: "Node"},
		"# class_name A\n": {},
	} {
		if have := gdscript.ReadHeader(source); have != want {
			t.Errorf("%q: have %v, want %v", source, have, want)
		}
	}
}

func FuzzCommandsAndSettings(f *testing.F) {
	f.Add("env -C a timeout -k 1 2 flatpak run org.godotengine.Godot --audio-driver x -s a -- b\n[a]\nb=\"c\\")
	f.Fuzz(func(t *testing.T, text string) {
		ParseConfigFile(text)
		words := strings.Split(text, " ")
		if command, found := SplitCommand(words, IsEngine); found {
			muted := ParseArgs(command.Args, "/", 4).WithoutSound(command.Args)
			if len(command.Prefix)+1+len(muted) != len(words) {
				t.Fatalf("%q became %+v", words, command)
			}
		}
	})
}

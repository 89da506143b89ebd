package play

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"boundrun/internal/godot"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, text string) (playthrough, error) {
	t.Helper()
	return readPlaythrough(write(t, filepath.Join(t.TempDir(), "a.json"), text), "a.json")
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const clean = "{\"steps\": [\n{\"action\": \"click\", \"text\": \"Go\"},\n{\"action\": \"wait\"}], \"seed\": 7}"
	want, err := read(t, clean)
	if err != nil || want.Seed != 7 || !reflect.DeepEqual(want.lines, []int{2, 3}) {
		t.Fatalf("got %+v, %v", want, err)
	}
	for name, text := range map[string]string{
		"Windows's line ends": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"comments":            strings.ReplaceAll(clean, "\n", " // why\n") + " // the end",
		"trailing commas":     strings.NewReplacer("}]", ",},]", "7}", "7,}").Replace(clean),
	} {
		if got, err := read(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMistakesAreRefusedWithTheirLine(t *testing.T) {
	steps := func(second string) string { return "{\"steps\": [{\"action\": \"wait\"},\n" + second + "]}" }
	for text, want := range map[string]string{
		``:                                 "a.json: it is not valid JSON: line 2",
		`[]`:                               "a.json:1: want keys and values",
		`{"steps": []}`:                    "a.json has no steps",
		"{\n\"stepps\": []}":               `a.json:2: unknown key "stepps"; did you mean "steps"?`,
		`{"seed": 1, "seed": 2}`:           `"seed" stands twice`,
		`{"expect": "DONE"}`:               `"expect" must be a list of texts`,
		steps(`"wait"`):                    `a.json:2: step 2: it has no "action"`,
		steps(`{"action": "clik"}`):        `a.json:2: step 2: unknown action "clik"; did you mean "click"?`,
		steps(`{"action": "click"}`):       `click needs "x" and "y", or else "node", or else "text"`,
		steps(`{"action":"click", "x":0}`): `click needs`,
		steps(`{"action": "press", "key": "A", "input": "b"}`): `press needs "input", or else "key"`,
		steps(`{"action": "press", "input": []}`):              `"input" must be text`,
		steps(`{"action": "click", "x": 300, "y": 0}`):         `"x" must be a fraction`,
		steps("{\"action\": \"press\",\n\"hold\": 1}"):         `a.json:3: step 2: unknown key "hold"; did you mean "hold_ms"?`,
		steps(`{"action": "wait", "wait_ms": 1e999}`):          `"wait_ms" must be a number`,
		steps(`{"action": "screenshot", "name": "../a"}`):      `"name" must be a file's name`,
		steps("{\"action\": \"type\", \"text\": \"caf\xe9\"}"): `saved as UTF-8`,
		strings.Repeat("[", largestFile):                       "lists and objects",
		strings.Repeat(" ", largestFile+1):                     "larger than the limit of 1MB",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %s", text, err, want)
		}
	}
}

func TestIsPlaythrough(t *testing.T) {
	for text, want := range map[string]bool{
		`{"steps": [{"action": "click", "text": "Go"},]} // a comment`:                    true,
		`{"steps": [{"action": "click", "text": "Go"}, {"action": "clik"}]}`:              true,
		`{"steps": [{"action": "say"}, {"action": "wait"}, {"action": "walk", "to": 1}]}`: false,
		`{"steps": 3, "action": "click"}`:                                                 false,
		`["action"]`:                                                                      false,
	} {
		if got := IsPlaythrough(write(t, filepath.Join(t.TempDir(), "a.json"), text)); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestWhyUnsafeToExplore(t *testing.T) {
	for files, want := range map[string]string{
		"main.gd":                    "",
		"game.csproj addons/a/A.cs":  "",
		"game.csproj Player.cs":      "it uses C#",
		"addons/steam/a.gdextension": "it loads native code (addons/steam/a.gdextension)",
	} {
		dir := filepath.Dir(write(t, filepath.Join(t.TempDir(), godot.ProjectFile), "config_version=5"))
		for file := range strings.FieldsSeq(files) {
			write(t, filepath.Join(dir, file), "")
		}
		project, err := godot.OpenProject(dir)
		if got := WhyUnsafeToExplore(project); err != nil || got != want {
			t.Errorf("%s: got %q, %v", files, got, err)
		}
	}
}

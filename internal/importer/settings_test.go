package importer

import (
	"strings"
	"testing"
	"time"
)

func TestOnlyTheEditorsSavesAreUndone(t *testing.T) {
	const edited = "; mine\nconfig_version=5\n[mine]\nlives=4\n"
	p := newTestProject(t, godot4)
	stop := GuardSettings(p.open())
	p.write("project.godot", edited)
	stop()
	if have := p.text("project.godot"); have != edited {
		t.Fatalf("an edit has become %q", have)
	}

	stop = GuardSettings(p.open())
	defer stop()
	p.write("project.godot", "config_version=5"+mark+"true\n")
	for deadline := time.Now().Add(time.Minute); p.text("project.godot") != edited; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the save stays while the editor runs")
		}
	}
}

func TestGodot3KeepsOnlyItsListOfClasses(t *testing.T) {
	const classes = "_global_script_classes=[ {\n\"class\": \"A\",\n\"path\": \"res://[a]/a.gd\"\n} ]\n_global_script_class_icons={\n\"A\": \"\"\n}\n"
	for before, want := range map[string]string{
		"config_version=4\n":                   "config_version=4\n" + classes,
		"; mine\nconfig_version=4\n[a]\nb=1":   "; mine\nconfig_version=4\n" + classes + "[a]\nb=1",
		"config_version=4\r\n[a]\r\nb=[1]\r\n": "config_version=4\r\n" + strings.ReplaceAll(classes, "\n", "\r\n") + "[a]\r\nb=[1]\r\n",
		"config_version=4\n_global_script_classes=[  ]\n_global_script_class_icons={\n\n}\n\n[a]\n": "config_version=4\n" + classes + "\n[a]\n",
	} {
		p := newTestProject(t, godot3, "project.godot", before)
		stop := GuardSettings(p.open())
		p.write("project.godot", "config_version=4\n\n"+classes+mark+"true\n\n[other]\nc=2\n")
		stop()
		if have := p.text("project.godot"); have != want {
			t.Errorf("%q has become %q", before, have)
		}
	}
}

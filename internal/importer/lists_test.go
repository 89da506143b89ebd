package importer

import (
	"strings"
	"testing"

	"boundrun/internal/disk"
)

// What is written is held against the real editor in e2e.
func TestAnythingUnusualIsLeftToTheEditor(t *testing.T) {
	for name, files := range map[string][]string{
		"a base by path":       {"b.gd", "class_name B extends \"res://a.gd\"\n"},
		"an inner base":        {"b.gd", "class_name B extends A.Inner\n"},
		"code before the name": {"b.gd", "extends Node\nvar x\nclass_name B\n"},
		"a late annotation":    {"b.gd", "extends Node\n@tool\nclass_name B\n"},
		"an indent":            {"b.gd", " extends Node\nclass_name B\n"},
		"an icon by uid":       {"b.gd", "@icon(\"uid://b\")\nclass_name B\n"},
		"an icon elsewhere":    {"b.gd", "@icon(\"/b.svg\")\nclass_name B\n"},
		"a loader":             {"b.gd", "class_name B extends ResourceFormatLoader\n"},
		"one name twice":       {"b.gd", "class_name A\n"},
		"a circle":             {"a.gd", "class_name A extends B\n", "b.gd", "class_name B extends A\n"},
		"one uid twice":        {"b.gd", "class_name B\n", "b.gd.uid", "uid://b7\n"},
		"an asset too":         {"b.gd", "class_name B\n", "b.png", ""},
		"a damaged list":       {"b.gd", "class_name B\n", ".godot/" + uidList, "garbage"},
		"a damaged count":      {"b.gd", "class_name B\n", ".godot/" + uidList, "\xff\xff\xff\x0f"},
		"another's class":      {".godot/" + classList, "list=[{\n\"class\": &\"C\",\n\"path\": \"res://C.cs\"\n}]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newTestProject(t, godot4, "a.gd", "class_name A\n", "a.gd.uid", "uid://b7\n")
			p.runImport()
			p.write(files...)
			state := p.read()
			state.UpdateLists(t.Context(), false)
			if len(state.Changes) == 0 || len(p.read().Changes) == 0 {
				t.Error("no import is due")
			}
		})
	}
}

func TestAPlainClassNeedsNoEditorWhereTheListsAreKnown(t *testing.T) {
	for version, want := range map[string]string{godot4: "", "4.3.stable": "res://b.gd is new", "4.8.stable": "res://b.gd is new", godot3: "res://b.gd is new"} {
		p := newTestProject(t, version, "a.png", "")
		p.runImport()
		p.write("b.gd", "class_name B\n")
		p.read().UpdateLists(t.Context(), false)
		p.wantDue(want)
	}
}

func TestListsBesideAnEditorThatBoundrunHasNeverImportedFor(t *testing.T) {
	p := newTestProject(t, godot4, "a.png", "")
	p.runEditor()
	uids := p.text(".godot/" + uidList)
	p.write("b.gd", "class_name B\n", "c.gd", "", "c.gd.uid", "uid://c\n")
	state := p.read()
	state.UpdateLists(t.Context(), true)
	if !strings.Contains(p.text(".godot/"+classList), "res://b.gd") || p.text(".godot/"+uidList) != uids || disk.Exists(p.path("b.gd.uid")) {
		t.Error("want the class listed, and the uids left to the editor")
	}
	p.wantChanges(state.Unseen(), "res://c.gd.uid is new")
}

func TestAUIDCountsOnlyWhereTheEngineReadsIt(t *testing.T) {
	for text, want := range map[string]string{
		"uid://b\r\n": "b",
		"; see [docs], once uid://c\n\n[gd_scene format=3\nuid=\"uid://b\"]\n": "b",
		"[gd_scene]\n[ext_resource uid=\"uid://c\"]\n":                         "",
		"<<<<<<< HEAD\nuid://b\n=======\nuid://c\n":                            "",
	} {
		if have := declaredUID(text); have != want {
			t.Errorf("have %q in %q, want %q", have, text, want)
		}
	}
}

// The number is what ResourceUID.text_to_id gives.
func TestUIDNumber(t *testing.T) {
	if have, _ := uidNumber("b4n1kq2x7m3ct"); have != 4450331442921397447 {
		t.Errorf("have %d", have)
	}
}

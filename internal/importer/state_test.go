package importer

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/verdict"
)

const withPlugin = "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/a/plugin.cfg\")\n"

func TestAProjectThatWasNeverImported(t *testing.T) {
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"a.gd", "extends Node\n", "a.tscn", "[gd_scene]\n[ext_resource uid=\"uid://c\"]\n", "save.dat", "", "gone.gd.uid", "uid://b"}, ""},
		{[]string{"a.gd", "# class_name A\nconst T = \"\"\"\nclass_name B\n\"\"\"\n", "hidden/.gdignore", "", "hidden/a.png", ""}, ""},
		{[]string{"A.GD", "\ufeff@tool class_name A extends Node # a comment\r\n"}, "res://A.GD is new"},
		{[]string{"A.PNG", ""}, "res://A.PNG is new"},
		{[]string{"a.tscn", "[gd_scene uid=\"uid://c\"]\n"}, "res://a.tscn is new"},
		{[]string{"a.gdextension", "", "a.spine", ""}, "res://a.gdextension is new; res://a.spine is new"},
		{[]string{"a.ldtk", "", "notes.md", "", "project.godot", withPlugin}, "res://a.ldtk is new; project.godot is new"},
		{[]string{"reports/report_12/css/logo.png", "", "addons/gdUnit4/plugin.cfg", ""}, ""},
		{[]string{"report_1/a.png", ""}, "res://report_1/a.png is new"},
	} {
		t.Run(c.files[0], func(t *testing.T) {
			t.Parallel()
			p := newTestProject(t, godot4, c.files...)
			p.wantDue(c.want)
			if disk.Exists(p.path(".godot")) {
				t.Error("a look at the project has written into it")
			}
		})
	}
}

func TestWhatIsDueAndWhatIsConvertedAgain(t *testing.T) {
	anHourAgo := time.Now().Add(-time.Hour)
	for _, c := range []struct {
		name           string
		change         func(p *testProject)
		due, converted string // the first change, and the assets
	}{
		{"nothing", func(*testProject) {}, "", ""},
		{"a body", func(p *testProject) { p.write("a.gd", "## A remark\nclass_name A\n\nextends  Node\nvar b\n") }, "", ""},
		{"files of no matter", func(p *testProject) { p.write("b.gd", "", "b.tscn", "[gd_scene]\n", "report.json", "", "save.bin", "") }, "", ""},
		{"a checkout of the same", func(p *testProject) { p.write("art/a.png", "one", p.resultOf("art/a.png"), "from one") }, "", ""},
		{"a base", func(p *testProject) { p.write("a.gd", "class_name A\nextends Timer\n") }, "res://a.gd has changed", ""},
		{"the base of a base", func(p *testProject) { p.write("plain.gd", "extends Timer\n") }, "res://heir.gd has changed", ""},
		{"a conflict above a class", func(p *testProject) { p.write("a.gd", "<<<<<<< HEAD\nclass_name A\nextends Node\n") }, "res://a.gd has changed", ""},
		{"a deleted class", func(p *testProject) { p.remove("a.gd") }, "res://a.gd is gone", ""},
		{"a script that has left its uid behind", func(p *testProject) { p.move("plain.gd", "b.gd") }, "res://heir.gd has changed", ""},
		{"an older asset", func(p *testProject) {
			p.write("art/a.png", "two")
			p.must(os.Chtimes(p.path("art/a.png"), anHourAgo, anHourAgo))
		}, "res://art/a.png has changed", "art/a.png"},
		{"import settings", func(p *testProject) { p.write("art/a.png.import", "[params]\nmode=1\n") }, "res://art/a.png.import has changed", "art/a.png"},
		{"a deleted sidecar", func(p *testProject) { p.remove("art/a.png.import") }, "res://art/a.png.import is gone", "art/a.png"},
		{"a deleted result", func(p *testProject) { p.remove(p.resultOf("art/a.png")) }, ".res is gone", "art/a.png"},
		{"a damaged result", func(p *testProject) { p.write(p.resultOf("art/a.png"), "from ???") }, ".res has changed", "art/a.png"},
		{"a damaged checksum", func(p *testProject) { p.write(p.checksumOf("art/a.png"), `source_md5="1`) }, ".md5 has changed", "art/a.png"},
		{"a model's materials", func(p *testProject) { p.remove("art/b.mtl") }, "res://art/b.mtl is gone", "art/b.obj"},
		{"a script that imports", func(p *testProject) { p.write("post.gd", "extends EditorScenePostImport\n") }, "res://post.gd is new", "art/b.obj"},
		{"a plugin", func(p *testProject) { p.write("project.godot", withPlugin) }, "project.godot has changed", "art/b.obj"},
		{"a later engine", func(p *testProject) { p.version.Text += ".1" }, "the engine has changed", "art/b.obj"},
		{"an earlier engine", func(p *testProject) { p.version.Minor, p.version.Text = 5, "x.5.stable" }, "the engine has changed", "art/a.png art/b.obj"},
		{"a damaged record", func(p *testProject) { p.write(p.read().recordPath(), "\x00{\xff") }, "res://art/a.png is new", "art/b.obj"},
	} {
		for _, version := range []string{godot3, godot4} {
			t.Run(c.name+"/"+version, func(t *testing.T) {
				t.Parallel()
				p := newTestProject(t, version, "a.gd", "class_name A\nextends Node\n", "plain.gd", "extends Control\n", "plain.gd.uid", "uid://d3\n",
					"heir.gd", "class_name Heir extends \"res://plain.gd\"\n", "art/a.png", "one", "art/b.obj", "", "art/b.mtl", "")
				p.runImport()
				c.change(p)
				if changes := p.read().Changes; (len(changes) > 0) != (c.due != "") || (c.due != "" && !strings.HasSuffix(changes[0].String(), c.due)) {
					t.Fatalf("have %q, want %q first", changes, c.due)
				}
				if converted := p.runImport(); converted != c.converted {
					t.Errorf("converted %q, want %q", converted, c.converted)
				}
				p.wantDue("")
			})
		}
	}
}

func TestWhatAnAssetIsMadeWithCountsWhereverItLies(t *testing.T) {
	resource := func(uid, body string) string {
		return "RSRC" + strings.Repeat("\x00", 20) + "\x05\x00\x00\x00Mesh\x00" + strings.Repeat("\x00", 12) + uid + body
	}
	const both = "models/a.gltf models/b.glb"
	for _, c := range []struct{ file, text, due, converted string }{
		{"buffers/a b.bin", "two", "buffers/a b.bin", "models/a.gltf"},
		{"pages/font.png", "two", "pages/font.png", "font.fnt pages/font.png"},
		{"tools/post.gd", "@tool\nextends PostBase\nfunc _post_import(scene):\n\tpass\n", "tools/post.gd", both},
		{"tools/by_path.gd", "@tool\nvar b\n", "tools/by_path.gd", both},
		{"tools/by_path.gd", "@tool\nvar a: ByName\n", "", ""},
		{"by_name.gd", "@tool\nclass_name ByName\n", "by_name.gd", both},
		{"by_uid.gd", "@tool\nvar b\n", "by_uid.gd", both},
		{"addons/a/compiler.gd", "class_name Compiler\nvar b\n", "addons/a/compiler.gd", both},
		{"enemy.gd", "class_name Enemy\nvar b\n", "", ""},
		{"kin/base.gd", "extends Timer\n", "kin/heir.gd", ""},
		{"kin/outer.gd", "class Inner extends Timer:\n\tpass\n", "kin/inner.gd", ""},
		{"mesh.res", resource("87654321", "one"), "mesh.res", ""},
		{"mesh.res", resource("12345678", "two"), "", ""},
		{"packed.res", "RSCC two", "packed.res", ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			p := newTestProject(t, godot4, "models/a.gltf", `"uri":"../buffers/a%20b.bin"`, "models/b.glb", "", "buffers/a b.bin", "one",
				"font.fnt", "", "pages/font.png", "one", "mesh.res", resource("12345678", "one"), "packed.res", "RSCC one",
				"tools/post.gd", "@tool\nextends PostBase\nfunc _post_import(scene: Enemy):\n\tload(\"by_path.gd\")\n",
				"tools/by_path.gd", "@tool\nvar a: ByName\n", "by_name.gd", "@tool\nclass_name ByName\nconst A = preload(\"uid://c\")\n",
				"addons/a/compiler.gd", "class_name Compiler\n", "by_uid.gd", "@tool\nvar a: Compiler\n", "by_uid.gd.uid", "uid://c\n", "enemy.gd", "class_name Enemy\n",
				"kin/heir.gd", "class_name Heir extends \"base.gd\"\n", "kin/base.gd", "extends Node\n",
				"kin/inner.gd", "class_name Inner extends \"outer.gd\".Inner\n", "kin/outer.gd", "class Inner extends Node:\n\tpass\n")
			p.runImport()
			if p.write(c.file, c.text); c.due != "" {
				c.due = "res://" + c.due + " has changed"
			}
			p.wantDue(c.due)
			if converted := p.runImport(); converted != c.converted {
				t.Errorf("converted %q, want %q", converted, c.converted)
			}
			p.wantDue("")
		})
	}
}

func TestADeletedAssetTakesItsResultsWithIt(t *testing.T) {
	p := newTestProject(t, godot4, "a-b.png", "one", "kept.png", "two")
	p.runEditor()
	p.remove("a-b.png")
	p.read().mend()
	if disk.Exists(p.path(p.resultOf("a-b.png"))) || !disk.Exists(p.path(p.resultOf("kept.png"))) || !disk.Exists(p.path("a-b.png.import")) {
		t.Error("want only the deleted asset's result gone")
	}
}

func TestWhatChangesDuringAnImportIsStillDue(t *testing.T) {
	p := newTestProject(t, godot4, "a.png", "one", "gone.gd", "class_name Gone\n", "plain.gd", "")
	before := p.read()
	p.write("extracted.png", "by the import", "plain.gd.uid", "uid://b")
	p.runEditor()
	time.Sleep(25 * time.Millisecond)
	p.write("a.png", "two", "late.gd", "class_name Late\n")
	p.remove("gone.gd")
	p.must(p.read().record(before, Outcome{}))
	p.wantDue("res://a.png has changed; res://gone.gd is gone; res://late.gd is new")
}

func TestAFailedAssetIsTriedInEveryImport(t *testing.T) {
	p := newTestProject(t, godot4, "a.png", "corrupt", "b.png", "fine", "c.obj", "", "addons/a/plugin.gd", "")
	before := p.read()
	p.runEditor()
	after := p.read()
	suspects := after.suspects(before, []verdict.Error{{Message: "something"}})
	ofAScript := after.suspects(before, []verdict.Error{{Message: "Parse Error: x", File: "res://a.gd"}})
	if !slices.Equal(suspects, []string{"a.png", "c.obj"}) || len(ofAScript) > 0 || len(after.FailedAssets()) != 1 {
		t.Fatalf("suspects are %q and %q, and %v have failed", suspects, ofAScript, after.FailedAssets())
	}
	p.must(after.record(before, Outcome{Failed: true, Suspects: suspects}))
	p.wantDue("")
	p.write("addons/a/plugin.gd", "# mended")
	p.wantDue("a script of a plugin or importer has changed")
	p.read().mend()
	if text := p.text("a.png.import"); strings.Contains(text, "valid") || !strings.Contains(text, "mode=0") {
		t.Errorf("want the mark gone and the settings kept; have\n%s", text)
	}
	if converted := p.runEditor(); !slices.Equal(converted, suspects) {
		t.Errorf("converted %q", converted)
	}
}

func TestOnlyWhatNoEditorHasSeenIsUnseen(t *testing.T) {
	p := newTestProject(t, godot4, "a.png", "one", "b.png", "one", "art/c.png", "one")
	p.runImport()
	p.write("a.png", "two")
	p.runEditor()
	time.Sleep(25 * time.Millisecond)
	p.write("b.png", "two")
	p.remove("art/c.png")
	p.wantChanges(p.read().Unseen(), "res://art/c.png is gone; res://b.png has changed")
}

func TestOnlyFilesWithOtherContentCountAsChanged(t *testing.T) {
	p := newTestProject(t, godot4, "same.gd", "one", "other.gd", "one", "gone.gd", "")
	originals := p.read().readOriginals()
	p.write("same.gd", "one", "other.gd", "two", "new.gd", "", "project.godot", "")
	p.remove("gone.gd")
	if changed := originals.changed(p.read()); !slices.Equal(changed, []string{"gone.gd", "other.gd"}) {
		t.Errorf("have %q", changed)
	}
}

func TestFoldersThatCannotBeReadOrWritten(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("modes bind neither root nor Windows")
	}
	p := newTestProject(t, godot4, "a.gd", "class_name A\n", "lost+found/b.gd", "class_name B\n")
	p.must(os.Chmod(p.path("lost+found"), 0))
	t.Cleanup(func() { p.must(errors.Join(os.Chmod(p.dir, 0o700), os.Chmod(p.path("lost+found"), 0o700))) })
	p.wantDue("res://a.gd is new")
	if state := p.read(); !slices.Equal(state.unreadable, []string{"lost+found"}) || !state.Writable() {
		t.Errorf("unreadable are %q, and writable is %t", state.unreadable, state.Writable())
	}
	p.must(os.Chmod(p.dir, 0o500))
	if p.read().Writable() {
		t.Error("a read-only project counts as writable")
	}
}

func TestLinksAreFollowedButNotInACircle(t *testing.T) {
	p := newTestProject(t, godot4, "inner/a.txt", "")
	outside := newTestProject(t, godot4, "addon/b.gd", "class_name B\n")
	if err := os.Symlink(outside.path("addon"), p.path("linked")); err != nil || !disk.IsDir(p.path("linked")) {
		t.Skip("links cannot be made here:", err)
	}
	p.must(os.Symlink(p.dir, p.path("inner/up")))
	p.must(os.Symlink(p.path("nowhere"), p.path("broken.png")))
	p.wantDue("res://linked/b.gd is new")
}

func TestEveryFileOfALargeFolderIsSeen(t *testing.T) {
	const assets = 2100
	p := newTestProject(t, godot4)
	for i := range assets {
		p.write(fmt.Sprintf("%d.png", i), "")
	}
	if have := len(p.read().Changes); have != assets {
		t.Errorf("have %d changes", have)
	}
}

package check

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"boundrun/internal/gdscript"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// findingsIn checks scenes that have no files, and so no lines, and scripts, against an engine that has only Node.
func findingsIn(scenes map[string]sceneOutline, scripts map[string]string) []*finding {
	p := &project{version: godot.Version{Major: 4, Minor: 4}, files: sortedKeys(scenes), scriptText: map[string]*gdscript.Script{}, folders: map[string]set{}}
	for file, source := range scripts {
		p.scriptText[file] = gdscript.Read(source)
	}
	in := &inspection{project: p, checked: setOf(p.files, sortedKeys(scripts)), answer: answer{
		Scenes: scenes, Types: map[string]string{"Node": "Node"}, Classes: map[string]classOutline{"Node": {}},
	}}
	in.checkNames()
	return in.findings
}

func TestParentOutsideTheScene(t *testing.T) {
	for _, parent := range []string{"./..", "./../Hud/Box", "/root/Hud", "./Root", "./_Hud"} {
		nodes := []nodeOutline{{Name: "Root", Type: "Node"}, {Name: "A", Type: "Node", Parent: parent}}
		if have := findingsIn(map[string]sceneOutline{"res://a.tscn": {Nodes: nodes}}, nil); len(have) != 1 || have[0].severity != certain {
			t.Errorf("%s gives %v", parent, have)
		}
	}
}

// Each scene instances the one before it twice, so the last has 2^100 nodes.
func TestInstancesAreNotExpanded(t *testing.T) {
	scenes := map[string]sceneOutline{"res://0": {Nodes: []nodeOutline{{Name: "Root", Type: "Node"}}}}
	for i := range 100 {
		inner := fmt.Sprint("res://", i)
		scenes[fmt.Sprint("res://", i+1)] = sceneOutline{Nodes: []nodeOutline{
			{Name: "Root", Type: "Node"}, {Name: "A", Parent: ".", Instance: inner}, {Name: "B", Parent: ".", Instance: inner},
		}}
	}
	last := scenes["res://100"]
	last.Nodes = append(last.Nodes, nodeOutline{Name: "Fine", Type: "Node", Parent: "./A/B/A"}, nodeOutline{Name: "Lost", Type: "Node", Parent: "./A/C"})
	scenes["res://100"] = last
	if have := findingsIn(scenes, nil); len(have) != 1 || have[0].message != `the parent "A/C" of the node "Lost" does not exist` {
		t.Errorf("have %v", have)
	}
}

func TestNonsenseIsBlamedOnItsFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	name := func() string { return pick("A", "B", "A", "B", "", ".", "..", "%A", "A/B") }
	path := func() string { return pick(".", "./"+name(), name()+"/"+name()) }
	word := func() string {
		return pick("a", "b", "A", ".", ".", "(", ")", " = ", " + ", ",", "\nvar a", "\nconst b", "\nfunc a", "\n\t", "\nclass A extends A", "\nextends 'b.gd'",
			"$A", "%A", `"A"`, `"res://a.tscn"`, "self", "connect", "bind", "unbind", "get_node", "play", "load", "preload", "Callable", "new", "call", "emit")
	}
	for range 1000 {
		scenes, scripts := map[string]sceneOutline{}, map[string]string{}
		for _, file := range []string{"res://a", "res://b"} {
			var outline sceneOutline
			for range 8 {
				outline.Nodes = append(outline.Nodes, nodeOutline{
					Name: name(), Parent: path(), Type: pick("Node", "", "Nope"), Instance: pick("", "", "res://a", "res://b"),
					Unique: random.IntN(2) == 0, Script: new(pick("", "res://a.gd", "res://b.gd")),
				})
				outline.Connections = append(outline.Connections, connectionOutline{From: path(), To: path(), Method: "a"})
			}
			scenes[file] = outline
			for range 60 {
				scripts[file+".gd"] += word() + " "
			}
		}
		for _, f := range findingsIn(scenes, scripts) {
			if _, isScene := scenes[f.file]; !isScene && scripts[f.file] == "" {
				t.Fatalf("%+v is in no file", f)
			}
		}
	}
}

func TestLetterCaseCountsOnEverySystem(t *testing.T) {
	p := &project{Project: godot.Project{Dir: t.TempDir()}, folders: map[string]set{}}
	if err := os.MkdirAll(filepath.Join(p.Dir, "Art", "hero.png"), 0o700); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]bool{"res://Art/hero.png": true, "res://art/hero.png": false, "res://Art/Hero.png": false} {
		if p.exists(file) != want {
			t.Errorf("%s exists: %v", file, !want)
		}
	}
}

func TestIDsInSettings(t *testing.T) {
	const settings = "; a=\"uid://no\"\nabout=\"see\nuid://no; or not\"\nBank=\"*uid://a\" ; \"uid://no\"\n" +
		"list=PackedStringArray(\"a;b\", \"uid://b\",\n\"uid://c\")\nmap={\n\"uid://d\": \"uid://e\"\n}"
	p := &project{Project: godot.Project{Dir: t.TempDir()}}
	if err := os.WriteFile(filepath.Join(p.Dir, godot.ProjectFile), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	const want = "map[uid://a:4 uid://b:5 uid://c:6 uid://e:8]"
	if have := fmt.Sprint(p.needsOfSettings()); have != want {
		t.Errorf("have %s", have)
	}
}

func TestErrorsBesideAnUnknownClass(t *testing.T) {
	for message, wantKept := range map[string]bool{
		`Parse Error: Could not find type "Native" in the current scope.`: false,
		`Parse Error: Value of type "Variant" cannot be assigned.`:        false,
		`Parse Error: Preload file "res://gone.tres" does not exist.`:     true,
		`Parse Error: Function "misspelt()" not found in base self.`:      true,
	} {
		facts := verdict.Facts{CheckErrors: []verdict.Error{
			{File: "res://a.gd", Message: `Parse Error: Identifier "Native" not declared in the current scope.`},
			{File: "res://a.gd", Message: message},
		}}
		excuseUnknownClasses(&facts)
		if (len(facts.CheckErrors) == 1) != wantKept || len(facts.CheckErrors)+len(facts.CheckIgnored) != 2 {
			t.Errorf("beside %q, it keeps %v and excuses %v", message, facts.CheckErrors, facts.CheckIgnored)
		}
	}
}

package check

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"boundrun/internal/godot"
)

//go:embed helper
var helperFiles embed.FS

// task is what the helper script is asked to do, in this order.
type task struct {
	Textures   map[string]string   `json:"textures"` // the class of each that needs a stand-in
	Shaders    []string            `json:"shaders"`
	Files      []string            `json:"files"`
	CSharp     []string            `json:"csharp"`      // scripts that need a stand-in
	WithCSharp []string            `json:"with_csharp"` // more files, which need those
	BuiltIn    map[string][]string `json:"built_in"`
	Context    []string            `json:"context"` // scenes to describe, whose errors do not count
	Describes  bool                `json:"describes"`
	Classes    bool                `json:"classes"` // describe the engine's too
	IDs        []string            `json:"ids"`     // uids whose files are wanted
	Warnings   bool                `json:"warnings"`
}

// answer is what the helper script has learnt from the engine.
type answer struct {
	Unloadable       []string                `json:"unloadable"`
	Broken           []string                `json:"broken"` // scripts that load, but do not compile
	CompilesShaders  bool                    `json:"compiles_shaders"`
	Scenes           map[string]sceneOutline `json:"scenes"`
	Types            map[string]string       `json:"types"` // the class that the engine creates for each type of node, if any
	Classes          map[string]classOutline `json:"classes"`
	Actions          []string                `json:"actions"`
	IDs              map[string]string       `json:"ids"`
	LoadedExtensions []string                `json:"loaded_extensions"`
}

func newHelper(name string, major int, task any) *godot.Helper {
	files, _ := fs.Sub(helperFiles, "helper") // the name is valid
	return &godot.Helper{Files: files, Script: fmt.Sprintf("boundrun_%s%d.gd", name, cmp.Or(major, 4)), Task: task, OnlyLoads: true}
}

// newTask has no nil in it, since GDScript cannot go through a null.
func (p *project) newTask() task {
	t := task{
		Textures: map[string]string{}, Shaders: []string{}, Files: []string{}, CSharp: []string{}, WithCSharp: []string{}, Context: []string{},
		BuiltIn: p.builtIn, IDs: append([]string{}, sortedKeys(p.ids)...), Describes: !p.inPack(), Warnings: p.export == nil,
	}
	files, shaders := p.loadOrder(), p.shaders
	if p.inPack() {
		files, shaders = p.filesToLoadFromPack(files), nil
		t.Textures = p.texturesByPlatform()
	}
	for _, file := range sortedKeys(p.withNeeds(slices.Concat(files, shaders))) {
		if kindOf(file) == shaderFile && p.isPresent(file) {
			t.Shaders = append(t.Shaders, file)
		} else if extension(file) == ".cs" && p.isPresent(file) {
			t.CSharp = append(t.CSharp, file)
		}
	}
	withCSharp := p.withUsers(t.CSharp)
	for _, file := range files {
		if withCSharp[file] {
			t.WithCSharp = append(t.WithCSharp, file)
		} else {
			t.Files = append(t.Files, file)
		}
	}
	// A script's nodes are in its scenes, and a scene's methods may come from one that inherits it.
	loaded := setOf(files)
	for _, file := range sortedKeys(p.withUsers(files)) {
		if !loaded[file] && extension(file) == ".tscn" {
			t.Context = append(t.Context, file)
		}
	}
	return t
}

// loadOrder begins where the game does. A script that preloads a scene, whose script in turn names the first one's class,
// loads only if it comes before both. So such scripts are next, also those that the chosen ones only name.
func (p *project) loadOrder() []string {
	chosen := setOf(p.scripts, p.resources)
	named := set{}
	for _, script := range p.scripts {
		for _, e := range p.scriptText[script].Exprs {
			named[e.Text] = true
		}
	}
	order := slices.DeleteFunc(p.startFiles(), func(file string) bool { return !chosen[file] })
	for _, file := range p.files {
		script := p.scriptText[file]
		isNamed := script != nil && script.Classes[0].Name != "" && named[script.Classes[0].Name] && !p.leavesOut(file)
		isScene := func(needed string) bool { return kindOf(needed) == resourceFile }
		if script != nil && (chosen[file] || isNamed) && slices.ContainsFunc(sortedKeys(p.needsOf(file)), isScene) {
			order = append(order, file)
		}
	}
	listed := set{}
	return slices.DeleteFunc(slices.Concat(order, p.scripts, p.resources), func(file string) bool {
		wasListed := listed[file]
		listed[file] = true
		return wasListed
	})
}

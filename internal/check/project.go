package check

import (
	"cmp"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"boundrun/internal/check/scenefile"
	"boundrun/internal/disk"
	"boundrun/internal/gdscript"
	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/run"
)

const projectFile = "res://" + godot.ProjectFile

// maxSourceBytes is how much of a file is read. A scene may hold meshes; what lies beyond is loaded, but has no line.
const maxSourceBytes = 256 << 20

type set map[string]bool

func setOf(lists ...[]string) set {
	s := set{}
	for _, item := range slices.Concat(lists...) {
		s[item] = true
	}
	return s
}

func sortedKeys[M ~map[string]V, V any](m M) []string {
	return slices.Sorted(maps.Keys(m))
}

// choice says what to look at.
type choice struct {
	named       []string // paths in the project; none is all of it
	areExcerpts bool     // the scripts were taken out of their game, whose names they may well use
	export      *Package // that has just been written, or nil
}

// project is the files of a project by their res:// paths, as their text shows them. A part of a scene has the path "scene::id".
// All are read, since those that are not checked may supply the names that the others use.
type project struct {
	godot.Project
	choice
	selection
	version godot.Version
	rules   judge.Rules

	files      []string
	scriptText map[string]*gdscript.Script
	sceneText  map[string]*scenefile.File
	builtIn    map[string][]string // the scripts and shaders within each scene
	ids        set                 // all the uids that are written
	pathsByID  map[string]string
	folders    map[string]set // the names in each that has been listed
	parameters map[string]set // of each shader that has been read
}

func readProject(job *run.Job, files choice) (*project, error) {
	listing, err := job.Project().List()
	if err != nil {
		return nil, err
	}
	p := &project{
		Project: job.Project(), choice: files, version: job.Engine().Version, rules: job.Options().Rules,
		scriptText: map[string]*gdscript.Script{}, sceneText: map[string]*scenefile.File{}, builtIn: map[string][]string{},
		ids: set{}, pathsByID: map[string]string{}, folders: map[string]set{}, parameters: map[string]set{},
	}
	p.selection = selectFiles(p.Project, listing, p.version.Major, files.named, job.Options().Exclude)
	p.textWithIDs(projectFile)
	for _, name := range listing.Files {
		file := "res://" + name
		p.files = append(p.files, file)
		switch extension(file) {
		case ".gd":
			p.scriptText[file] = gdscript.Read(p.textWithIDs(file))
		case ".tscn", ".tres":
			p.readScene(file)
		}
	}
	p.chooseUsersOfIncludes()
	return p, nil
}

// textWithIDs notes the uids in a file, whose paths only the engine knows.
func (p *project) textWithIDs(file string) string {
	text := p.text(file)
	for _, id := range idPattern().FindAllString(text, -1) {
		p.ids[strings.Clone(id)] = true
	}
	return text
}

func (p *project) readScene(file string) {
	scene := scenefile.Read(p.textWithIDs(file))
	p.sceneText[file] = scene
	if scene.ID != "" {
		p.pathsByID[scene.ID] = file
	}
	for _, resource := range scene.Resources {
		id, class := resource.Fields["id"], resource.Fields["type"]
		if id != "" && slices.Contains([]string{"GDScript", "Shader", "VisualShader"}, class) {
			p.builtIn[file] = append(p.builtIn[file], file+"::"+id)
		}
		if id != "" && class == "GDScript" {
			p.scriptText[file+"::"+id] = gdscript.Read(resource.Code())
		}
	}
}

// text is empty for a file that cannot be read, of which the engine complains.
func (p *project) text(resource string) string {
	if owner, id, isPart := strings.Cut(resource, "::"); isPart {
		return scenefile.WithID(p.scene(owner).Resources, id).Code()
	}
	return string(disk.ReadStart(godot.FilePath(resource, p.Dir), maxSourceBytes))
}

// scene is empty for a binary file.
func (p *project) scene(file string) *scenefile.File {
	return cmp.Or(p.sceneText[file], &scenefile.File{})
}

// exists goes by the names that each folder lists, since letter case counts in an export, whatever this system makes of it.
func (p *project) exists(resource string) bool {
	name, inProject := strings.CutPrefix(ownerOf(resource), "res://")
	if !inProject {
		return !isID(resource)
	}
	folder := p.Dir
	for part := range strings.SplitSeq(name, "/") {
		if p.folders[folder] == nil {
			p.folders[folder] = set{".": true, "..": true}
			entries, _ := os.ReadDir(folder) // one that cannot be read holds nothing for the engine either
			for _, entry := range entries {
				p.folders[folder][strings.TrimSuffix(entry.Name(), ".remap")] = true
			}
		}
		if !p.folders[folder][part] {
			return false
		}
		folder += "/" + part
	}
	return true
}

// resolve gives the res:// path of a uid, or of a path that may be relative to the file that it is written in.
func (p *project) resolve(written, in string) string {
	if inProject, found := strings.CutPrefix(written, "res://"); found {
		return "res://" + path.Join(".", inProject)
	}
	if strings.Contains(written, "://") || path.IsAbs(written) {
		return cmp.Or(p.pathsByID[written], written)
	}
	return "res://" + path.Join(path.Dir(strings.TrimPrefix(ownerOf(in), "res://")), written)
}

// pathOf gives the file that a scene's dependency leads to. Its path counts only if its uid is unknown.
func (p *project) pathOf(dependency *scenefile.Entry, scene string) string {
	return cmp.Or(p.pathsByID[dependency.Fields["uid"]], p.resolve(dependency.Fields["path"], scene))
}

// needs is the files that the engine loads along with another, and a line of that which names each.
type needs map[string]int

func (p *project) needsOf(file string) needs {
	all := needs{}
	for _, dependency := range p.scene(file).Dependencies {
		all[p.pathOf(dependency, file)] = dependency.Line
	}
	for _, e := range cmp.Or(p.scriptText[file], &gdscript.Script{}).Exprs {
		if e.Kind == gdscript.Text && e.User.IsName("preload") {
			all[p.resolve(e.Text, file)] = e.Line
		}
	}
	return all
}

// withNeeds gives files and all that they need, at first hand or not.
func (p *project) withNeeds(files []string) set {
	return reach(files, func(file string) []string { return sortedKeys(p.needsOf(file)) })
}

// withUsers gives files and the scenes that need one of them, at first hand or not.
func (p *project) withUsers(files []string) set {
	users := map[string][]string{}
	for scene := range p.sceneText {
		for needed := range p.needsOf(scene) {
			users[needed] = append(users[needed], scene)
		}
	}
	return reach(files, func(file string) []string { return users[file] })
}

func reach(starts []string, next func(string) []string) set {
	reached := set{}
	for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
		if !reached[pending[0]] {
			reached[pending[0]] = true
			pending = append(pending, next(pending[0])...)
		}
	}
	return reached
}

// startFiles lists the main scene and the autoloads.
func (p *project) startFiles() []string {
	files := p.StartFiles()
	for i, file := range files {
		files[i] = p.resolve(file, projectFile)
	}
	return files
}

// place is a line of a file or of a part.
type place struct {
	file string
	line int
}

// inFile gives the place that a person would open, for a line of code that may be built into a scene.
func (p *project) inFile(at place) place {
	owner, id, isPart := strings.Cut(at.file, "::")
	if !isPart {
		return at
	}
	return place{owner, scenefile.WithID(p.scene(owner).Resources, id).LineOfCode(at.line)}
}

func ownerOf(resource string) string {
	owner, _, _ := strings.Cut(resource, "::")
	return owner
}

var idPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`uid://[^\s:/%{"'\\]+`) })

func isID(text string) bool {
	return text != "" && idPattern().FindString(text) == text
}

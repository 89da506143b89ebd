package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

type fileKind int

const (
	otherFile fileKind = iota
	scriptFile
	resourceFile // a scene too
	shaderFile
	shaderIncludeFile
	computeShaderFile
	foreignScriptFile // C# or VisualScript
)

var kindsByExtension = map[string]fileKind{
	".gd": scriptFile, ".cs": foreignScriptFile, ".vs": foreignScriptFile,
	".gdshader": shaderFile, ".shader": shaderFile, ".gdshaderinc": shaderIncludeFile, ".glsl": computeShaderFile,
	".tscn": resourceFile, ".scn": resourceFile, ".tres": resourceFile, ".res": resourceFile,
	".material": resourceFile, ".mesh": resourceFile, ".meshlib": resourceFile, ".theme": resourceFile,
}

func kindOf(file string) fileKind {
	return kindsByExtension[extension(file)]
}

// extension is in lower case, since the engine takes it in any.
func extension(file string) string {
	return strings.ToLower(path.Ext(file))
}

// selection is what a check looks at, as res:// paths, and what it leaves out.
type selection struct {
	scripts, resources, shaders []string
	includes                    []string // which compile only as part of a shader
	foreignScripts              []string
	skipped                     []verdict.Skip
	unchecked                   map[string]int // how many of each sort were skipped that a reader might take for checked

	named, exclude []string
	templates      string
}

func selectFiles(project godot.Project, listing godot.Listing, major int, named, exclude []string) selection {
	s := selection{named: named, exclude: exclude, templates: templatesDir(project), unchecked: map[string]int{}}
	if len(named) == 0 {
		s.named = []string{"."}
	}
	for _, dir := range listing.Ignored {
		if s.touches(dir.Path) {
			s.skip(dir.Path, "the engine skips a folder that holds "+dir.Marker)
		}
	}
	for _, dir := range listing.Unreadable {
		if s.touches(dir) && !s.leavesOut(dir) {
			s.skipAloud(dir, "unreadable folder", "this user may not read the folder")
		}
	}
	for _, file := range listing.Files {
		isOldShader := extension(file) == ".shader" && major != 3 // Godot 4 does not load it
		if kindOf(file) != otherFile && !isOldShader && s.nameFor(file) != "" {
			s.add(file)
		}
	}
	return s
}

func templatesDir(project godot.Project) string {
	settings := project.Settings
	dir := cmp.Or(settings.Text("editor/script/templates_search_path"), settings.Text("editor/script_templates_search_path"), "script_templates")
	return strings.Trim(strings.TrimPrefix(dir, "res://"), "/")
}

func (s *selection) add(file string) {
	if part, why := s.whyLeftOut(file); why != "" {
		s.skip(part, why)
		return
	}
	resource := "res://" + file
	switch kindOf(file) {
	case scriptFile:
		s.scripts = append(s.scripts, resource)
	case resourceFile:
		s.resources = append(s.resources, resource)
	case shaderFile:
		s.shaders = append(s.shaders, resource)
	case shaderIncludeFile:
		s.includes = append(s.includes, resource)
	case foreignScriptFile:
		s.foreignScripts = append(s.foreignScripts, resource)
		s.skipAloud(file, "C# script", "only GDScript is compiled; for C#, use dotnet build")
	case computeShaderFile:
		s.skipAloud(file, "GLSL shader", "GLSL is compiled only by a renderer")
	case otherFile:
	}
}

// whyLeftOut gives the rule that covers a file, if any, and the folder or file that the rule is about.
// What is named is checked even if a rule covers a folder above it.
func (s *selection) whyLeftOut(file string) (part, why string) {
	name := s.nameFor(file)
	switch excluded := excludedPart(file, s.exclude); {
	case within(file, s.templates):
		return s.templates, "script templates do not compile"
	case within(file, "addons") && !within(name, "addons"):
		return "addons", "addons are checked only when named"
	case excluded != "" && !within(name, excluded):
		return excluded, "it is in the exclude list"
	default:
		return "", ""
	}
}

// leavesOut reports whether a rule covers a file, or the scene that a script is built into.
func (s *selection) leavesOut(resource string) bool {
	file, _, _ := strings.Cut(strings.TrimPrefix(resource, "res://"), "::")
	_, why := s.whyLeftOut(file)
	return why != ""
}

// nameFor gives the most exact of the named paths that holds the file, or empty.
func (s *selection) nameFor(file string) string {
	name := ""
	for _, candidate := range s.named {
		isMoreExact := name == "" || within(candidate, name)
		if within(file, candidate) && isMoreExact {
			name = candidate
		}
	}
	return name
}

// touches reports whether a folder is, holds, or lies in something that was named.
func (s *selection) touches(dir string) bool {
	return slices.ContainsFunc(s.named, func(name string) bool { return within(dir, name) || within(name, dir) })
}

// skip notes a path once. Files come in order, so those of one folder follow each other.
func (s *selection) skip(part, why string) {
	entry := verdict.Skip{Path: "res://" + part, Why: why}
	if len(s.skipped) == 0 || s.skipped[len(s.skipped)-1] != entry {
		s.skipped = append(s.skipped, entry)
	}
}

func (s *selection) skipAloud(part, sort, why string) {
	s.skip(part, why)
	s.unchecked[sort]++
}

func (s *selection) isEmpty() bool {
	return len(s.scripts)+len(s.resources)+len(s.shaders) == 0
}

func within(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// excludedPart gives the highest folder of a file, or the file, that a glob matches.
func excludedPart(file string, globs []string) (excluded string) {
	for part := file; part != "." && part != "/" && len(globs) > 0; part = path.Dir(part) {
		if slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, part) }) {
			excluded = part
		}
	}
	return excluded
}

// matches lets a wildcard without a slash, such as *_draft.gd, match at any depth.
func matches(glob, file string) bool {
	if glob == file || doublestar.MatchUnvalidated(glob, file) {
		return true
	}
	isAnyDepth := strings.Contains(glob, "*") && !strings.Contains(glob, "/")
	return isAnyDepth && doublestar.MatchUnvalidated(glob, path.Base(file))
}

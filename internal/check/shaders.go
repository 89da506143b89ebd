package check

import (
	"slices"
	"strings"

	"boundrun/internal/check/scenefile"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// reportCodeError mends the error of a shader whose preprocessor failed.
// The engine then compiles the text as it is, and stumbles on the first directive.
func (in *inspection) reportCodeError(at place, message string) {
	if strings.Contains(message, "Unknown character #35") {
		message = "the preprocessor fails on this # directive, or on one after it"
		for file := range in.withIncludes(at.file) {
			for _, include := range in.includesOf(file) {
				if !in.isPresent(include.path) {
					in.reportMissing(place{file, include.line}, include.path)
					return
				}
			}
		}
	}
	if in.sceneText[at.file] != nil { // the file's own resource is the shader
		at.file += "::"
	}
	in.report(at, certain, "%s", message)
}

func (p *project) includesOf(shader string) []need {
	var includes []need
	for index, line := range strings.Split(strings.TrimPrefix(p.text(shader), "\uFEFF"), "\n") {
		if rest, isInclude := strings.CutPrefix(strings.TrimSpace(line), "#include"); isInclude {
			includes = append(includes, need{p.resolve(scenefile.FirstString(rest), shader), index + 1})
		}
	}
	return includes
}

// withIncludes gives shaders and all the files that are compiled as part of them.
func (p *project) withIncludes(shaders ...string) set {
	return reach(shaders, func(file string) []string { return pathsOf(p.includesOf(file)) })
}

func (p *project) usedIncludes() set {
	shaders := slices.Concat(p.shaders, p.usersOfIncludes())
	for _, resource := range p.resources {
		shaders = append(shaders, p.builtIn[resource]...)
	}
	return p.withIncludes(shaders...)
}

// usersOfIncludes lists the shaders that include a file that was chosen. Only they can show its errors.
func (p *project) usersOfIncludes() []string {
	return slices.DeleteFunc(slices.Clone(p.files), func(file string) bool {
		if len(p.includes) == 0 || extension(file) != ".gdshader" || p.leavesOut(file) {
			return true
		}
		included := p.withIncludes(file)
		return !slices.ContainsFunc(p.includes, func(include string) bool { return included[include] })
	})
}

func (in *inspection) describeShaders(facts *verdict.Facts) {
	if !in.answer.CompilesShaders {
		facts.AddNotes("not checked: shaders, which Godot compiles without a window only from 4.3")
		for _, shader := range in.task.Shaders {
			facts.Evidence.Skipped = append(facts.Evidence.Skipped, verdict.Skip{Path: shader, Why: "this engine compiles no shader without a window"})
		}
	} else if len(in.task.Shaders) > 0 {
		facts.Detail = phrase.Count(len(in.task.Shaders), "shader")
	}
}

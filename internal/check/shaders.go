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
		for _, file := range sortedKeys(in.withIncludes(at.file)) {
			includes := in.includesOf(file)
			if missing := slices.DeleteFunc(sortedKeys(includes), in.isPresent); len(missing) > 0 {
				in.reportMissing(place{file, includes[missing[0]]}, missing[0])
				return
			}
		}
	}
	if in.sceneText[at.file] != nil { // the file's own resource is the shader
		at.file += "::"
	}
	in.report(at, certain, "%s", message)
}

func (p *project) includesOf(shader string) needs {
	includes := needs{}
	for index, line := range strings.Split(strings.TrimPrefix(p.text(shader), "\uFEFF"), "\n") {
		if rest, isInclude := strings.CutPrefix(strings.TrimSpace(line), "#include"); isInclude {
			includes[p.resolve(scenefile.FirstString(rest), shader)] = index + 1
		}
	}
	return includes
}

// withIncludes gives shaders and all the files that are compiled as part of them.
func (p *project) withIncludes(shaders ...string) set {
	return reach(shaders, func(file string) []string { return sortedKeys(p.includesOf(file)) })
}

// chooseUsersOfIncludes adds the shaders that include a file that was chosen. Only they can show its errors.
func (p *project) chooseUsersOfIncludes() {
	for _, file := range p.files {
		isCandidate := len(p.includes) > 0 && extension(file) == ".gdshader" && !p.leavesOut(file)
		if isCandidate && slices.ContainsFunc(sortedKeys(p.withIncludes(file)), func(part string) bool { return slices.Contains(p.includes, part) }) {
			p.shaders = append(p.shaders, file)
		}
	}
	shaders := slices.Clone(p.shaders)
	for _, resource := range p.resources {
		shaders = append(shaders, p.builtIn[resource]...)
	}
	used := p.withIncludes(shaders...)
	for _, include := range p.includes {
		if !used[include] {
			p.skipAloud(strings.TrimPrefix(include, "res://"), "unused shader include", "an include compiles only within a shader, and none has it")
		}
	}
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

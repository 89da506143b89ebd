package check

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// The titles that the helper gives the sections of its output. The name of a file follows each.
const (
	loadingSection   = "loading"
	compilingSection = "aside: compiling"
	warningsSection  = "aside: warnings"
)

func titleAndFile(section godot.Section) (title, file string) {
	title, file, _ = strings.Cut(section.Title, " |")
	return title, strings.TrimSpace(file)
}

func describeEarlyStop(transcript godot.Transcript) verdict.Error {
	e := verdict.Error{Message: "the engine stopped before the check was complete", Count: 1}
	if sections := transcript.Sections; len(sections) > 0 {
		_, e.File = titleAndFile(sections[len(sections)-1])
	}
	return e
}

// remark is a message at a line, as it comes again when the same code is compiled again.
type remark struct {
	line    int
	message string
}

// origin is when the engine first raised one of the errors that have been judged.
type origin struct {
	file string         // that was being loaded
	why  verdict.Excuse // that holds for every time that it was raised
}

// readTranscript reports what the helper's asides show, and settles the errors that have been judged.
func (in *inspection) readTranscript(transcript godot.Transcript, incomplete set, facts *verdict.Facts) {
	placed := in.readAsides(transcript, facts)
	origins := map[string]origin{}
	for _, section := range transcript.Sections {
		title, file := titleAndFile(section)
		for _, record := range section.Records {
			if strings.HasPrefix(title, "aside") || record.Kind == godot.Warning && in.export == nil {
				continue
			}
			why := in.excuseFor(record, title, file, incomplete)
			if isNameless(record) {
				why = verdict.Restated
				if r := remarkOf(record); !placed[r] && r.message != "" {
					in.report(place{file, 0}, certain, "%s (at line %d of code that is built into a scene or resource)", r.message, r.line)
				}
			}
			first, known := origins[record.Message]
			if !known || why == verdict.Unexcused {
				origins[record.Message] = origin{cmp.Or(first.file, file), why}
			}
		}
	}
	for _, why := range []verdict.Excuse{verdict.Restated, verdict.StandIn} {
		facts.Excuse(why, func(e verdict.Error) bool { return origins[e.Message].why == why })
	}
	for _, command := range facts.Commands {
		in.placeErrors(command.Errors, origins)
	}
}

func (in *inspection) excuseFor(record godot.Record, title, file string, incomplete set) verdict.Excuse {
	isOfCode := record.Kind == godot.ScriptError || strings.Contains(record.Message, "Parse Error")
	switch {
	case incomplete[file] && record.Kind != godot.ScriptError: // the missing file is reported at its line
		return verdict.Restated
	case in.export != nil && (title == "" || !isOfCode):
		// A good export may lack the icon, theme or translations that its settings name, or this machine's libraries.
		return verdict.StandIn
	case !isOfCode && slices.Contains(in.task.WithCSharp, file):
		return verdict.StandIn
	default:
		return verdict.Unexcused
	}
}

// placeErrors gives the engine's errors the places that a person would open.
func (in *inspection) placeErrors(list []verdict.Error, origins map[string]origin) {
	for i, e := range list {
		at := in.inFile(place{e.File, e.Line})
		_, named, _ := strings.Cut(e.Message, "res://")
		switch {
		case e.File != "":
		case named != "" && phrase.ContainsAny(e.Message, " autoload", "not inherit a Node", "not inherit from Node"):
			named, _, _ = strings.Cut(named, "'")
			at = place{projectFile, in.needsOfSettings()["res://"+strings.TrimSuffix(named, ".")]}
		case !phrase.HasAnyPrefix(e.Message, "Failed ", "Method", "Condition "): // those only sum up
			at.file = origins[e.Message].file
			if next := itemAt(list, i+1); next.File == at.file { // where the engine then gave up
				at.line = next.Line
			}
		}
		list[i].File, list[i].Line = at.file, at.line
	}
}

const (
	shaderSummary = "Shader compilation failed"
	noShaderType  = " not supported in Dummy renderer"
)

// isNameless recognises the errors of shaders and built-in scripts, for which the engine may name no file.
func isNameless(record godot.Record) bool {
	isBuiltIn := record.At.File == "built-in" && verdict.IsCompileError(verdict.Error{Message: record.Message})
	return isBuiltIn || record.Kind == godot.ShaderError || phrase.ContainsAny(record.Message, shaderSummary, noShaderType)
}

// remarkOf gives the zero remark for an error that only follows another.
func remarkOf(record godot.Record) remark {
	switch {
	case strings.Contains(record.Message, noShaderType):
		return remark{1, `the shader must begin with a known type, as in "shader_type canvas_item;"`}
	case strings.Contains(record.Message, shaderSummary):
		return remark{}
	default:
		return remark{record.At.Line, record.Message}
	}
}

// readAsides gives the errors of code that it has reported.
func (in *inspection) readAsides(transcript godot.Transcript, facts *verdict.Facts) map[remark]bool {
	placed := map[remark]bool{}
	hindered := set{}
	for _, section := range transcript.Sections {
		title, file := titleAndFile(section)
		for _, record := range section.Records {
			at := place{file, record.At.Line}
			if strings.HasPrefix(record.At.File, "res://") { // such as a file that a shader includes
				at.file = record.At.File
			}
			switch r := remarkOf(record); {
			case record.Kind == godot.ScriptError && godot.IsHelperFile(record.At.File):
				facts.AddError("the check is not complete: "+record.Message, "")
			case title == compilingSection && isNameless(record) && r.message != "":
				placed[r] = true
				in.reportCodeError(place{at.file, r.line}, r.message)
			case title == warningsSection && record.Kind == godot.ScriptError && in.checks(at.file) && !in.readWarning(at, record.Message):
				hindered[at.file] = true
			}
		}
	}
	warns := slices.ContainsFunc(in.findings, func(f *finding) bool { return f.severity == style })
	switch {
	case !in.version.AtLeast(4, 3) && (warns || len(hindered) > 0):
		facts.AddNotes("not checked: the names and warnings that another of GDScript's warnings hides, as it can before Godot 4.3")
	case len(hindered) > 0 || transcript.IsCutShort:
		facts.AddNotes("not checked: some names and warnings in " + cmp.Or(itemAt(sortedKeys(hindered), 0), "the last scripts"))
	}
	return placed
}

// readWarning reports false for an error that kept the engine from listing all of a script's warnings.
func (in *inspection) readWarning(at place, message string) bool {
	text, isWarning := strings.CutSuffix(strings.TrimPrefix(message, "Parse Error: "), " (Warning treated as error.)")
	if !isWarning {
		text, isWarning = strings.CutSuffix(text, " (warning treated as error)")
	}
	const settings = "debug/gdscript/warnings/"
	isWanted := in.Settings.Bool(settings+"enable", true)
	if member, found := parseUnresolved(at, text); found && in.version.Major != 3 {
		in.unresolved = append(in.unresolved, member)
		isWanted = isWanted && in.Settings.Bool(settings+"unsafe_"+member.kind+"_access", false)
	}
	if isWarning && isWanted {
		in.report(at, style, "%s", text)
	}
	return isWarning || strings.Contains(message, "boundrun_stop") // see boundrun_describe4.gd
}

// itemAt gives the zero value where there is no item.
func itemAt[T any](items []T, index int) (item T) {
	if index < len(items) {
		return items[index]
	}
	return item
}

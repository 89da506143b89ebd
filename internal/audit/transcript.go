package audit

import (
	"cmp"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// The helper begins each section of its output with a warning: "title: file", after godot.HelperPrefix. See boundrun_section.gd.
const (
	parseSection     = "only parse errors count from here"
	expectedSection  = "errors are expected from here"
	warningsSection  = "the errors from here are only warnings"
	loadingSection   = "loading"
	compilingSection = "compiling"
)

type section struct {
	title string
	file  string // that is being loaded or compiled, if the engine would not say so
}

// fileOf prefers what the engine names, such as a file that a shader includes.
func (s section) fileOf(record godot.Record) string {
	if strings.HasPrefix(record.At.File, "res://") {
		return record.At.File
	}
	if s.title == loadingSection { // the code may be any that the file holds or needs
		return ""
	}
	return s.file
}

// maxClaimed bounds each list of a transcript.
const maxClaimed = 100_000

// transcript takes from the engine's output the records that mean something only with their section.
type transcript struct {
	afterExport bool
	sections    map[logfile.Stream]section

	codeErrors         remarks // of shaders and built-in scripts
	namelessCodeErrors remarks // the same, with only the file that was being loaded, if any
	warnings           remarks
	obstacles          remarks           // errors that kept the engine from listing all of a script's warnings
	loading            map[string]string // for each error that was not claimed, the file that was being loaded
	lastFile           string            // that a section named
	startupError       string            // the first, if it was claimed
}

// remark is a message and its place, as the engine names it.
type remark struct {
	file    string
	line    int
	message string
}

// remarks lists each remark once, though it comes both through a pipe and in the engine's log.
type remarks struct {
	list []remark
	seen map[remark]bool
}

func (r *remarks) add(next remark) {
	if r.seen == nil {
		r.seen = map[remark]bool{}
	}
	if !r.seen[next] && len(r.list) < maxClaimed {
		r.seen[next] = true
		r.list = append(r.list, next)
	}
}

func newTranscript(afterExport bool) *transcript {
	return &transcript{afterExport: afterExport, sections: map[logfile.Stream]section{}, loading: map[string]string{}}
}

// claims reports whether the record is taken over, so that it must not be judged as it stands.
func (t *transcript) claims(stream logfile.Stream, record godot.Record) bool {
	if marker, found := strings.CutPrefix(record.Message, godot.HelperPrefix); found && record.Kind == godot.Warning {
		title, file, _ := strings.Cut(marker, ":")
		t.lastFile = strings.TrimSpace(file)
		t.sections[stream] = section{title, t.lastFile}
		return true
	}
	switch current := t.sections[stream]; {
	case record.Kind == godot.ScriptError && godot.IsHelperFile(record.At.File): // its answer cannot be trusted
		return false
	case current.title == expectedSection:
		return true
	case current.title == warningsSection:
		t.noteWarning(current, record)
		return true
	case isShaderFailure(record) || isBuiltInFailure(record):
		t.noteCodeError(current, record)
		return true
	case current.title == compilingSection && record.At.Function == "reload": // Godot 3 sums up the error before
		return true
	case current.title == parseSection:
		return record.Kind != godot.ScriptError && !strings.Contains(record.Message, "Parse Error")
	case current.title == "" && t.afterExport:
		// A good export may lack the icon, theme or translations that its settings name, or this machine's libraries.
		if record.Kind != godot.Warning {
			t.startupError = cmp.Or(t.startupError, record.Message)
		}
		return true
	case current.title == loadingSection && t.loading[record.Message] == "" && len(t.loading) < maxClaimed:
		t.loading[record.Message] = current.file
		return false
	default:
		return false
	}
}

// placeLoadErrors gives the errors that name no place the file that was being loaded, and the line where the engine then gave up.
func (t *transcript) placeLoadErrors(list []verdict.Error) {
	for i, e := range list {
		onlySumsUp := phrase.HasAnyPrefix(e.Message, "Failed ", "Method", "Condition ")
		if e.File != "" || onlySumsUp {
			continue
		}
		list[i].File = t.loading[e.Message]
		if next := itemAt(list, i+1); next.File == list[i].File {
			list[i].Line = next.Line
		}
	}
}

const (
	shaderSummary = "Shader compilation failed"
	noShaderType  = " not supported in Dummy renderer"
	builtInName   = "built-in" // for a script within a scene, where Godot 4 mostly says "scene::id"
)

func isShaderFailure(record godot.Record) bool {
	return record.Kind == godot.ShaderError || phrase.ContainsAny(record.Message, shaderSummary, noShaderType)
}

func isBuiltInFailure(record godot.Record) bool {
	isBuiltIn := record.At.File == builtInName || strings.Contains(record.At.File, "::")
	return isBuiltIn && verdict.IsCompileError(verdict.Error{Message: record.Message})
}

func (t *transcript) noteCodeError(current section, record godot.Record) {
	failure := remark{current.fileOf(record), record.At.Line, record.Message}
	if strings.Contains(record.Message, noShaderType) {
		failure.line = 1
		failure.message = `the shader must begin with a known type, as in "shader_type canvas_item;"`
	}
	switch {
	case strings.Contains(record.Message, shaderSummary): // it only follows the error itself
	case failure.file == "":
		failure.file = current.file
		t.namelessCodeErrors.add(failure)
	default:
		t.codeErrors.add(failure)
	}
}

func (t *transcript) noteWarning(current section, record godot.Record) {
	isOurStop := strings.Contains(record.Message, "boundrun_stop") // see boundrun_warnings.gd
	if record.Kind != godot.ScriptError || isOurStop {
		return
	}
	for _, suffix := range []string{" (Warning treated as error.)", " (warning treated as error)"} {
		if message, isWarning := strings.CutSuffix(record.Message, suffix); isWarning {
			t.warnings.add(remark{current.fileOf(record), record.At.Line, strings.TrimPrefix(message, "Parse Error: ")})
			return
		}
	}
	t.obstacles.add(remark{file: current.fileOf(record)})
}

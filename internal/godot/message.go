package godot

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"boundrun/internal/phrase"
)

// HelperPrefix begins all that a helper script prints for boundrun, as a line or as the message of push_warning.
// No pattern of the user's matches such a line, and it is neither a warning nor the run's last output.
const HelperPrefix = "[boundrun helper] "

// Kind is the word that a record begins with.
type Kind string

// The kinds of record.
const (
	Error       Kind = "ERROR"
	ScriptError Kind = "SCRIPT ERROR"
	ShaderError Kind = "SHADER ERROR"
	Warning     Kind = "WARNING"
)

// Frame is a place in a script or in the engine. On Windows the engine often leaves its own Function out.
type Frame struct {
	Function, File string
	Line           int
}

// BareFunction is the function's name without its class, which compilers and Godot 3 put before it.
func (f Frame) BareFunction() string {
	return f.Function[strings.LastIndexAny(f.Function, ".:")+1:]
}

// BaseFile is the file's name without its folders, whichever system wrote them.
func (f Frame) BaseFile() string {
	return f.File[strings.LastIndexAny(f.File, `/\`)+1:]
}

// InUserFile reports whether the frame is in a file of the user's, as opposed to the engine's or a helper's.
func (f Frame) InUserFile() bool {
	if IsHelperFile(f.File) {
		return false
	}
	if phrase.HasAnyPrefix(f.File, "res://", "user://") {
		return true
	}
	extension := path.Ext(f.File)
	isGenerated := phrase.ContainsAny(f.File, "gdscript://", "GodotSharp", ".generated.cs")
	return slices.Contains([]string{".gd", ".gdshader", ".gdshaderinc", ".cs"}, extension) && !isGenerated
}

// Record is one message of the engine's: a header, perhaps more lines, usually a location, from 4.5 a backtrace.
type Record struct {
	Kind      Kind
	Message   string
	At        Frame
	Backtrace []Frame // innermost first
	Located   bool    // a location followed; without one it may be a game's own words
	MidLine   bool    // the header came after other text
	Last      bool    // the output ended right after the header
}

// Pushed reports whether a script wrote the message itself, with push_error or push_warning.
func (r Record) Pushed() bool {
	function := strings.ToLower(strings.ReplaceAll(r.At.Function, "_", ""))
	return phrase.ContainsAny(function, "pusherror", "pushwarning") ||
		slices.Contains([]string{"gdscript_functions.cpp", "variant_utility.cpp"}, r.At.BaseFile())
}

// HasFrame reports whether the location, or any frame of the backtrace, fits.
func (r Record) HasFrame(fits func(Frame) bool) bool {
	return fits(r.At) || slices.ContainsFunc(r.Backtrace, fits)
}

// Origin is the place in the user's files that the record is about, if it tells one.
func (r Record) Origin() (Frame, bool) {
	if place, found := placeInResource(r.Message); found && !r.Pushed() {
		return place, true
	}
	if r.At.InUserFile() {
		return r.At, true
	}
	if i := slices.IndexFunc(r.Backtrace, Frame.InUserFile); i >= 0 {
		return r.Backtrace[i], true
	}
	return Frame{}, false
}

// placeInResource reads the two forms in which the loader of scenes and resources names a line:
// "res://file:line - message" and "message [Resource file res://file:line]".
func placeInResource(message string) (Frame, bool) {
	if place, _, found := strings.Cut(message, " - "); found && strings.HasPrefix(place, "res://") {
		return parsePlace(place)
	}
	_, place, _ := strings.Cut(message, "[Resource file ")
	return parsePlace(strings.TrimSuffix(place, "]"))
}

// FromDebugger gives the meaning of a bare `ERROR: 'text'` on stdout. Up to 4.4 that is how the debugger
// of -d prints both a C# exception and a GDScript warning.
func (r Record) FromDebugger() (meaning Record, found bool) {
	text, quoted := strings.CutPrefix(r.Message, "'")
	if !quoted || r.Located || r.MidLine || r.Kind != Error {
		return r, false
	}
	text, closed := strings.CutSuffix(text, "'")
	if startsWithException(text) { // its text may go on for more lines
		return Record{Kind: ScriptError, Message: text}, true
	}
	return Record{Kind: Warning, Message: text}, closed
}

// startsWithException recognises "System.IO.IOException: text", and the types that a game defines.
func startsWithException(text string) bool {
	name, _, found := strings.Cut(text, ":")
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._+`", r)
	}
	if !found || strings.ContainsFunc(name, isForeign) {
		return false
	}
	hasNamespace := strings.Contains(name, ".") && unicode.IsUpper(rune(name[0]))
	return hasNamespace || strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")
}

package godot

import (
	"runtime"
	"strconv"
	"strings"
)

// parseHeader finds the first "ERROR: " or "WARNING: " of a line, and gives the record that it begins.
func parseHeader(line string) (Record, bool) {
	before, message, isWarning := strings.Cut(line, "WARNING: ")
	if isWarning && !strings.Contains(before, "ERROR: ") {
		return newRecord(Warning, before, message), true
	}
	return parseErrorHeader(line)
}

func parseErrorHeader(line string) (Record, bool) {
	before, message, found := strings.Cut(line, "ERROR: ")
	if rest, isScript := strings.CutSuffix(before, "SCRIPT "); isScript {
		return newRecord(ScriptError, rest, message), found
	}
	if rest, isShader := strings.CutSuffix(before, "SHADER "); isShader {
		return newRecord(ShaderError, rest, message), found
	}
	return newRecord(Error, before, message), found
}

// newRecord passes over the "USER " that the logs of 4.0 to 4.3 put before a header.
func newRecord(kind Kind, before, message string) Record {
	message = strings.TrimSpace(message[:min(len(message), maxMessage)])
	return Record{Kind: kind, Message: message, MidLine: before != "" && before != "USER "}
}

// CutFunction splits the "function: message" of a header of Godot 3.2, which on Windows may be the message alone.
func CutFunction(text string) (function, message string) {
	function, message, found := strings.Cut(text, ": ")
	if !found || strings.ContainsAny(function, " \n'\"") {
		return "", text
	}
	return function, strings.TrimSpace(message)
}

// location is the line that says where a record was raised.
type location struct {
	Frame
	functionInHeader bool // Godot 3.2's form
	indent           int  // 0 where it is not known
}

// The engine indents a location to line up with its header. Its log, and Windows, use errorIndent for all.
const (
	errorIndent       = 3
	warningIndent     = 5
	scriptErrorIndent = 10
)

func (l location) belongsToWarning() bool {
	return l.Function == "push_warning" || (l.indent == warningIndent && l.Function != "push_error")
}

func (l location) belongsToError() bool {
	byIndent := l.indent == scriptErrorIndent || (l.indent == errorIndent && runtime.GOOS != "windows")
	return l.Function == "push_error" || (byIndent && l.Function != "push_warning")
}

// fits reports whether the location can be that of a header.
func (l location) fits(header Record) bool {
	switch {
	case l.functionInHeader && runtime.GOOS != "windows":
		function, _ := CutFunction(header.Message)
		isPushed := l.BaseFile() == "gdscript_functions.cpp"
		return function == "call" || (function != "" && !isPushed)
	case header.Kind == Warning:
		return !l.belongsToError()
	default:
		return !l.belongsToWarning()
	}
}

// parseLocation reads "at: function (file:line)", or Godot 3.2's "At: file:line.".
func parseLocation(line string) (location, bool) {
	if indent, text, found := cutIndented(line, "at: "); found {
		frame, ok := parseFrame(text)
		return location{Frame: frame, indent: indent}, ok
	}
	if _, text, found := cutIndented(line, "At: "); found {
		frame, ok := parsePlace(strings.TrimRight(text, ". "))
		return location{Frame: frame, functionInHeader: true}, ok
	}
	return location{}, false
}

// cutIndented allows for a prefix before the indentation, as browsers and process managers add. The indent is then 0.
func cutIndented(line, word string) (indent int, after string, found bool) {
	before, after, found := strings.Cut(line, word)
	if strings.TrimSpace(before) == "" {
		return len(before), after, found
	}
	return 0, after, found && strings.HasSuffix(before, "  ")
}

// IsBacktraceTitle recognises the line that opens the backtrace of a script.
func IsBacktraceTitle(line string) bool {
	return strings.HasSuffix(strings.TrimSpace(line), "backtrace (most recent call first):")
}

// ParseBacktraceFrame reads "[0] function (file:line)". A frame of C# may have no file, and is then zero.
func ParseBacktraceFrame(line string) (frame Frame, isFrame bool) {
	rest, opened := strings.CutPrefix(strings.TrimSpace(line), "[")
	number, rest, _ := strings.Cut(rest, "] ")
	if !opened || strings.Trim(number, "0123456789") != "" {
		return Frame{}, false
	}
	frame, hasFile := parseFrame(rest)
	return frame, hasFile || (line[0] == ' ' && strings.HasSuffix(rest, ")"))
}

// parseFrame reads "function (file:line)". The function may be missing, and both names may hold brackets.
func parseFrame(text string) (Frame, bool) {
	if end := strings.Index(text, ") - "); end > 0 && text[end-1] >= '0' && text[end-1] <= '9' {
		text = text[:end+1] // Godot 3 adds the failed condition
	}
	text, closed := strings.CutSuffix(strings.TrimSpace(text), ")")
	function, place, _ := strings.Cut(" "+strings.TrimPrefix(text, "(null) "), " (") // a shader's error has that for a function
	frame, ok := parsePlace(place)
	if !ok || !closed {
		return Frame{}, false
	}
	frame.Function = strings.TrimSpace(function)
	return frame, true
}

// parsePlace reads "file:line".
func parsePlace(text string) (Frame, bool) {
	colon := strings.LastIndexByte(text, ':')
	line, err := strconv.Atoi(text[colon+1:])
	if colon < 0 || err != nil {
		return Frame{}, false
	}
	return Frame{File: text[:colon], Line: line}, true
}

// ParseDotnetFrame reads "at Player.Hit() in /src/Player.cs:line 12". Mono leaves out the word "line".
func ParseDotnetFrame(text string) (Frame, bool) {
	text = strings.TrimPrefix(text, "at ")
	if start := strings.Index(text, " [0x"); start >= 0 { // Mono's offset in the method
		_, rest, _ := strings.Cut(text[start:], "]")
		text = text[:start] + rest
	}
	call, place, _ := strings.Cut(text, ") in ")
	frame, ok := parsePlace(strings.Replace(place, ".cs:line ", ".cs:", 1))
	frame.Function = call + ")"
	return frame, ok && strings.HasSuffix(frame.File, ".cs")
}

// ParseDebuggerFrame reads "*Frame 0 - res://run.gd:4 in function 'broken'".
func ParseDebuggerFrame(line string) Frame {
	place, _, _ := strings.Cut(strings.TrimPrefix(line, "*Frame 0 - "), " in function ")
	frame, _ := parsePlace(place)
	return frame
}

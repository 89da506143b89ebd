package godot

import (
	"bytes"
	"runtime"
	"strconv"
	"strings"
)

// header is the first line of a record.
type header struct {
	kind        Kind
	message     []byte
	midLine     bool
	isException bool // Godot 3's Mono prints it
}

// parseHeader finds the first "ERROR: " or "WARNING: " of a line, with the words that belong before it.
func parseHeader(line []byte) (header, bool) {
	if message, found := bytes.CutPrefix(line, []byte("Unhandled Exception:")); found {
		message = bytes.TrimSpace(message)
		return header{kind: ScriptError, message: message, isException: true}, len(message) == 0 || startsWithException(string(message))
	}
	before, message, isWarning := bytes.Cut(line, []byte("WARNING: "))
	if isWarning && !bytes.Contains(before, []byte("ERROR: ")) {
		return header{kind: Warning, message: message, midLine: precedesHeader(before)}, true
	}
	return cutErrorHeader(line)
}

func cutErrorHeader(line []byte) (header, bool) {
	before, message, found := bytes.Cut(line, []byte("ERROR: "))
	kind := Error
	if rest, isScript := bytes.CutSuffix(before, []byte("SCRIPT ")); isScript {
		kind = ScriptError
		before = rest
	} else if rest, isShader := bytes.CutSuffix(before, []byte("SHADER ")); isShader {
		kind = ShaderError
		before = rest
	}
	return header{kind: kind, message: message, midLine: precedesHeader(before)}, found
}

// precedesHeader reports whether text is more than the "USER " that the logs of 4.0 to 4.3 put before a header.
func precedesHeader(text []byte) bool {
	return len(bytes.TrimSuffix(text, []byte("USER "))) > 0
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
func parseLocation(line []byte) (location, bool) {
	if before, text, found := cutIndented(line, "at: "); found {
		frame, ok := parseFrame(string(text))
		place := location{Frame: frame}
		if len(bytes.TrimSpace(before)) == 0 {
			place.indent = len(before)
		}
		return place, ok
	}
	if _, text, found := cutIndented(line, "At: "); found {
		frame, ok := parsePlace(strings.TrimRight(string(text), ". "))
		return location{Frame: frame, functionInHeader: true}, ok
	}
	return location{}, false
}

// cutIndented allows for a prefix before the indentation, as browsers and process managers add.
func cutIndented(line []byte, word string) (before, after []byte, found bool) {
	before, after, found = bytes.Cut(line, []byte(word))
	return before, after, found && (len(bytes.TrimSpace(before)) == 0 || bytes.HasSuffix(before, []byte("  ")))
}

// IsBacktraceTitle recognises the line that opens the backtrace of a script.
func IsBacktraceTitle(line []byte) bool {
	return bytes.HasSuffix(bytes.TrimSpace(line), []byte("backtrace (most recent call first):"))
}

// ParseBacktraceFrame reads "[0] function (file:line)". A frame of C# may have no file, and is then zero.
func ParseBacktraceFrame(line []byte) (frame Frame, isFrame bool) {
	rest, opened := bytes.CutPrefix(bytes.TrimSpace(line), []byte("["))
	number, rest, closed := bytes.Cut(rest, []byte("] "))
	if !opened || !closed {
		return Frame{}, false
	}
	if _, err := strconv.Atoi(string(number)); err != nil {
		return Frame{}, false
	}
	frame, hasFile := parseFrame(string(rest))
	return frame, hasFile || (line[0] == ' ' && bytes.HasSuffix(rest, []byte(")")))
}

// parseFrame reads "function (file:line)". Both names may hold brackets and spaces.
func parseFrame(text string) (Frame, bool) {
	if end := strings.Index(text, ") - "); end > 0 && text[end-1] >= '0' && text[end-1] <= '9' {
		text = text[:end+1] // Godot 3 adds the failed condition
	}
	text, closed := strings.CutSuffix(strings.TrimSpace(text), ")")
	open := openingBracket(text)
	if !closed || open < 0 {
		return Frame{}, false
	}
	frame, ok := parsePlace(text[open+1:])
	if ok {
		frame.Function = strings.TrimSpace(text[:open])
	}
	return frame, ok
}

// openingBracket finds the bracket that one at the end of text would close, or gives -1.
func openingBracket(text string) int {
	if at := strings.LastIndex(text, "(res://"); at >= 0 {
		return at
	}
	depth := 0
	for at := len(text) - 1; at >= 0; at-- {
		switch {
		case text[at] == ')':
			depth++
		case text[at] == '(' && depth == 0:
			return at
		case text[at] == '(':
			depth--
		}
	}
	return -1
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
	const separator = ") in "
	text = strings.TrimPrefix(text, "at ")
	if start := strings.Index(text, " [0x"); start >= 0 { // Mono's offset in the method
		_, rest, _ := strings.Cut(text[start:], "]")
		text = text[:start] + rest
	}
	call, place, _ := strings.Cut(text, separator)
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

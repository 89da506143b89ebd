// Package scenefile reads where things stand in the text of a scene or resource, which the engine does not tell.
package scenefile

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// File is a .tscn or .tres. Its lists are in the file's order, which is the engine's too.
type File struct {
	Dependencies, Resources, Nodes, Connections []*Entry

	ID            string          // its uid, if it has one
	Strings       map[string]bool // the short ones among the properties' values
	FalseComments []int           // lines with a # or // comment that costs the entry after it
}

// Entry is a tag such as [node name="A"], and the properties below it.
type Entry struct {
	Line       int
	Fields     map[string]string
	Properties []Property
}

// Property is a line such as `text = "Play"`.
type Property struct {
	Name  string
	Line  int
	Value string // as written, but only for a script, a shader, their code, and the name of an animation
}

// Property gives the zero Property if the entry has none of these.
func (e *Entry) Property(names ...string) Property {
	for _, property := range e.Properties {
		if slices.Contains(names, property.Name) {
			return property
		}
	}
	return Property{}
}

// Code gives the script or shader that is written in a resource.
func (e *Entry) Code() string {
	written := FirstString(e.Property("code", "script/source").Value)
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\t`, "\t", `\n`, "\n").Replace(written)
}

// LineOfCode turns a line of Code into one of the file.
func (e *Entry) LineOfCode(line int) int {
	code := e.Property("code", "script/source")
	if code.Line == 0 || e.Fields["type"] == "VisualShader" { // its code is generated
		return e.Line
	}
	inFile := code.Line
	for text := range strings.Lines(strings.ReplaceAll(code.Value, `\\`, "")) {
		if line -= 1 + strings.Count(text, `\n`); line <= 0 {
			break
		}
		inFile++
	}
	return inFile
}

// WithID gives the dependency or resource with an id, or else an empty entry. A file's own resource has the empty id.
func WithID(entries []*Entry, id string) *Entry {
	for _, entry := range entries {
		if entry.Fields["id"] == id {
			return entry
		}
	}
	return &Entry{}
}

// FirstString gives the first string in a value, with the escapes left in.
func FirstString(value string) string {
	_, text, _ := strings.Cut(value, `"`)
	return text[:gdscript.StringLength(text, `"`)]
}

// Read copies what it keeps, so that the text, which may hold meshes, can be freed.
func Read(text string) *File {
	r := reader{File: &File{Strings: map[string]bool{}}, entry: &Entry{}}
	for _, line := range Lines(strings.TrimPrefix(text, "\uFEFF")) {
		r.readLine(line)
	}
	return r.File
}

// Line is a line of a scene, or of project.godot. It goes on over the line ends that are within a string.
type Line struct {
	Number  int
	Text    string
	Comment string // or what was meant as one
	Strings []string
}

// Lines splits a text.
func Lines(text string) []Line {
	var lines []Line
	for number := 1; text != ""; {
		line := Line{Number: number}
		length := line.findStrings(text)
		line.Text = strings.TrimSpace(text[:length])
		number += 1 + strings.Count(text[:length], "\n")
		line.Comment, text, _ = strings.Cut(text[length:], "\n")
		lines = append(lines, line)
	}
	return lines
}

// findStrings gives the length of the line, up to its comment.
func (l *Line) findStrings(text string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			l.Strings = append(l.Strings, FirstString(text[i:]))
			i += len(l.Strings[len(l.Strings)-1]) + 1
		case c == '\n' || c == ';' || (c == '/' && strings.HasPrefix(text[i:], "//")):
			return i
		case c == '#':
			before := strings.TrimSpace(text[:i])
			if isColor := strings.TrimRight(before, "=,[:") != before; !isColor {
				return i
			}
		}
	}
	return len(text)
}

type reader struct {
	*File
	entry    *Entry // the last one
	fileType string
	openKey  int // the line of a false comment that the engine is still reading as a key
}

// readLine knows that only a semicolon begins a comment. The engine takes any other for the start of a property's name,
// which runs up to the next equals sign, so that the node, connection or property there is lost.
func (r *reader) readLine(line Line) {
	switch isTag := strings.HasPrefix(line.Text, "["); {
	case line.Text == "":
	case r.openKey > 0:
		r.FalseComments = slices.Compact(append(r.FalseComments, r.openKey))
		if !isTag { // a tag's last bracket begins the next name
			r.openKey = 0
		}
	case isTag:
		r.readTag(line)
	default:
		r.readProperty(line)
	}
	hidesTag := strings.HasPrefix(strings.TrimLeft(line.Comment, "#/ "), "[")
	switch {
	case !phrase.HasAnyPrefix(line.Comment, "#", "//"):
	case strings.Contains(line.Comment, "=") && !hidesTag: // it has put a property out of use, as was meant
		r.openKey = 0
	default:
		r.openKey = cmp.Or(r.openKey, line.Number)
	}
}

func (r *reader) readProperty(line Line) {
	const longestName = 100
	for _, text := range line.Strings {
		if len(text) <= longestName && !r.Strings[text] {
			r.Strings[strings.Clone(text)] = true
		}
	}
	name, value, found := strings.Cut(line.Text, "=")
	if !found || strings.Contains(name, `"`) { // a value goes on, or the name is too odd to be misspelt
		return
	}
	property := Property{Name: strings.Clone(strings.TrimSpace(name)), Line: line.Number}
	if slices.Contains([]string{"script", "shader", "code", "script/source", "animation", "autoplay"}, property.Name) {
		property.Value = strings.Clone(strings.TrimSpace(value))
	}
	r.entry.Properties = append(r.entry.Properties, property)
}

// readTag reads the fields whose values are single words or strings.
func (r *reader) readTag(line Line) {
	entry := &Entry{Line: line.Number, Fields: map[string]string{}}
	name := ""
	for tag := range gdscript.Statements(strings.Clone(line.Text)) {
		name = cmp.Or(name, tag.At(1).Text)
		for i, t := range tag.Tokens {
			if t.Is("=") {
				entry.Fields[tag.At(i-1).Text] = tag.At(i + 1).Text
			}
		}
	}
	switch name {
	case "gd_scene", "gd_resource":
		r.ID = entry.Fields["uid"]
		r.fileType = entry.Fields["type"]
	case "ext_resource":
		r.Dependencies = append(r.Dependencies, entry)
	case "sub_resource", "resource":
		entry.Fields["type"] = cmp.Or(entry.Fields["type"], r.fileType)
		r.Resources = append(r.Resources, entry)
	case "node":
		r.Nodes = append(r.Nodes, entry)
	case "connection":
		r.Connections = append(r.Connections, entry)
	default: // also a line of an array
		return
	}
	r.entry = entry
}

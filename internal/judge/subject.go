package judge

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
)

// Rules are what the user asks of the output.
type Rules struct {
	Expect, Forbid, Ignore []Pattern
	Until                  Pattern // ends the run
	Ready                  Pattern // of a server
	FailOnLeaks            bool
	FailOnWarnings         bool
}

// Ignores reports whether --ignore excuses an error that was not read from the output.
func (r Rules) Ignores(e verdict.Error) bool {
	return r.ignores(e, godot.Error)
}

// ignores tries --ignore on the message alone, and as the engine and the summary show it.
func (r Rules) ignores(e verdict.Error, kind godot.Kind) bool {
	if len(r.Ignore) == 0 {
		return false
	}
	header := string(kind) + ": "
	forms := []string{
		e.Message,
		strings.ReplaceAll(e.Message, "\n", " "),
		header + e.Message,
		header + e.Function + ": " + e.Message,
		fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message),
	}
	return slices.ContainsFunc(r.Ignore, func(pattern Pattern) bool {
		return slices.ContainsFunc(forms, func(form string) bool { return pattern.matches([]byte(form)) })
	})
}

// Subject is the command that is judged.
type Subject struct {
	Name     string // of a server; empty for the run itself
	Words    []string
	Kind     godot.RunKind
	Args     godot.Args
	Version  godot.Version
	Project  godot.Project
	Autoload string // as the engine prints it
	Attended bool   // a person can answer the debugger
	Watched  bool   // a person is watching, so the run is never cut short
	Compiles bool   // scripts are only loaded, in a game that has not started
	Imported bool   // boundrun has just seen to the import
	InScript bool   // a run's script has started it, and may end it as it would a server
	RunFor   bool   // --run-for will end it
	// NewUserDir is set if user:// may not exist yet, at which Godot 3 prints an error.
	NewUserDir bool
	// UserDir holds the run's user://. As in the project, a file that changes there is a sign of work.
	UserDir string
	// EndsAtFirstError is set where nothing that follows an error is of use.
	EndsAtFirstError bool
}

// title is what messages call the command.
func (s Subject) title() string {
	switch {
	case s.Name != "":
		return s.Name
	case s.Kind.IsEngine():
		return "the engine"
	default:
		return "the command"
	}
}

// isSilenced reports whether the engine was told not to print its banner.
func (s Subject) isSilenced() bool {
	return s.Kind.IsEngine() && (s.Args.Silenced || s.Project.Silent())
}

func (s Subject) hasWord(words ...string) bool {
	return slices.ContainsFunc(s.Words, func(word string) bool { return slices.Contains(words, word) })
}

// scriptMentions reports whether the text is in the script of -s or --autoload.
func (s Subject) scriptMentions(text string) bool {
	source, _ := textfile.Read(godot.FilePath(cmp.Or(s.Autoload, s.Args.Script), s.Project.Dir)) // a hint may go missing
	return strings.Contains(source, text)
}

// resourcePath turns an absolute path in the project, as C# gives, into a res:// path.
func (s Subject) resourcePath(file string) string {
	if !filepath.IsAbs(file) || s.Project.Dir == "" {
		return file
	}
	return godot.ResourcePath(file, s.Project.Dir)
}

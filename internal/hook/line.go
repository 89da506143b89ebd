package hook

import (
	"slices"
	"strings"

	"boundrun/internal/godot"
)

const (
	// Linux passes no longer argument to a shell.
	maxLine = 128 << 10
	// unknownText stands for text that only running the line would tell. Any number that nobody types
	// would do. It must be digits, so that Godot_v${VERSION}-stable is still an engine's name.
	unknownText = "907183"
)

// shell lists the commands of a line in one language.
type shell func(line string) (commands []command, parses bool)

// command is one program of a line, with its arguments.
type command struct {
	words  []word
	ending ending
}

// ending is what a command needs for its exit code to reach the agent.
type ending struct {
	edits     []edit // take out what would hide the code, such as `|| true`
	isViewed  bool   // those take out a pipe that only shortened the output
	staysPipe bool   // the line needs a pipe that hides the code
}

// word is an argument as the program would get it, and the part of the line that it comes from.
type word struct {
	text string
	span
}

// span is a part of the line, by byte offsets.
type span struct {
	start, end int
}

// findBareEngines gives a correction for each bare engine of a line, if the shell can parse that.
func findBareEngines(line string, read shell) (corrections []correction, parses bool) {
	commands, parses := read(line)
	for _, c := range commands {
		if edits, found := c.bareEngine(line); found {
			corrections = append(corrections, edits)
		}
	}
	return corrections, parses
}

// variableText goes by a variable's name alone: the engine for those that name one, and otherwise unknownText.
func variableText(name string) string {
	name = strings.ToUpper(name)
	rest, isGodots := strings.CutPrefix(name, "GODOT")
	endings := []string{"", "BIN", "BINARY", "EXE", "EXECUTABLE", "PATH", "CMD"}
	isUsual := isGodots && slices.Contains(endings, strings.TrimLeft(rest, "34_")) // such as GODOT4_PATH
	if isUsual || name == "BOUNDRUN_ENGINE" || slices.Contains(godot.Variables(), name) {
		return godot.BareWord
	}
	return unknownText
}

func texts(words []word) []string {
	list := make([]string, len(words))
	for i, w := range words {
		list[i] = w.text
	}
	return list
}

func (s span) of(line string) string {
	return line[s.start:s.end]
}

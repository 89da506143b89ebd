package run

import "boundrun/internal/godot"

// kind is what a program is started for.
type kind int

const (
	otherProgram  kind = iota // no engine, though it may start some
	exportedGame              // no engine by its name, but it brings one with its game
	question                  // --version or --help
	personsEditor             // which may hold unsaved work
	importing
	editorJob // an export, or other work that the editor does by itself
	script
	game
)

// kindOf tells what an engine does with its arguments.
func kindOf(args godot.Args) kind {
	switch {
	case args.VersionOrHelp:
		return question
	case args.Interactive():
		return personsEditor
	case args.Imports():
		return importing
	case args.UsesEditor():
		return editorJob
	case args.Script != "":
		return script
	default:
		return game
	}
}

func (k kind) usesEditor() bool {
	return k == personsEditor || k == importing || k == editorJob
}

func (k kind) playsGame() bool {
	return k == game || k == exportedGame
}

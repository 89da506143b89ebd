package godot

// RunKind is what a program is started for.
type RunKind int

// The kinds of run.
const (
	OtherProgram  RunKind = iota // no engine, though it may start some
	ExportedGame                 // no engine by its name, but it brings one with its game
	Question                     // --version or --help
	PersonsEditor                // which may hold unsaved work
	ImportRun
	ExportRun
	EditorRun // other work that the editor does by itself
	ScriptRun
	GameRun
)

// RunKind tells what an engine does with the arguments.
func (a Args) RunKind() RunKind {
	switch {
	case a.VersionOrHelp:
		return Question
	case a.Interactive():
		return PersonsEditor
	case a.Export:
		return ExportRun
	case a.onlyImports():
		return ImportRun
	case a.UsesEditor():
		return EditorRun
	case a.Script != "":
		return ScriptRun
	default:
		return GameRun
	}
}

// IsEngine reports whether the program takes an engine's arguments.
func (k RunKind) IsEngine() bool {
	return k != OtherProgram && k != ExportedGame
}

// UsesEditor reports whether the editor runs.
func (k RunKind) UsesEditor() bool {
	return k == PersonsEditor || k == ImportRun || k == ExportRun || k == EditorRun
}

// PlaysGame reports whether a scene is played.
func (k RunKind) PlaysGame() bool {
	return k == GameRun || k == ExportedGame
}

// TakesRunFor reports whether an engine that a script starts runs for the script's --run-for, as opposed to its own end.
func (k RunKind) TakesRunFor() bool {
	return k == GameRun || k == ScriptRun
}

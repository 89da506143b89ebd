package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/setup"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
)

// trace is what is known of the work of a gate.
type trace struct {
	named    string // its command and, if it ran tests, its log, in which GUT and gdUnit4 name each file
	ranTests bool
	isScript bool // whose engines may have done anything
	plays    bool // the main scene
}

func (t trace) names(file string) bool {
	return strings.Contains(t.named, "/"+file)
}

// uncovered names the tests, the playthroughs and the main scene that none of the gates has run.
// Where a gate may have run them, it says nothing.
func (v *Verification) uncovered() (notes []string) {
	var traces []trace
	for i, gate := range v.gates {
		traces = append(traces, v.traceOf(gate, v.reports[i]))
	}
	for _, wanted := range v.fitting {
		missing := slices.DeleteFunc(slices.Clone(wanted.Files), func(file string) bool {
			return slices.ContainsFunc(traces, func(t trace) bool { return t.names(file) })
		})
		isForMainScene := wanted.Plays && len(wanted.Files) == 0
		mayCover := func(t trace) bool { return (isForMainScene && t.plays) || v.mayHaveRun(t, wanted) }
		if (isForMainScene || len(missing) > 0) && !slices.ContainsFunc(traces, mayCover) {
			if slices.ContainsFunc(v.gates, func(gate config.Gate) bool { return slices.Equal(gate.Run, wanted.Run) }) {
				wanted.Run = nil // it has run, and left the files out, as by .gutconfig.json
			}
			notes = append(notes, wanted.SayMissing(missing))
		}
	}
	return notes
}

// mayHaveRun reports whether a gate may have done the wanted one's work without naming its files.
func (v *Verification) mayHaveRun(t trace, wanted setup.Gate) bool {
	namesItsFiles := func(gate setup.Gate) bool { return slices.ContainsFunc(gate.Files, t.names) }
	switch {
	case wanted.Plays:
		return t.isScript && !t.ranTests
	case len(wanted.Run) == 0 && namesItsFiles(wanted): // the other files may be its helpers
		return true
	case t.isScript:
		return !namesItsFiles(wanted)
	default:
		return t.ranTests && !slices.ContainsFunc(v.fitting, namesItsFiles)
	}
}

func (v *Verification) traceOf(gate config.Gate, report verdict.Report) trace {
	line := gate.CommandLine(v.dir)
	engine, isEngine := godot.SplitCommand(line.Words, godot.IsEngine)
	args := godot.ParseArgs(engine.Args, v.dir, v.project.Major())
	t := trace{
		named:    filepath.ToSlash(strings.Join(gate.Run, " /")),
		ranTests: report.Tests != nil,
		isScript: line.Task == config.Run && !isEngine && report.EngineVersion != "",
		plays:    line.Task == config.Play || (isEngine && args.RunKind() == godot.GameRun && v.isMainScene(args.Scene)),
	}
	if t.ranTests && !t.names("vest-cli.gd") { // vest names only the files whose suites have no name
		log, _ := textfile.Read(report.Log)
		t.named += log
	}
	return t
}

// isMainScene also holds for no scene. The project may name its own by uid.
func (v *Verification) isMainScene(scene string) bool {
	main := v.project.MainScene()
	source, _ := textfile.Read(godot.FilePath(scene, v.project.Dir))
	header, _, _ := strings.Cut(source, "\n")
	return scene == "" || godot.ResourcePath(scene, v.project.Dir) == main || strings.Contains(header, `uid="`+main+`"`)
}

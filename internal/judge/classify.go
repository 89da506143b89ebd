package judge

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/testoutput"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// Longer names are cut, so that a finding's size is bounded.
const maxName = 300

// takeRecord adds a complete record to the findings. It reports false for a game's own words.
func (j *Judge) takeRecord(c *channel, record godot.Record) bool {
	record, fromEngine := asEngineRecord(record, c.writtenTo)
	if fromEngine && j.subject.Compiles {
		if c.transcript.Add(record); c.transcript.IsAside() {
			return true
		}
	}
	if !fromEngine || (record.Kind == godot.Warning && strings.HasPrefix(record.Message, godot.HelperPrefix)) {
		return fromEngine
	}
	f, row := j.classify(c, record)
	j.found.add(f)
	c.records++
	if row.message != "" || record.Kind != godot.Warning {
		c.lastNoise = row
	}
	if f.effect == failsEachFrame {
		j.progress.noteFailedFrame()
	}
	return true
}

// asEngineRecord reports whether a record is the engine's, and completes one that has no location.
// The engine writes those to stderr. On stdout they are the game's, unless the output ended before a location could follow.
func asEngineRecord(record godot.Record, stream logfile.Stream) (godot.Record, bool) {
	if record.Located {
		return record, true
	}
	if meaning, found := record.FromDebugger(); found && stream != logfile.Stderr {
		return meaning, true
	}
	switch {
	case beginsLike(record.Message, "ld.so: object '…/libstdbuf.so'"): // the loader, when a 32-bit program meets line buffering
		return record, false
	case record.MidLine:
		return record, record.Last && record.Kind == godot.ScriptError && stream != logfile.Stdout
	case record.Kind == godot.ScriptError || record.Kind == godot.ShaderError:
		return record, true
	default:
		return record, stream != logfile.Stdout || record.Last
	}
}

// classify decides what one of the engine's records means, and gives the row of known noise that it fits, if any.
func (j *Judge) classify(c *channel, record godot.Record) (finding, noiseMatch) {
	origin, _ := record.Origin()
	f := finding{kind: record.Kind, isPushed: record.Pushed()}
	f.Error = verdict.Error{
		Message:  strings.TrimPrefix(record.Message, godot.HelperPrefix),
		File:     j.subject.resourcePath(phrase.Clip(origin.File, maxName)),
		Line:     max(origin.Line, 0),
		Function: phrase.Clip(record.At.Function, maxName),
	}
	if !record.At.InUserFile() {
		f.Source = phrase.Clip(record.At.File, maxName)
	}
	row := j.noiseIn(c, record)
	f.Why = j.excuseFor(record, f, row)
	if f.Why == verdict.Unexcused {
		f.effect = j.effectOf(record)
		f.Stack = testoutput.ReadGutStack(record)
	}
	return f, row
}

func (j *Judge) excuseFor(record godot.Record, f finding, row noiseMatch) verdict.Excuse {
	switch {
	case j.rules.ignores(f.Error, f.kind):
		return verdict.Ignored
	case row.isLeak && j.rules.FailOnLeaks:
		return verdict.Unexcused
	case row.isLeak:
		return verdict.LeakAtExit
	case row.message != "":
		return verdict.Harmless
	case record.Kind == godot.Warning && (j.rules.FailOnWarnings || j.cutsImportShort(record.Message)):
		return verdict.Unexcused
	case record.Kind == godot.Warning:
		return verdict.MereWarning
	case j.subject.Compiles && comesFromRunningCode(record):
		return verdict.RanWithoutGame
	case comesFromEditorPlugin(record, j.subject):
		return verdict.EditorPlugin
	case testoutput.AssertedByGdUnit(record.Backtrace):
		return verdict.Asserted
	default:
		return verdict.Unexcused
	}
}

// comesFromRunningCode tells what the user's code raised as it ran from what the compiler and the helper say.
func comesFromRunningCode(record godot.Record) bool {
	isRuntimeError := record.Kind == godot.ScriptError && !verdict.IsCompileError(verdict.Error{Message: record.Message})
	return (isRuntimeError || record.Pushed()) && !godot.IsHelperFile(record.At.File)
}

// cutsImportShort recognises the only sign that the editor quit before it had imported anything.
// With --import it waits for the first scan, so the warning is about a later one.
func (j *Judge) cutsImportShort(message string) bool {
	return j.subject.Kind == godot.ImportRun && !j.subject.Args.WaitsForScan(j.subject.Version) && strings.HasPrefix(message, "Scan thread aborted")
}

// effect is what an error does to the engine that goes on running after it.
type effect int

const (
	noEffect       effect = iota
	failsEachFrame        // if it repeats
	abortsEntry           // the function that starts the script of -s or --autoload
	preventsStart
)

func (j *Judge) effectOf(record godot.Record) effect {
	subject := &j.subject
	entry := godot.ResourcePath(cmp.Or(subject.Autoload, subject.Args.Script), subject.Project.Dir)
	inEntry := func(frame godot.Frame) bool {
		return frame.File != "" && godot.ResourcePath(frame.File, subject.Project.Dir) == entry
	}
	runsEachFrame := func(frame godot.Frame) bool {
		isCallback := slices.Contains([]string{"_process", "_physics_process", "_idle", "_iteration"}, frame.BareFunction())
		return isCallback && (subject.Kind.PlaysGame() || inEntry(frame))
	}
	entryFunctions := []string{"_init", "_initialize"} // an inner class's have its name before them
	if subject.Autoload != "" {
		entryFunctions = []string{"_ready"}
	}
	switch {
	case failsStart(record):
		return preventsStart
	case record.Kind == godot.ScriptError && slices.Contains(entryFunctions, record.At.Function) && inEntry(record.At):
		return abortsEntry
	case j.tests.Started(): // gdUnit4 runs its tests under its own _process
		return noEffect
	case record.HasFrame(runsEachFrame), subject.Kind.PlaysGame() && len(record.Backtrace) == 0: // before 4.5 there is none
		return failsEachFrame
	default:
		return noEffect
	}
}

func failsStart(record godot.Record) bool {
	inStart := record.At.BaseFile() == "main.cpp" && (record.At.BareFunction() == "start" || record.At.Function == "")
	// Without its pack an editor goes on to the project manager.
	lacksPack := record.At.BaseFile() == "project_settings.cpp" && strings.HasPrefix(record.Message, "Cannot open resource pack")
	return record.Kind == godot.Error && (lacksPack || (inStart && phrase.ContainsAny(record.Message, "Can't load", "Failed loading scene", "borting")))
}

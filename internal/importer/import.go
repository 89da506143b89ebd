package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/judge"
	"boundrun/internal/verdict"
)

// WaitsInDialog is the reason for ending an editor that waits to be restarted. Another pass follows.
const WaitsInDialog = "the editor waits in a dialog"

// Import is one import, from the mending of the cache to its record. Each start of the editor is a pass.
type Import struct {
	facts     verdict.Facts // of the last pass, with all its errors among CheckErrors
	passes    int
	isAsked   bool
	before    *State
	after     *State // as the last pass left the project; nil if that could not be read
	originals originals

	lastScan       int64 // when the latest pass began
	convertedAgain bool
	pluginFailed   bool
}

// Begin readies the cache for the first pass. An import that was asked for says more of itself.
func (s *State) Begin(isAsked bool) *Import {
	i := &Import{before: s, isAsked: isAsked, originals: s.readOriginals()}
	s.mend()
	i.lastScan = s.LastScan()
	return i
}

// AddPass takes the facts of a pass, and reports whether a second must follow, which is then judged in its place.
// The editor loads autoloads, plugins, fonts and translations before it has imported what they need.
func (i *Import) AddPass(ctx context.Context, facts verdict.Facts) (again bool) {
	i.excuse(&facts)
	var err error
	if i.after, err = Read(ctx, i.before.project, i.before.version); err != nil {
		facts.ProofErr = fmt.Errorf("cannot see whether every asset was imported: %w", err)
	}
	if i.passes++; i.passes > 1 {
		i.carryOver(&facts)
	}
	i.facts = facts

	wentWrong := len(facts.CheckErrors) > 0 || i.pluginFailed ||
		slices.ContainsFunc(facts.Commands, func(f verdict.Findings) bool { return f.Crash != "" || f.UnlistedErrors > 0 })
	mayBeCured := facts.Result.Hang == WaitsInDialog || (facts.Result.Ending.Completed() && wentWrong)
	hadNews := len(i.before.Changes) > 0 || !i.before.Last.Exists
	if i.passes > 1 || err != nil || !mayBeCured || !hadNews {
		return false
	}
	suspects := i.after.suspects(i.before, facts.CheckErrors)
	i.after.convertAgain(suspects) // so that their own errors come again
	i.convertedAgain = len(suspects) > 0
	i.lastScan = i.after.LastScan()
	return true
}

func (i *Import) excuse(facts *verdict.Facts) {
	for n := range facts.Commands {
		facts.CheckErrors = append(facts.CheckErrors, facts.Commands[n].Errors...)
		facts.Commands[n].Errors = nil
	}
	facts.Excuse(verdict.LeftToCheck, leftToCheck(facts.CheckErrors, i.before.project))
	i.pluginFailed = len(excused(*facts, isPluginsFailure)) > 0
	if len(excused(*facts, func(e verdict.Error) bool { return strings.HasPrefix(e.Message, judge.RefusesGLSL) })) > 0 {
		facts.AddNotes("not imported, since GLSL needs an editor with a window on this version: " + nameAFew(i.originals.restoreGLSL()))
	}
}

func excused(facts verdict.Facts, fits func(verdict.Error) bool) []verdict.Error {
	var errors []verdict.Error
	for _, found := range facts.Commands {
		errors = append(errors, found.Excused...)
	}
	return slices.DeleteFunc(errors, func(e verdict.Error) bool { return !fits(e) })
}

// carryOver counts the errors of the first pass as excused. An importer's own still fails, unless it had the chance to come again.
func (i *Import) carryOver(second *verdict.Facts) {
	first := i.facts
	first.Excuse(verdict.FirstImport, func(e verdict.Error) bool { return i.convertedAgain || !isFromImporter(e) })
	cameAgain := func(e verdict.Error) bool { return slices.ContainsFunc(second.CheckErrors, e.Same) }
	second.CheckErrors = append(second.CheckErrors, slices.DeleteFunc(first.CheckErrors, cameAgain)...)
	second.CheckIgnored = append(first.CheckIgnored, second.CheckIgnored...)
	for _, found := range first.Commands {
		counted := verdict.Findings{Excused: found.Excused, Ignored: found.Ignored + found.UnlistedErrors, OutputErr: found.OutputErr}
		second.Commands = slices.Insert(second.Commands, 0, counted)
	}
	if i.isAsked {
		second.AddNotes("the import ran twice, and the second pass was judged; the first is in " + first.Log)
	}
	second.Result.Elapsed += first.Result.Elapsed
	second.Result.Peak = max(second.Result.Peak, first.Result.Peak)
}

// Finish holds the result against the project's files, and records it if the editor's scan has ended. Otherwise the import
// is still due. ignore stands for the user's patterns, and waitsForScan is set if the command was one that does.
func (i *Import) Finish(ignore string, waitsForScan bool) verdict.Facts {
	facts, after := i.facts, i.after
	if after == nil {
		return facts
	}
	ignored := excused(facts, func(e verdict.Error) bool { return e.Why == verdict.Ignored })
	outcome := Outcome{Suspects: after.suspects(i.before, slices.Concat(facts.CheckErrors, ignored)), PluginFailed: i.pluginFailed}
	if len(ignored) > 0 {
		outcome.Ignored = ignore
	}
	scanEnded := after.LastScan() != i.lastScan
	if facts.Result.Ending.Completed() {
		leftOut := assetErrors(after.leftOut(i.before), "the import ended without importing this asset", "")
		facts.CheckErrors = slices.Concat(facts.CheckErrors, after.FailedAssets(), leftOut)
		exitedWell := facts.EngineExitCode != nil && *facts.EngineExitCode == 0
		scanEnded = scanEnded || (waitsForScan && exitedWell && len(leftOut) == 0)
	}
	if changed := i.originals.changed(after); len(changed) > 0 {
		facts.AddNotes("the import changed " + nameAFew(changed))
	}
	after.NoteUnreadable(&facts)
	outcome.Failed = !facts.Pass()
	if outcome.Failed || outcome.PluginFailed {
		outcome.Needed = after.neededByAddons()
	}
	if scanEnded {
		if err := after.record(i.before, outcome); err != nil {
			facts.AddNotes(fmt.Sprintf("cannot keep the result of this import: %v", err))
		}
	}
	return facts
}

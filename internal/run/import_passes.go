package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/importer"
	"boundrun/internal/judge"
	"boundrun/internal/verdict"
)

const failedAsset = "the engine could not import this asset"

// importPass is one start of the editor. All its errors are among the facts' CheckErrors.
type importPass struct {
	verdict.Facts
	tree         *tree
	after        *importer.State // nil if it did not start, or the project could not be read
	scanEnded    bool
	pluginFailed bool
}

// runImport mends the cache, imports, holds the result against the project's files, and records it.
// The last program is the editor.
func (j *Job) runImport(ctx context.Context, before *importer.State, purpose importPurpose, programs ...*program) verdict.Facts {
	editor := programs[len(programs)-1]
	originals := before.ReadOriginals()
	before.Mend()
	first := j.runPass(ctx, before, originals, purpose, programs)
	last := first
	if first.mayBeCured() && (len(before.Changes) > 0 || !before.Last.Exists) {
		suspects := first.after.Suspects(before, first.CheckErrors)
		first.after.ConvertAgain(suspects) // so that their own errors come again
		last = j.runPass(ctx, first.after, originals, purpose, programs)
		last.takeIn(first, len(suspects) > 0)
		if purpose == asAsked {
			last.AddNotes("the import ran twice, and the second pass was judged; the first is in " + first.Log)
		}
	}
	facts := &last.Facts
	if first.tree != nil {
		first.tree.inspect(ctx, facts)
	}
	after := last.after
	if after == nil {
		return *facts
	}

	ignored := slices.DeleteFunc(excusedErrors(*facts), func(e verdict.Error) bool { return e.Why != verdict.Ignored })
	outcome := importer.Outcome{Suspects: after.Suspects(before, slices.Concat(facts.CheckErrors, ignored)), PluginFailed: last.pluginFailed}
	if len(ignored) > 0 {
		outcome.Ignored = ignorePatterns(editor)
	}
	if facts.Result.Ending.Completed() {
		leftOut := after.LeftOut(before)
		waits := editor.isInternal || editor.engine.parsed.WaitsForScan(editor.engine.version)
		last.scanEnded = last.scanEnded || (waits && exitedWell(facts) && len(leftOut) == 0)
		facts.CheckErrors = slices.Concat(facts.CheckErrors,
			importer.AssetErrors(after.FailedAssets(), failedAsset, "repair or remove it"),
			importer.AssetErrors(leftOut, "the import ended without importing this asset", ""))
	}
	outcome.Failed = !endedWell(*facts)
	if purpose != forRun && facts.Result.Ending.Completed() {
		j.failForLostSettings(ctx, first.tree, facts)
	}
	if changed := originals.Changed(after); len(changed) > 0 {
		facts.AddNotes("the import changed " + importer.NameAFew(changed))
	}
	noteUnreadable(after, facts)
	if last.scanEnded { // or else the import is still due
		if err := after.Record(before, outcome); err != nil {
			facts.AddNotes(fmt.Sprintf("cannot keep the result of this import: %v", err))
		}
	}
	return *facts
}

func (j *Job) runPass(ctx context.Context, before *importer.State, originals importer.Originals, purpose importPurpose, programs []*program) importPass {
	t, err := j.prepare(programs...)
	if err != nil {
		return importPass{Facts: verdict.Refused(err)}
	}
	editor := t.primary()
	if before.MayAskForRestart() && !editor.options.Watch {
		editor.command.Observer = restartDialog{editor.command.Observer}
	}
	stopGuarding := func() {}
	if purpose != asAsked {
		stopGuarding = importer.GuardSettings(editor.project)
	}
	lastScan := before.LastScan()
	pass := importPass{Facts: t.supervise(ctx), tree: t}
	stopGuarding()
	pass.scanEnded = before.LastScan() != lastScan

	// Here every excused one is listed, by which the run around a script knows them in the script's output.
	for i := range pass.Commands {
		pass.CheckErrors = append(pass.CheckErrors, pass.Commands[i].Errors...)
		pass.Commands[i].Errors = nil
	}
	pass.Excuse(verdict.LeftToCheck, importer.LeftToCheck(pass.CheckErrors, editor.project))
	excused := excusedErrors(pass.Facts)
	pass.pluginFailed = slices.ContainsFunc(excused, importer.IsPluginsFailure)
	if slices.ContainsFunc(excused, func(e verdict.Error) bool { return strings.HasPrefix(e.Message, judge.RefusesGLSL) }) {
		pass.AddNotes("not imported, since GLSL needs an editor with a window on this version: " + importer.NameAFew(originals.RestoreGLSL()))
	}
	if pass.after, err = readImportState(ctx, editor.program); err != nil {
		pass.ProofErr = fmt.Errorf("cannot see whether every asset was imported: %w", err)
	}
	return pass
}

// mayBeCured reports whether another pass may go better. The editor loads autoloads, plugins, fonts and translations
// before it has imported what they need.
func (p importPass) mayBeCured() bool {
	wentWrong := len(p.CheckErrors) > 0 || p.pluginFailed ||
		slices.ContainsFunc(p.Commands, func(f verdict.Findings) bool { return f.Crash != "" || f.UnlistedErrors > 0 })
	return p.after != nil && (p.Result.Hang == waitsInDialog || (p.Result.Ending.Completed() && wentWrong))
}

// takeIn counts the errors of the first pass as excused. An importer's own still fails, unless it had the chance to come again.
func (p *importPass) takeIn(first importPass, convertedAgain bool) {
	first.Excuse(verdict.FirstImport, func(e verdict.Error) bool { return convertedAgain || !importer.IsFromImporter(e) })
	p.CheckErrors = append(p.CheckErrors, slices.DeleteFunc(first.CheckErrors, func(e verdict.Error) bool {
		return slices.ContainsFunc(p.CheckErrors, e.Same)
	})...)
	p.CheckIgnored = slices.Concat(first.CheckIgnored, p.CheckIgnored)
	for _, found := range first.Commands {
		counted := verdict.Findings{Excused: found.Excused, Ignored: found.Ignored + found.UnlistedErrors, OutputErr: found.OutputErr}
		p.Commands = slices.Insert(p.Commands, 0, counted)
	}
	if p.tree != nil {
		p.tree.projectFile.Discard() // the first pass's copy is the earlier one
	}
	p.Result.Elapsed += first.Result.Elapsed
	p.Result.Peak = max(p.Result.Peak, first.Result.Peak)
}

func excusedErrors(facts verdict.Facts) []verdict.Error {
	var excused []verdict.Error
	for _, found := range facts.Commands {
		excused = append(excused, found.Excused...)
	}
	return excused
}

// endedWell reports whether the editor has exited with nothing to complain of.
func endedWell(facts verdict.Facts) bool {
	return facts.Result.Ending.Completed() && len(facts.CheckErrors) == 0 && !slices.ContainsFunc(facts.Commands, func(f verdict.Findings) bool {
		return f.Crash != "" || f.Failure != "" || f.UnlistedErrors > 0 || f.OutputErr != nil
	})
}

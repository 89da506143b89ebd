package run

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/importstate"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/supervise"
)

// demandProof fails an import that has left an asset behind, whatever the engine said of it.
func (r *importRun) demandProof(ctx context.Context, facts *verdict.Facts) {
	if !facts.Result.Ending.Completed() || facts.ProofErr != nil { // as when the engine never got to start
		return
	}
	importer := r.importer()
	if r.mayHaveHadNoEditor(*facts) && !r.job.hasEditor(ctx, importer) {
		facts.Refusal = fmt.Errorf("%s has no editor, so it cannot import; point GODOT_BIN at the editor", importer.engine.binary.Path)
		return
	}
	failed := assetErrors(r.after.FailedAssets, failedAssetMessage, "repair or remove it")
	hint := ""
	if !importer.isInternal {
		hint = "`boundrun import` waits until the editor has imported everything"
	}
	leftOut := assetErrors(r.after.NotImported(r.before), "the import ended without importing this asset", hint)
	facts.CheckErrors = slices.Concat(facts.CheckErrors, failed, leftOut)
}

// mayHaveHadNoEditor recognises what an export template does with an import: nothing, or it fails the helper script.
// Before an import for a run, the engine has been asked already.
func (r *importRun) mayHaveHadNoEditor(facts verdict.Facts) bool {
	if r.job.Task == config.Run || r.after.HasCache() {
		return false
	}
	return r.importer().helper != nil || verdict.Conclude(facts).Status == verdict.Passed
}

const failedAssetMessage = "the engine could not import this asset"

func assetErrors(assets []string, message, hint string) []verdict.Error {
	const listed = 20
	var errors []verdict.Error
	for _, asset := range assets[:min(len(assets), listed)] {
		errors = append(errors, verdict.Error{Message: message, File: asset, Count: 1, Hint: hint})
	}
	if more := len(assets) - listed; more > 0 {
		errors = append(errors, verdict.Error{Message: "the same holds for " + phrase.Count(more, "more asset"), Count: 1})
	}
	return errors
}

// FailedImports finds the assets that the engine could not import. It mentions that only once, at the first try.
func (j *Job) FailedImports() []verdict.Error {
	assets, err := importstate.FailedAssets(j.Project())
	if err != nil {
		return []verdict.Error{{Message: fmt.Sprintf("cannot see whether every asset was imported: %v", err), Count: 1}}
	}
	return assetErrors(assets, failedAssetMessage, "repair or remove it; `boundrun import` shows the engine's reason")
}

func noteChangedFiles(after *importstate.State, before importstate.Contents, facts *verdict.Facts) {
	edited, deleted := after.Since(before)
	if len(edited) > 0 {
		facts.AddNotes("the import changed " + nameAFew(edited))
	}
	if len(deleted) > 0 {
		facts.AddNotes("the import deleted " + nameAFew(deleted))
	}
}

// record keeps the verdict for the next run. An import that was interrupted or never began has none.
func (r *importRun) record(ctx context.Context, facts *verdict.Facts) {
	report := verdict.Conclude(*facts)
	switch {
	case ctx.Err() != nil, facts.Result.Ending == supervise.SystemLow:
		return
	case !slices.Contains([]verdict.Status{verdict.Passed, verdict.Failed, verdict.Crashed, verdict.Timeout, verdict.OutOfMemory}, report.Status):
		return
	}
	importer := r.importer()
	waitsForScan := importer.isInternal || importer.engine.parsed.WaitsForScan(importer.engine.version)
	attempt := importstate.Attempt{Standard: importer.isInternal, Complete: waitsForScan && facts.Result.Ending == supervise.Exited}
	if report.Status != verdict.Passed {
		didItsWork := r.after.HasCache() && !r.after.Has(importstate.Class) && len(r.after.NotImported(r.before)) == 0
		attempt.Complete = attempt.Complete && report.Status == verdict.Failed && didItsWork
		attempt.Report = newFailedImport(importer, report).encode()
		attempt.Suspects = r.suspects(report.Errors)
	}
	if err := r.after.Record(r.before, attempt); err != nil {
		facts.AddNotes(fmt.Sprintf("cannot keep the result of this import: %v", err))
	}
}

// suspects gives the assets of this import that may have caused its errors, which seldom name more than a file beside them.
func (r *importRun) suspects(errors []verdict.Error) []string {
	const mostSuspects = 20 // each is imported again, for as long as imports fail
	var messages strings.Builder
	for _, e := range errors {
		if e.File == "" || isFromImporter(e) {
			messages.WriteString(e.Message + "\n")
		}
	}
	if messages.Len() == 0 {
		return nil
	}
	imported := r.importedAssets()
	named := slices.DeleteFunc(slices.Clone(imported), func(asset string) bool {
		return !strings.Contains(messages.String(), strings.TrimSuffix(path.Base(asset), path.Ext(asset))+".")
	})
	switch {
	case len(named) > 0:
		return named[:min(len(named), mostSuspects)]
	case len(imported) <= mostSuspects:
		return imported
	default:
		return nil
	}
}

// importedAssets gives those that the engine has worked on so far.
func (r *importRun) importedAssets() []string {
	assets := slices.Concat(r.retried, r.after.FailedAssets)
	for _, change := range r.after.DoneOf(r.before) {
		if change.Kind == importstate.Asset {
			assets = append(assets, change.Path)
		}
	}
	slices.Sort(assets)
	return slices.Compact(assets)
}

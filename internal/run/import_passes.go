package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/importer"
	"boundrun/internal/importstate"
	"boundrun/internal/judge"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// importRun is one import, with all its passes.
type importRun struct {
	job      *Job
	programs []*program // a gate's servers, and then the importer
	before   *importstate.State
	after    *importstate.State // as the last pass left it; nil if that could not be read
	retried  []string           // assets that were given to the engine again
	glsl     importstate.GLSLSidecars
}

// runImport imports, holds the result against the project's files, and records it.
func (j *Job) runImport(ctx context.Context, before *importstate.State, programs ...*program) verdict.Facts {
	run := &importRun{job: j, programs: programs, before: before}
	contents := before.ReadContents()
	first, err := j.prepare(programs...)
	if err != nil {
		return verdict.Facts{Refusal: err}
	}
	run.retried = before.Prepare()
	run.glsl = before.ReadGLSLSidecars()
	dialog := observeRestartDialog(first.primary(), before)
	facts := run.pass(ctx, first)
	if dialog.endedIt(facts) { // it had imported nothing, so the next is still a first pass
		facts = run.secondPass(ctx, facts)
	}
	if run.secondPassMayCure(facts) {
		facts = run.secondPass(ctx, facts)
	}
	first.inspect(ctx, &facts)
	if run.after == nil {
		return facts
	}
	run.demandProof(ctx, &facts)
	noteChangedFiles(run.after, contents, &facts)
	run.record(ctx, &facts)
	return facts
}

func (r *importRun) importer() *program {
	return r.programs[len(r.programs)-1]
}

func (r *importRun) pass(ctx context.Context, t *tree) verdict.Facts {
	facts := t.supervise(ctx)
	facts.Excuse(verdict.LeftToCheck, importer.LeftToCheck(verdict.Conclude(facts).Errors, r.importer().project))
	r.leaveGLSLToAnotherEditor(&facts)
	after, err := readImportState(ctx, r.importer())
	r.after = after
	if err != nil {
		facts.ProofErr = fmt.Errorf("cannot see whether every asset was imported: %w", err)
	}
	return facts
}

// leaveGLSLToAnotherEditor takes back what an editor did to the shaders that it refused for want of a renderer.
func (r *importRun) leaveGLSLToAnotherEditor(facts *verdict.Facts) {
	isRefusal := func(e verdict.Error) bool { return strings.HasPrefix(e.Message, judge.RefusesGLSL) }
	if !slices.ContainsFunc(verdict.Conclude(*facts).IgnoredMessages, isRefusal) {
		return
	}
	if shaders := r.before.RestoreGLSLSidecars(r.glsl); len(shaders) > 0 {
		facts.AddNotes("not imported, since GLSL needs an editor with a window and Forward+ or Mobile on this version: " + nameAFew(shaders))
	}
}

// secondPassMayCure reports whether the editor went wrong for want of what it has imported since.
// It loads autoloads, plugins, fonts and translations before it has imported what they need.
func (r *importRun) secondPassMayCure(facts verdict.Facts) bool {
	if r.after == nil {
		return false
	}
	report := verdict.Conclude(facts)
	switch report.Status {
	case verdict.Crashed:
		return r.before.NeverImported() || len(r.before.Changes) > 0
	case verdict.Passed, verdict.Failed:
		mayBeUnlisted := report.UnlistedErrors > 0 && len(r.after.DoneOf(r.before)) > 0
		// A plugin that could not load has not imported its kinds of asset, though its errors fail nothing.
		pluginMayBeLate := r.before.Project.EditorPlugins() != "" && r.after.LeavesAnAsset(r.before)
		return mayBeUnlisted || r.cameTooEarly(report.Errors) || (pluginMayBeLate && r.cameTooEarly(report.IgnoredMessages))
	default:
		return false
	}
}

// cameTooEarly reports whether one of the errors is about something that the pass went on to import.
func (r *importRun) cameTooEarly(errors []verdict.Error) bool {
	var mentions []string
	extensionIsNew := false // its classes have names that no file tells
	for _, change := range r.after.DoneOf(r.before) {
		mentions = append(mentions, change.Mentions...)
		extensionIsNew = extensionIsNew || change.Kind == importstate.Extension
	}
	if r.before.NeverImported() {
		mentions = append(mentions, "Unrecognized UID", "res://.godot/imported/", "res://.import/", ".translation")
	}
	return slices.ContainsFunc(errors, func(e verdict.Error) bool {
		return !isFromImporter(e) && (extensionIsNew || phrase.ContainsAny(e.Message, mentions...))
	})
}

// isFromImporter recognises an error that came while an asset was converted. No second pass would log it again.
func isFromImporter(e verdict.Error) bool {
	switch e.Function {
	case "_reimport_file", "_import", "_import_scene", "_post_import", "_post_process", "import", "post_import":
		return true
	}
	source := strings.ReplaceAll(e.Source, `\`, "/")
	return phrase.ContainsAny(source, "editor/import/", "/resource_importer_", "image_loader", "drivers/png/", "modules/gltf/", "modules/fbx/", "modules/assimp/")
}

// secondPass is judged in place of the first, of which only the importers' own errors stay.
func (r *importRun) secondPass(ctx context.Context, first verdict.Facts) verdict.Facts {
	second, err := r.job.prepare(r.programs...)
	if err != nil {
		return verdict.Facts{Refusal: err}
	}
	second.projectFile.Discard() // the first pass's copy is the earlier one
	firstReport := verdict.Conclude(first)
	if firstReport.UnlistedErrors > 0 && r.after != nil { // an importer's may be among them, so it must come again
		r.after.Retry(r.importedAssets())
	}
	facts := r.pass(ctx, second)
	facts.ProofErr = cmp.Or(facts.ProofErr, first.ProofErr)
	for _, findings := range first.Commands {
		facts.OutputErr = cmp.Or(facts.OutputErr, findings.OutputErr)
	}
	logged := verdict.Conclude(facts).Errors
	for _, e := range firstReport.Errors {
		if isFromImporter(e) && !slices.ContainsFunc(logged, e.Same) {
			facts.CheckErrors = append(facts.CheckErrors, e)
		} else if !slices.ContainsFunc(logged, e.Same) {
			e.Why = "only the first pass logged it"
			facts.CheckIgnored = append(facts.CheckIgnored, e)
		}
	}
	facts.Result.Elapsed += first.Result.Elapsed
	facts.Result.Peak = max(facts.Result.Peak, first.Result.Peak)
	if r.job.Task == config.Import || !r.importer().isInternal { // an import that nobody asked for has one line
		facts.AddNotes("the import ran twice, and the second pass was judged; the first is in " + first.Log)
	}
	return facts
}

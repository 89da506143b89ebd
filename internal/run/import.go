package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/importer"
	"boundrun/internal/verdict"
	"boundrun/lock"
	"boundrun/supervise"
)

// importPurpose is why boundrun sees to an import.
type importPurpose int

const (
	forRun   importPurpose = iota // which is judged on its own output
	forCheck                      // which fails with the import
	asAsked                       // by `boundrun import`, or by the user's own command
)

// ImportIfDue imports each project that the job's engines will use. Its facts are incidental, since the run is
// judged on its own output. After an error, nothing can follow.
func (j *Job) ImportIfDue(ctx context.Context) ([]verdict.Facts, error) {
	var imports []verdict.Facts
	imported := map[string]bool{}
	for _, p := range j.programs {
		if !p.needsImportedProject() {
			continue
		}
		if _, seenTo := imported[p.project.Dir]; !seenTo {
			facts := j.importIfDue(ctx, p, forRun)
			if slices.Contains([]supervise.Ending{supervise.Interrupted, supervise.Busy, supervise.ShortOfMemory}, facts.Result.Ending) {
				return nil, verdict.NotStarted{Result: facts.Result}
			}
			imports = append(imports, facts)
			imported[p.project.Dir] = facts.Pass()
		}
		p.imported = imported[p.project.Dir]
	}
	return imports, nil
}

// Import is the import before a check, whose verdict counts.
func (j *Job) Import(ctx context.Context) verdict.Facts {
	return j.importIfDue(ctx, j.primary(), forCheck)
}

// FailedImports finds the assets that the engine could not import. It mentions that only once, at the first try.
func (j *Job) FailedImports(ctx context.Context) []verdict.Error {
	state, err := importer.Read(ctx, j.Project(), j.Engine().Version)
	if err != nil {
		return []verdict.Error{{Message: err.Error(), Count: 1}}
	}
	return state.FailedAssets()
}

// runImportCommand runs an import whose command the user wrote.
func (j *Job) runImportCommand(ctx context.Context) verdict.Facts {
	return j.withCache(ctx, j.primary(), func(state *importer.State) verdict.Facts {
		return j.runImport(ctx, state, asAsked, j.programs...)
	})
}

// importIfDue takes the job's turn only if there is something to do, so that `boundrun import` need not wait for anybody.
func (j *Job) importIfDue(ctx context.Context, p *program, purpose importPurpose) verdict.Facts {
	if state, err := importer.Glance(ctx, p.project, p.engine.version); err == nil && !isDue(state, p, purpose) {
		return upToDate(state, p, purpose)
	}
	if j.turn == nil {
		if err := j.TakeTurn(ctx); err != nil {
			return verdict.Refused(err)
		}
	}
	return j.withCache(ctx, p, func(state *importer.State) verdict.Facts {
		editorIsOpen := isOpenInEditor(p.project.Dir)
		state.UpdateLists(ctx, editorIsOpen)
		if !isDue(state, p, purpose) && (state.Last.Exists || purpose == forRun) {
			facts := upToDate(state, p, purpose)
			facts.Detail = "updated the lists of classes and uids"
			return facts
		}
		obstacle := errors.New("the project is open in an editor")
		if !editorIsOpen || purpose != forRun {
			obstacle = j.importObstacle(ctx, p, state, purpose)
		}
		if obstacle != nil {
			return notImported(state, p, purpose, obstacle)
		}
		j.runner.Listener.Importing(importer.Describe(state.Changes))
		facts := j.runImport(ctx, state, purpose, newImporter(p, purpose))
		noteImport(&facts, purpose)
		return facts
	})
}

// runImport drives the passes of an import. The last program is the editor.
func (j *Job) runImport(ctx context.Context, state *importer.State, purpose importPurpose, programs ...*program) verdict.Facts {
	work := state.Begin(purpose == asAsked)
	var first *tree // which knows the files as they were
	for again := true; again; {
		pass, err := j.prepare(programs...)
		if err != nil {
			return verdict.Refused(err)
		}
		if first = cmp.Or(first, pass); pass != first {
			pass.projectFile.Discard()
		}
		again = work.AddPass(ctx, pass.superviseEditor(ctx, state, purpose))
	}
	editor := first.primary()
	facts := work.Finish(ignorePatterns(editor.program), editor.isInternal || editor.engine.parsed.WaitsForScan(editor.engine.version))
	first.inspect(ctx, &facts)
	if purpose != forRun && facts.Result.Ending.Completed() {
		j.failForLostSettings(ctx, first, &facts)
	}
	return facts
}

func (t *tree) superviseEditor(ctx context.Context, state *importer.State, purpose importPurpose) verdict.Facts {
	editor := t.primary()
	if state.MayAskForRestart() && !editor.options.Watch {
		editor.command.Observer = restartDialog{editor.command.Observer}
	}
	if purpose != asAsked {
		stop := importer.GuardSettings(editor.project)
		defer stop()
	}
	return t.supervise(ctx)
}

// isDue repeats a failed import where its verdict counts, since the engine may do better, and boundrun remembers no verdict.
func isDue(state *importer.State, p *program, purpose importPurpose) bool {
	last := state.Last
	ignoresOthers := last.Ignored != "" && last.Ignored != ignorePatterns(p)
	return len(state.Changes) > 0 || (purpose != forRun && (last.Failed || ignoresOthers)) || (purpose == asAsked && !last.Exists)
}

func upToDate(state *importer.State, p *program, purpose importPurpose) verdict.Facts {
	facts := verdict.Facts{UpToDate: true, EngineVersion: p.engine.version.Text, Detail: "nothing new to import"}
	if state.Last.Failed {
		if failed := state.FailedAssets(); len(failed) > 0 {
			facts.AddNotes("could not be imported: " + failed[0].File + "; `boundrun import` shows why")
		}
	}
	if purpose == asAsked {
		state.NoteUnreadable(&facts)
	}
	return facts
}

// notImported goes on in silence if another editor has seen every change.
func notImported(state *importer.State, p *program, purpose importPurpose, obstacle error) verdict.Facts {
	unseen := state.Unseen()
	if len(unseen) == 0 && (purpose == forRun || (state.LastScan() != 0 && !state.Last.Failed && len(state.FailedAssets()) == 0)) {
		return upToDate(state, p, purpose)
	}
	if len(unseen) > 0 {
		obstacle = fmt.Errorf("not imported, though %s: %w", importer.Describe(unseen), obstacle)
	}
	facts := verdict.Facts{Refusal: obstacle}
	if purpose == forRun {
		facts.AddNotes(obstacle.Error())
	}
	return facts
}

// noteMissedImport is for a script whose engines have not come through the shim, so that nothing was imported for them.
func (s *start) noteMissedImport(ctx context.Context, facts *verdict.Facts) {
	version := s.judge.Banner()
	if s.kind != godot.OtherProgram || s.project.Dir == "" || !version.Known() || len(s.engines.List()) > 0 {
		return
	}
	state, err := importer.Glance(ctx, s.project, version)
	if err != nil {
		return
	}
	if unseen := state.Unseen(); len(unseen) > 0 {
		facts.AddNotes(fmt.Sprintf("not imported, though %s: the command starts its engine by its path; have it start `godot`, or run `boundrun import` first",
			importer.Describe(unseen)))
	}
}

// noteImport adds the one line that tells of an import which nobody asked for, before what else that has to say.
func noteImport(facts *verdict.Facts, purpose importPurpose) {
	line := fmt.Sprintf("imported first (%.1fs)", facts.Result.Elapsed.Seconds())
	switch {
	case purpose == asAsked:
		if facts.Result.Ending.Completed() {
			facts.Detail = "imported"
		}
		return
	case facts.Pass():
	case purpose == forCheck:
		return
	case len(facts.CheckErrors) > 0:
		first := facts.CheckErrors[max(0, slices.IndexFunc(facts.CheckErrors, func(e verdict.Error) bool { return e.File != "" }))]
		line += "; that failed, and `boundrun import` shows why: " + strings.TrimPrefix(first.File+": ", ": ") + first.Message
	default:
		line += "; that failed, and `boundrun import` shows why"
	}
	facts.Evidence.Notes = slices.Insert(facts.Evidence.Notes, 0, line)
}

// withCache does the work while no other run uses the project's cache, not even one that shares the turn.
func (j *Job) withCache(ctx context.Context, p *program, work func(*importer.State) verdict.Facts) verdict.Facts {
	leave, err := j.enter(ctx, lock.ProjectCache, p.project.Dir)
	if err != nil {
		return verdict.Refused(err)
	}
	defer leave()
	state, err := importer.Read(ctx, p.project, p.engine.version)
	if err != nil {
		return verdict.Refused(err)
	}
	return work(state)
}

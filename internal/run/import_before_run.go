package run

import (
	"context"
	"slices"
	"strings"

	"boundrun/internal/importstate"
	"boundrun/internal/verdict"
	"boundrun/supervise"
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
			facts, upToDate := j.importForRun(ctx, p)
			switch facts.Result.Ending {
			case supervise.Interrupted, supervise.Busy, supervise.ShortOfMemory:
				return nil, verdict.NotStarted{Result: facts.Result}
			}
			imports = append(imports, facts)
			imported[p.project.Dir] = upToDate
		}
		p.imported = imported[p.project.Dir]
	}
	return imports, nil
}

// importForRun imports if that is due and can be done. Otherwise the engine's own errors will hint at it.
func (j *Job) importForRun(ctx context.Context, p *program) (facts verdict.Facts, upToDate bool) {
	if p.wouldConvertProject() {
		return facts, false
	}
	state, err := readImportState(ctx, p)
	if err != nil {
		return facts, false
	}
	if !j.isDueForRun(p, state) {
		if len(state.Changes) > 0 {
			facts.AddNotes("the last import failed, and is not repeated until a file changes; `boundrun import` shows why")
		}
		return facts, state.HasCache() && len(state.Changes) == 0
	}
	if !state.Writable() || isOpenInEditor(p.project.Dir) || !j.hasEditor(ctx, p) {
		return facts, false
	}
	facts = j.withCache(ctx, p, func(state *importstate.State) verdict.Facts {
		if !j.isDueForRun(p, state) { // a run that shares the turn has imported meanwhile
			return verdict.Facts{}
		}
		imported := j.runImport(ctx, state, j.newImporter(p))
		noteImport(state, verdict.Conclude(imported), &imported)
		noteUnreadable(state, &imported)
		return imported
	})
	return facts, verdict.Conclude(facts).Status == verdict.Passed
}

func (j *Job) isDueForRun(p *program, state *importstate.State) bool {
	if state.Due() {
		return true
	}
	if failure, stillValid := lastFailure(state); stillValid {
		return len(state.Changes) > 0 && failure.hadTighterLimits(j.newImporter(p))
	}
	namesUID := slices.ContainsFunc(p.engine.Args, func(arg string) bool { return strings.HasPrefix(arg, "uid://") })
	return namesUID && state.NeverImported()
}

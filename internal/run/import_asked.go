package run

import (
	"context"
	"fmt"

	"boundrun/internal/config"
	"boundrun/internal/importstate"
	"boundrun/internal/verdict"
)

// nothingToImport lets `boundrun import` end without waiting for anybody.
func (j *Job) nothingToImport(ctx context.Context) (facts verdict.Facts, upToDate bool) {
	state, err := readImportState(ctx, j.primary())
	if err != nil || !isUpToDate(state, j.Task) {
		return verdict.Facts{}, false
	}
	return upToDateFacts(j.primary(), state, j.Task), true
}

// isUpToDate asks more than a run does: that the last import passed, and that no asset has failed.
// Where there was never an import, only one shows what the project's plugins make of it.
func isUpToDate(state *importstate.State, task config.Task) bool {
	firstIsWanted := task == config.Import || state.Project.EditorPlugins() != ""
	if state.NeverImported() && firstIsWanted {
		return false
	}
	failure, _ := state.LastFailure()
	return failure == nil && len(state.Changes) == 0 && len(state.FailedAssets) == 0
}

func upToDateFacts(p *program, state *importstate.State, task config.Task) verdict.Facts {
	facts := verdict.Facts{UpToDate: true, EngineVersion: p.engine.version.Text, Detail: "nothing new to import"}
	if task == config.Import {
		noteUnreadable(state, &facts)
	}
	return facts
}

// Import is an import whose verdict counts, as in `boundrun import`.
func (j *Job) Import(ctx context.Context) verdict.Facts {
	p := j.primary().withArgs()
	return j.withCache(ctx, p, func(state *importstate.State) verdict.Facts {
		if isUpToDate(state, j.Task) {
			return upToDateFacts(p, state, j.Task)
		}
		importer := j.newImporter(p)
		if failure, stillValid := lastFailure(state); stillValid && failure.wouldRecur(importer) {
			return failure.facts()
		}
		if err := refuseToConvert(p, state); err != nil {
			return verdict.Facts{Refusal: err}
		}
		facts := j.runImport(ctx, state, importer)
		report := verdict.Conclude(facts)
		if report.Status == verdict.Passed {
			facts.Detail = "imported"
		}
		if j.Task == config.Import {
			noteUnreadable(state, &facts)
		} else if report.Status == verdict.Passed {
			noteImport(state, report, &facts)
		}
		return facts
	})
}

// refuseToConvert keeps Godot 4 away from import settings that are Godot 3's.
func refuseToConvert(p *program, state *importstate.State) error {
	if p.engine.version.Major <= 3 || p.project.Major() != 3 {
		return nil
	}
	asset := state.Godot3Asset()
	if asset == "" {
		return nil
	}
	return fmt.Errorf("the engine, %s, would overwrite the import settings that Godot 3 wrote for %s; "+
		"point GODOT_BIN at Godot 3, or convert the project in the editor", p.engine.version.Text, asset)
}

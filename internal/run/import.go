package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/importstate"
	"boundrun/internal/verdict"
	"boundrun/lock"
)

// withCache does the work while no other run uses the project's cache, not even one that shares the turn.
func (j *Job) withCache(ctx context.Context, p *program, work func(*importstate.State) verdict.Facts) verdict.Facts {
	leave, err := j.enter(ctx, lock.ProjectCache, p.project.Dir)
	if err != nil {
		return verdict.Refused(err)
	}
	defer leave()
	state, err := readImportState(ctx, p)
	if err != nil {
		return verdict.Facts{Refusal: err}
	}
	return work(state)
}

func readImportState(ctx context.Context, p *program) (*importstate.State, error) {
	project, err := p.project.Refreshed()
	if err != nil {
		return nil, err
	}
	return importstate.Read(ctx, project, p.engine.version)
}

// runImportCommand runs an import whose command the user wrote.
func (j *Job) runImportCommand(ctx context.Context) verdict.Facts {
	return j.withCache(ctx, j.primary(), func(state *importstate.State) verdict.Facts {
		facts := j.runImport(ctx, state, j.programs...)
		noteUnreadable(state, &facts)
		return facts
	})
}

// noteImport adds the one line that tells of an import which nobody asked for, before what else that has to say.
func noteImport(before *importstate.State, report verdict.Report, facts *verdict.Facts) {
	line := fmt.Sprintf("imported first (%.1fs)", report.Seconds)
	if len(before.Changes) > 0 {
		line += ", as " + importstate.Describe(before.Changes)
	}
	if report.Status != verdict.Passed {
		line += "; that failed, and `boundrun import` shows why: " + firstFault(report)
	}
	facts.Evidence.Notes = slices.Insert(facts.Evidence.Notes, 0, line)
}

func firstFault(report verdict.Report) string {
	switch {
	case report.Status != verdict.Failed || len(report.Errors) == 0:
		return report.Reason
	case report.Errors[0].File == "":
		return report.Errors[0].Message
	default:
		return report.Errors[0].File + ": " + report.Errors[0].Message
	}
}

func noteUnreadable(state *importstate.State, facts *verdict.Facts) {
	if len(state.Unreadable) > 0 {
		facts.AddNotes("skipped what cannot be read: " + nameAFew(state.Unreadable))
	}
}

// nameAFew gives the first few names, and counts the others.
func nameAFew(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

package check

import (
	"context"

	"boundrun/internal/audit"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// importAndLoad is one whole check of one project.
func importAndLoad(ctx context.Context, runner *run.Runner, request run.Request, files audit.Request) verdict.Report {
	job, err := runner.Open(ctx, request)
	if err != nil {
		return request.Refuse(ctx, err)
	}
	if err := job.TakeTurn(ctx); err != nil {
		return job.Conclude(ctx, verdict.Refused(err))
	}
	imported := job.Import(ctx)
	// The check goes on after errors, since it shows their causes better than the import does.
	if wasCutShort(verdict.Conclude(imported)) {
		return job.Conclude(ctx, imported)
	}
	for i := range imported.Commands {
		imported.Commands[i].Warnings = 0 // the editor's would make the count differ between a cold cache and a warm one
	}
	facts := Load(ctx, job, files, run.OwnEngine{})
	facts.Required = append(facts.Required, imported)
	return job.Conclude(ctx, facts)
}

// Load has an engine load files of a project that has been imported, and draws the conclusions.
func Load(ctx context.Context, job *run.Job, files audit.Request, engine run.OwnEngine) verdict.Facts {
	plan, err := audit.NewPlan(files, Setting(job))
	if err != nil {
		return verdict.Refused(err)
	}
	engine.Helper = plan.Helper()
	engine.Claims = plan.Claims
	facts, helperDir := job.RunOwnEngine(ctx, engine)
	plan.ReadAnswer(helperDir, &facts)
	return facts
}

// Setting gives what a check in the job depends on.
func Setting(job *run.Job) audit.Setting {
	options := job.Options()
	return audit.Setting{Project: job.Project(), Version: job.Engine().Version, Exclude: options.Exclude, Rules: options.Rules}
}

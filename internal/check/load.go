package check

import (
	"context"

	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// importAndLoad is one whole check of one project.
func importAndLoad(ctx context.Context, runner *run.Runner, request run.Request, files choice) verdict.Report {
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
	facts := checkFiles(ctx, job, files)
	facts.Required = append(facts.Required, imported)
	return job.Conclude(ctx, facts)
}

func checkFiles(ctx context.Context, job *run.Job, files choice) verdict.Facts {
	p, err := readProject(job, files)
	if err != nil {
		return verdict.Refused(err)
	}
	facts := p.inspect(ctx, job)
	p.describe(&facts)
	return facts
}

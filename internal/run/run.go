// Package run carries one run from its command to its report. Start reading at Runner.Run.
//
// A turn is the time in which a run has its project to itself. All engine starts of one run, such as
// an import and then the game, happen in one turn, and so does the writing of its report.
package run

import (
	"context"
	"fmt"
	"time"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

// Runner carries out requests, one after another.
type Runner struct {
	Supervisor *supervise.Supervisor
	Attended   bool // a person is at the terminal
	Listener   Listener

	holder *Job      // that has a turn, or nil
	readBy time.Time // until when the caller may take to read the output
}

// Listener hears of what cannot wait for the report.
type Listener interface {
	// Importing is called when an import begins whose output is hidden.
	Importing(cause string)
}

// Run carries out a command or an import, and stores its report, whatever the ending.
// Commands that do more open a Job, and take the same steps themselves.
func (r *Runner) Run(ctx context.Context, request Request) verdict.Report {
	job, err := r.Open(ctx, request)
	if err != nil {
		return request.Refuse(ctx, err)
	}
	return job.Conclude(ctx, job.run(ctx))
}

func (j *Job) run(ctx context.Context) verdict.Facts {
	switch j.primary().kind {
	case godot.PersonsEditor:
		return runEditor(ctx, j.primary())
	case godot.Question:
		return j.RunCommand(ctx)
	}
	if j.Task == config.Import {
		return j.importIfDue(ctx, j.primary(), asAsked)
	}
	if err := j.TakeTurn(ctx); err != nil {
		return verdict.Refused(err)
	}
	if j.primary().kind == godot.ImportRun {
		return j.runImportCommand(ctx)
	}
	imports, err := j.ImportIfDue(ctx)
	if err != nil {
		return verdict.Refused(err)
	}
	facts := j.RunCommand(ctx)
	facts.Incidental = append(facts.Incidental, imports...)
	return facts
}

// RunCommand runs the user's command, behind a gate's servers if there are any.
func (j *Job) RunCommand(ctx context.Context) verdict.Facts {
	return j.runPrograms(ctx, j.programs...)
}

// runPrograms runs one tree of processes, and looks at what it has left.
func (j *Job) runPrograms(ctx context.Context, programs ...*program) verdict.Facts {
	prepared, err := j.prepare(programs...)
	if err != nil {
		return verdict.Refused(err)
	}
	facts := prepared.supervise(ctx)
	prepared.inspect(ctx, &facts)
	return facts
}

// Finish follows the last report of a request. It lets other runs go, and only then waits for the caller to read
// the output. The report changes only if that output is lost, or the wait is interrupted.
func (r *Runner) Finish(ctx context.Context, request Request, report verdict.Report) verdict.Report {
	r.Release()
	if request.ShowsOutput() {
		lost := r.deliverOutput(ctx)
		if amended, changed := verdict.Amend(report, context.Cause(ctx), lost); changed {
			report = request.Reports.Store(amended)
		}
	}
	return request.streams.Store(report)
}

func (r *Runner) deliverOutput(ctx context.Context) (lost error) {
	deadline := r.readBy
	if r.Attended { // a person may be reading through a pager
		deadline = time.Time{}
	}
	for _, writer := range []*logfile.AsyncWriter{r.Supervisor.Stdout, r.Supervisor.Stderr} {
		writer.Flush(ctx, deadline)
		if err := writer.Err(); err != nil && !platform.ReaderLeft(err) {
			lost = fmt.Errorf("some of the output was lost: %w", err)
		}
	}
	return lost
}

package run

import (
	"context"
	"slices"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// OwnEngine is a start of the job's engine for boundrun's own purposes. It has no window, an empty user://,
// the job's limits and lists of errors, and nothing that was asked of the user's command.
type OwnEngine struct {
	Args   []string // that follow --headless and --path
	Path   string   // the folder for --path, if it is not the project's
	Helper *godot.Helper
	// Claims is as in judge.Subject.
	Claims func(logfile.Stream, godot.Record) bool
}

// RunOwnEngine runs it to its end. The helper's folder stays until the turn is over.
func (j *Job) RunOwnEngine(ctx context.Context, own OwnEngine) (facts verdict.Facts, helperDir string) {
	p := j.primary().withArgs(own.Args...)
	if own.Path != "" {
		p.setArgs(slices.Concat([]string{p.engine.version.HeadlessArg(), "--path", own.Path}, own.Args))
	}
	p.helper = own.Helper
	p.claims = own.Claims
	prepared, err := j.prepare(p)
	if err != nil {
		return verdict.Refused(err), ""
	}
	facts = prepared.supervise(ctx)
	prepared.inspect(ctx, &facts)
	return facts, prepared.primary().helperDir
}

// withArgs gives the same engine on the same project, as an OwnEngine with these arguments.
func (p *program) withArgs(args ...string) *program {
	e := *p.engine
	own := &program{
		dir:        p.dir,
		path:       p.path,
		options:    p.options.ForInternalRun(),
		engine:     &e,
		lockedDir:  p.lockedDir,
		project:    p.project,
		isInternal: true,
	}
	own.setArgs(slices.Concat([]string{e.version.HeadlessArg(), "--path", p.project.Dir}, args))
	own.words = slices.Concat([]string{godot.BareWord}, e.Args)
	return own
}

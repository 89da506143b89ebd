package run

import (
	"cmp"
	"context"
	"slices"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// OwnEngine is a start of the job's engine for boundrun's own purposes. It has no window, an empty user://,
// the job's limits and lists of errors, and nothing that was asked of the user's command.
type OwnEngine struct {
	Args   []string // that follow --headless and --path
	Path   string   // the folder for --path, if it is not the project's
	Helper *godot.Helper
}

// HelperOutput is what the helper of an OwnEngine has left.
type HelperOutput struct {
	Dir        string // which stays until the turn is over
	Transcript godot.Transcript
}

// RunOwnEngine runs it to its end.
func (j *Job) RunOwnEngine(ctx context.Context, own OwnEngine) (verdict.Facts, HelperOutput) {
	p := j.primary().withArgs(own.Args...)
	p.setArgs(slices.Concat([]string{p.engine.version.HeadlessArg(), "--path", cmp.Or(own.Path, p.project.Dir)}, own.Args))
	p.kind, p.helper = godot.ScriptRun, own.Helper
	prepared, err := j.prepare(p)
	if err != nil {
		return verdict.Refused(err), HelperOutput{}
	}
	facts := prepared.supervise(ctx)
	prepared.inspect(ctx, &facts)
	return facts, HelperOutput{prepared.primary().helperDir, prepared.primary().judge.Transcript()}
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

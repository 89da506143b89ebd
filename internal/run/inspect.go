package run

import (
	"cmp"
	"context"
	"slices"

	"boundrun/internal/artifact"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// noteFilesBefore remembers what inspect compares with.
func (t *tree) noteFilesBefore() {
	primary := t.primary()
	t.outputs = artifact.ExpectOutputs(primary.options, primary.project.Dir)
	t.projectFile = artifact.SnapshotProjectFile(primary.project, t.job.lastingDir, primary.kind.UsesEditor())
	t.scripts = t.namedScripts()
}

// inspect adds to the facts what the files show, while the project is still this run's.
func (t *tree) inspect(ctx context.Context, facts *verdict.Facts) {
	j := t.job
	for _, s := range t.starts {
		s.leaveHome(facts)
		j.confirmVersion(ctx, s, facts)
		s.noteMissedImport(ctx, facts)
	}
	if facts.Result.Ending.Completed() {
		t.outputs.Check(ctx, facts)
	}
	t.projectFile.Check(facts)
}

func exitedWell(facts *verdict.Facts) bool {
	return facts.EngineExitCode != nil && *facts.EngineExitCode == 0
}

// namedScripts describes the scripts that the commands name, as they are before the run.
func (t *tree) namedScripts() []verdict.File {
	var scripts []verdict.File
	for _, s := range t.starts {
		if s.engine == nil {
			continue
		}
		args := s.engine.parsed
		script := cmp.Or(s.autoload, args.Script)
		if script == "" {
			continue
		}
		use := verdict.Run
		if args.CheckOnly {
			use = verdict.Compiled
		}
		file := artifact.DescribeScript(godot.ResourcePath(script, s.project.Dir), args.Dir, use)
		if file.SHA256 != "" && !slices.Contains(scripts, file) {
			scripts = append(scripts, file)
		}
	}
	return scripts
}

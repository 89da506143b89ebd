package run

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/supervise"
)

// An engine answers --version at once; only a cold disk or a virus scanner takes this long.
const versionLimit = 10 * time.Second

// learnVersion asks the engine for its version, once for each binary.
func (r *Runner) learnVersion(ctx context.Context, p *program) error {
	dir, err := stateDir()
	if err != nil {
		return err
	}
	e := p.engine
	words := []string{e.binary.Path}
	if e.Under("flatpak") {
		flatpak, err := findProgram(e.Prefix[e.PrefixIndex("flatpak")], p.dir)
		if err != nil {
			return err
		}
		words = []string{flatpak, "run", e.Engine}
	}
	e.memo = godot.NewVersionMemo(dir, words)
	version, known := e.memo.Recall()
	if !known {
		version = r.askVersion(ctx, words, p)
	}
	if !version.Known() && p.project.Major() == 3 { // the project knows which it is for
		version.Major = 3
	}
	e.version = version
	if version.Major == 3 {
		p.setArgs(e.Args)
	}
	return nil
}

func (r *Runner) askVersion(ctx context.Context, words []string, p *program) godot.Version {
	bounds := limits.Limits{Timeout: versionLimit, MaxMemory: p.options.Limits.MaxMemory}
	if timeout := p.options.Limits.Timeout; timeout > 0 {
		bounds.Timeout = min(timeout, versionLimit)
	}
	output, ending := r.outputOf(ctx, slices.Concat(words, []string{"--version"}), p.dir, bounds, func(output []byte) bool {
		return godot.FindVersion(output).Known()
	})
	version := godot.FindVersion(output)
	hadItsTime := ending.Completed() || (ending == supervise.TimedOut && bounds.Timeout == versionLimit)
	if hadItsTime {
		p.engine.memo.Remember(version)
	}
	return version
}

// confirmVersion asks the engine again if its banner differs from what was remembered, as when a script or a
// Flatpak stands before an engine that was replaced. A run whose arguments were for another version proves nothing.
func (j *Job) confirmVersion(ctx context.Context, s *start, facts *verdict.Facts) {
	if s.engine == nil || s.kind == godot.Question {
		return
	}
	assumed := s.engine.version
	if banner := s.judge.Banner(); !banner.Known() || banner.SameRelease(assumed) {
		return
	}
	s.engine.memo.Forget()
	err := j.runner.learnVersion(ctx, s.program)
	actual := s.engine.version
	if err != nil || !actual.Known() {
		return
	}
	gotWrongLog := assumed.TakesLogFile(runtime.GOOS) && !actual.TakesLogFile(runtime.GOOS)
	gotWrongHelper := s.helper != nil && (assumed.Major == 3) != (actual.Major == 3)
	if gotWrongLog || gotWrongHelper {
		facts.ProofErr = fmt.Errorf("the engine has become %s, and was given arguments for the version that it was; run the command again", actual.Text)
	}
}

// EngineVersion asks an engine for its version, once for each binary.
func (r *Runner) EngineVersion(ctx context.Context, found godot.Engine, dir string) (godot.Version, error) {
	p := &program{dir: dir, engine: &engine{binary: found}}
	err := r.learnVersion(ctx, p)
	return p.engine.version, err
}

// FittingEngine gives the engine that was found unless, when asked, it is of another major version than the project's,
// nobody has named it, and one that fits is installed.
func (r *Runner) FittingEngine(ctx context.Context, request Request, found godot.Engine, project godot.Project) godot.Engine {
	if found.WasNamed() || project.Major() == 0 {
		return found
	}
	if version, _ := r.EngineVersion(ctx, found, project.Dir); !version.Known() || version.Major == project.Major() {
		return found
	}
	for other := range request.search(request.Resolve("engine", "offscreen")).Installed() {
		if version, _ := r.EngineVersion(ctx, other, project.Dir); version.Major == project.Major() {
			return other
		}
	}
	return found
}

package supervise

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

// child is a command that was started.
type child struct {
	pid     int
	exit    *platform.Exit // nil unless it ended by itself
	state   commandState
	capture *logfile.Capture
	adviser *adviser
}

func (r *run) startNext() error {
	command := r.job.Commands[len(r.started)]
	c := &child{state: commandState{startedAt: r.clock.Read(time.Now())}, adviser: newAdviser(command.Observer, r.news, r.advised)}
	if len(r.started) > 0 {
		r.fromServers, _ = r.tree.Members()
	}
	start := platform.Command{Path: command.Path, Args: command.Args, Dir: command.Dir, Env: r.environment(command), Stdin: r.supervisor.Stdin}
	var err error
	if !command.Input || start.Stdin == nil {
		start.Stdin, err = os.Open(os.DevNull)
		if err != nil {
			return err
		}
		defer start.Stdin.Close()
	}
	config := logfile.Config{Sink: c.adviser.lines, SaveTo: command.SaveTo, Followed: command.Followed}
	if command.Shown {
		config.Stdout = r.supervisor.Stdout
		config.Stderr = r.supervisor.Stderr
	}
	c.capture, err = logfile.NewCapture(config)
	if err != nil {
		return err
	}
	start.Stdout, start.Stderr = c.capture.WriteEnds()

	c.pid, err = r.tree.Start(start)
	if err != nil {
		c.capture.Discard()
		c.adviser.asker.stop()
		return fmt.Errorf("%w %s: %w", ErrCannotRun, command.Path, err)
	}
	c.capture.Start()
	r.started = append(r.started, c)
	return nil
}

func (r *run) environment(command Command) []string {
	env := slices.Concat(os.Environ(), command.Env)
	for _, earlier := range r.started {
		env = append(env, earlier.state.advice.NextEnv...)
	}
	if r.turn != nil {
		env = append(env, r.turn.lock.Inheritance())
	}
	if command.Dir != "" {
		env = append(env, "PWD="+command.Dir)
	}
	return (&exec.Cmd{Env: env}).Environ() // keeps the last of each name
}

// collectExits takes in the exits that have come, so that none is mistaken for an end that boundrun caused.
func (r *run) collectExits() {
	for range len(r.tree.Exits()) {
		r.noteExit(<-r.tree.Exits())
	}
}

func (r *run) noteExit(exit platform.Exit) {
	r.result.Peak = max(r.result.Peak, limits.Size(exit.PeakBytes))
	for _, c := range r.started {
		if c.pid == exit.PID && c.exit == nil {
			c.exit = &exit
			c.state.exited = true
			c.state.exitedAt = r.clock.Read(time.Now())
		}
	}
}

// askObservers does not wait for the answers; collectAdvice takes them in.
func (r *run) askObservers(now time.Duration) {
	for _, c := range r.started {
		c.adviser.ask(Activity{
			Elapsed:        now,
			IdleFor:        r.result.IdleFor,
			Members:        r.sampler.members,
			Stalled:        c.capture.Stalled(),
			StackRequested: r.result.StackRequested,
		})
	}
}

func (r *run) collectAdvice(now time.Duration) {
	for _, c := range r.started {
		advice := c.adviser.latest()
		if advice.Stop && !c.state.advice.Stop {
			c.state.stopAdvisedAt = now
		}
		c.state.advice = advice
		c.state.stalled = c.capture.Stalled()
	}
}

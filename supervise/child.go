package supervise

import (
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
	capture *logfile.Capture // nil without an observer
	adviser *adviser         // likewise
}

func (c Command) addedEnv() []string {
	if c.Env == nil {
		return nil
	}
	return c.Env()
}

// fetchNextEnv asks for the next command's environment beside the loop, since it may come from a server's observer.
func (r *run) fetchNextEnv() {
	if r.nextEnv != nil {
		return
	}
	next := r.job.Commands[len(r.started)]
	env := make(chan []string, 1)
	r.nextEnv = env
	go func() { env <- next.addedEnv() }()
}

func (r *run) startNext(addedEnv []string) error {
	command := r.job.Commands[len(r.started)]
	c := &child{state: commandState{startedAt: r.clock.Read(time.Now())}}
	if len(r.started) > 0 {
		r.fromServers, _ = r.tree.Members()
	}
	start := platform.Command{
		Path:     command.Path,
		Args:     command.Args,
		Dir:      command.Dir,
		Delegate: command.Delegate,
		Env:      r.environment(command, addedEnv),
		Stdin:    r.supervisor.Stdin,
		Stdout:   os.Stdout,
		Stderr:   os.Stderr,
	}
	var err error
	if !command.Input || start.Stdin == nil {
		start.Stdin, err = os.Open(os.DevNull)
		if err != nil {
			return err
		}
		defer start.Stdin.Close()
	}
	if command.Observer == nil {
		c.state.advice = Advice{Ready: true, ExpectationsMet: true}
	} else {
		c.adviser = newAdviser(command.Observer, r.news, r.advised)
		c.capture, err = logfile.NewCapture(r.captureConfig(command, c.adviser))
		if err != nil {
			return err
		}
		start.Stdout, start.Stderr = c.capture.WriteEnds()
	}

	c.pid, err = r.tree.Start(start)
	if err != nil {
		if c.capture != nil {
			c.capture.Discard()
		}
		return &StartError{Path: command.Path, Err: err}
	}
	if c.capture != nil {
		c.capture.Start()
	}
	r.started = append(r.started, c)
	return nil
}

func (r *run) captureConfig(command Command, adviser *adviser) logfile.Config {
	config := logfile.Config{Sink: adviser.lines, SaveTo: command.SaveTo, Followed: command.Followed}
	if command.Shown {
		config.Stdout = r.supervisor.Stdout
		config.Stderr = r.supervisor.Stderr
	}
	return config
}

func (r *run) environment(command Command, added []string) []string {
	env := slices.Concat(os.Environ(), r.upkeep.environment(), added)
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
		if c.adviser != nil {
			c.adviser.ask(Activity{
				Elapsed:        now,
				IdleFor:        r.result.IdleFor,
				Members:        r.sampler.members,
				Stalled:        c.capture.Stalled(),
				StackRequested: r.result.StackRequested,
			})
		}
	}
}

func (r *run) collectAdvice(now time.Duration) {
	for _, c := range r.started {
		if c.adviser == nil {
			continue
		}
		advice := c.adviser.latest()
		if advice.Stop && !c.state.advice.Stop {
			c.state.stopAdvisedAt = now
		}
		c.state.advice = advice
		c.state.stalled = c.capture.Stalled()
	}
}

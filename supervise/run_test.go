package supervise

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

func TestExitAndOutputReachTheResult(t *testing.T) {
	var seen observer
	result := runJob(t, Job{Commands: single(actor(t, &seen, "print=hello", "exit=3"))}, Exited)
	command := result.Commands[0]
	if command.Exit.Code != 3 || command.Output.ReadErr != nil || seen.String() != "hello\n" {
		t.Errorf("have %+v and the output %q", command, seen.String())
	}
}

func TestCommandThatCannotStart(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	result := runJob(t, Job{Commands: single(Command{Path: missing, Args: []string{missing}, Observer: &observer{}})}, Broken)
	if !errors.Is(result.Err, ErrCannotRun) || len(result.Commands) != 0 {
		t.Errorf("have %+v", result)
	}
}

func TestClientStartsWithWhatItsServerSaid(t *testing.T) {
	var server, client observer
	server.advise = func(Activity) Advice {
		return Advice{Ready: server.has("\n"), NextEnv: []string{"PORT=" + strings.TrimSpace(server.String())}, ExpectationsMet: true}
	}
	last := actor(t, &client, "env=PORT")
	result := runJob(t, Job{
		Commands: []Command{actor(t, &server, "print=4711", "hang"), last},
		IsWorker: func(platform.Program) bool { return true },
	}, Exited)
	if client.String() != "4711\n" || result.Commands[0].Exit != nil {
		t.Errorf("the client printed %q, and the server ended with %v", client.String(), result.Commands[0].Exit)
	}
	if len(result.Swept)+len(result.Unfinished) > 0 {
		t.Errorf("the server was taken for a leftover: %+v", result)
	}
}

func TestHangIsAnEndingWithItsReason(t *testing.T) {
	seen := observer{advise: func(activity Activity) Advice {
		if activity.IdleFor > 0 {
			return Advice{Hang: "idle"}
		}
		return Advice{PollFast: true}
	}}
	result := runJob(t, Job{Commands: single(actor(t, &seen, "hang"))}, Hung)
	if result.Hang != "idle" || result.IdleFor == 0 || result.Commands[0].Exit != nil {
		t.Errorf("have %+v", result)
	}
}

func TestLimitsWaitForNoObserverOrListener(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct {
		limits limits.Limits
		want   Ending
	}{
		"clock":  {limits.Limits{Timeout: 2 * time.Second}, TimedOut},
		"memory": {limits.Limits{MaxMemory: 100 * limits.MB}, OverCap},
	} {
		t.Run(name, func(t *testing.T) {
			block := blocker(t)
			stuck := observer{afterLines: func([]byte) { block() }, advise: func(Activity) Advice { block(); return Advice{} }}
			s := newSupervisor(io.Discard)
			s.Listener = listener{block: block}
			job := Job{Commands: single(actor(t, &stuck, "print=a", "milliseconds=300", "megabytes=150", "hang")), Limits: c.limits}
			result := runWithin(t.Context(), t, s, job, c.want)
			if stuck.has("a") && !errors.Is(result.Commands[0].Output.ReadErr, logfile.ErrUnjudged) {
				t.Errorf("the shortfall was not reported: %+v", result.Commands[0].Output)
			}
		})
	}
}

func TestSmallCapIsCheckedBeforeItCanBePassed(t *testing.T) {
	for maxMemory, want := range map[limits.Size]time.Duration{
		0:               firstSample,
		3 * limits.GB:   firstSample,
		128 * limits.MB: time.Second / 32,
	} {
		if have := untilFirstSample(limits.Limits{MaxMemory: maxMemory}); have != want {
			t.Errorf("under a cap of %v the first sample comes after %v, want %v", maxMemory, have, want)
		}
	}
}

func TestAdviceIsHeardWhileLinesBlock(t *testing.T) {
	slow(t)
	block := blocker(t)
	stuck := observer{afterLines: func([]byte) { block() }}
	stuck.advise = func(activity Activity) Advice { return Advice{Stop: activity.Stalled, PollFast: true} }
	job := Job{Commands: single(actor(t, &stuck, "print=a", "hang")), Limits: limits.Limits{Timeout: 5 * time.Second}}
	result := runJob(t, job, StoppedByObserver)
	if !errors.Is(result.Commands[0].Output.ReadErr, logfile.ErrUnjudged) {
		t.Errorf("a run could pass with its output unjudged: %+v", result.Commands[0].Output)
	}
}

func TestSlowObserverGetsTheLastLine(t *testing.T) {
	slow(t)
	const lines = 3000
	seen := observer{afterLines: func(block []byte) { time.Sleep(time.Duration(len(block)) * 60 * time.Microsecond) }}
	result := runJob(t, Job{Commands: single(actor(t, &seen, "lines=3000", "print=the end"))}, Exited)
	if have := strings.Count(seen.String(), "\n"); have != lines+1 || result.Commands[0].Output.ReadErr != nil {
		t.Errorf("%d lines were judged: %+v", have, result.Commands[0].Output)
	}
}

func TestSignalDoesNotWaitForTheObserver(t *testing.T) {
	slow(t)
	for name, steps := range map[string][]string{"in the run": {"print=a", "hang"}, "in the drain": {"print=a"}} {
		t.Run(name, func(t *testing.T) {
			ctx, interrupt := context.WithCancelCause(t.Context())
			defer interrupt(nil)
			signal := platform.Interrupt{Signal: syscall.SIGTERM}
			block := blocker(t)
			stuck := observer{afterLines: func([]byte) {
				time.Sleep(300 * time.Millisecond)
				interrupt(signal)
				block()
			}}
			result := runWithin(ctx, t, newSupervisor(io.Discard), Job{Commands: single(actor(t, &stuck, steps...))}, Interrupted)
			if !errors.Is(result.Err, signal) {
				t.Errorf("the cause is %v", result.Err)
			}
		})
	}
}

func TestNothingStartsAfterASignal(t *testing.T) {
	ended, end := context.WithCancel(t.Context())
	end()
	if result := runWithin(ended, t, newSupervisor(io.Discard), Job{Commands: single(actor(t, &observer{}))}, Interrupted); len(result.Commands) > 0 {
		t.Error("a command was started after the signal")
	}
}

func TestStackIsJudgedButNotShown(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("stacks are requested only on Linux")
	}
	var caller transcript
	var told, toldInTime atomic.Bool
	var seen observer
	seen.afterLines = func([]byte) { toldInTime.Store(told.Load()) }
	seen.advise = func(activity Activity) Advice {
		told.Store(activity.StackRequested)
		if seen.has("stuck") {
			return Advice{Hang: "stuck", StackRead: seen.has("the stack")}
		}
		return Advice{}
	}
	// The handler first waits for a slow program, as that of an engine does for addr2line.
	command := shell(t, &seen, `exec 2>&-; trap 'sleep 60; echo the stack' ILL; trap 'echo asked to end' TERM; echo stuck; while :; do sleep 60 & wait; done`)
	command.Shown = true
	s := newSupervisor(&caller)
	job := Job{Commands: single(command), DumpsStack: func(p platform.Program) bool { return len(p.Args) > 0 && p.Args[0] == "sh" }}

	result := runWithin(t.Context(), t, s, job, Hung)
	s.Stdout.Flush(t.Context(), time.Time{})
	if !result.StackRequested || result.Commands[0].Exit != nil || !toldInTime.Load() {
		t.Errorf("told in time: %v; have %+v", toldInTime.Load(), result)
	}
	if seen.String() != "stuck\nthe stack\n" || caller.String() != "stuck\n" {
		t.Errorf("the observer got %q, and the caller %q", seen.String(), caller.String())
	}
}

func TestProcessWithoutAHandlerIsEndedAsUsual(t *testing.T) {
	var caller transcript
	var seen observer
	seen.advise = func(Activity) Advice { return Advice{Hang: seen.String()} }
	command := shell(t, &seen, `trap 'echo last words; exit' TERM; echo stuck; while :; do sleep 60 & wait; done`)
	command.Shown = true
	s := newSupervisor(&caller)

	result := runWithin(t.Context(), t, s, Job{Commands: single(command), DumpsStack: func(platform.Program) bool { return true }}, Hung)
	s.Stdout.Flush(t.Context(), time.Time{})
	if result.StackRequested || !caller.has("last words") {
		t.Errorf("the caller got %q; have %+v", caller.String(), result)
	}
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"boundrun/internal/config"
	"boundrun/internal/gate"
	"boundrun/internal/run"
	"boundrun/internal/shim"
	"boundrun/internal/task"
	"boundrun/internal/verdict"
	"boundrun/platform"
	"boundrun/supervise"
)

// app is what every command works with.
type app struct {
	dir      string
	shim     shim.Call
	setupErr error // a run fails for it, with a report
	console  *console
	runner   *run.Runner
	code     int // the exit code, once a subcommand has set it
}

func newApp(argv0 string, pauses <-chan bool) *app {
	stdin := os.Stdin
	attended := isTerminal(os.Stdin)
	if attended && platform.InBackground() {
		stdin = nil
		attended = false
	}
	console := newConsole(attended)
	supervisor := &supervise.Supervisor{Stdin: stdin, Stdout: console.stdout, Stderr: console.stderr, Pauses: pauses, Listener: console}
	dir, dirErr := os.Getwd()
	if dirErr != nil {
		dirErr = fmt.Errorf("cannot tell the working directory: %w", dirErr)
	}
	call, shimErr := shim.Enter(argv0)
	return &app{
		dir:      dir,
		shim:     call,
		setupErr: cmp.Or(dirErr, shimErr),
		console:  console,
		runner:   &run.Runner{Supervisor: supervisor, Attended: attended, Listener: console},
	}
}

// runTask carries out a command line that ends in a report, prints its summary, and gives the exit code.
func (a *app) runTask(ctx context.Context, line config.CommandLine) int {
	line.Err = cmp.Or(line.Err, a.setupErr)
	if a.shim.FromScript() {
		a.shim.Begin()
	}
	request := run.NewRequest(line, a.shim)
	var report verdict.Report
	if request.Task == config.Verify {
		report = a.verify(ctx, request)
	} else {
		report = task.Run(ctx, a.runner, request)
	}
	if a.shim.FromScript() {
		return a.endAsEngine(ctx, request, report)
	}
	report = a.runner.Finish(ctx, request, report)
	a.console.summarise(report, request.ShowsOutput())
	return report.Code()
}

// verify prints each gate's summary as it ends.
func (a *app) verify(ctx context.Context, request run.Request) verdict.Report {
	verification, err := gate.New(a.runner, request)
	if err != nil {
		return request.Refuse(ctx, err)
	}
	for report := range verification.Run(ctx) {
		if !verification.HasOneGate() { // its summary is that of the verification
			a.console.summarise(report, false)
		}
	}
	return verification.Conclude(ctx)
}

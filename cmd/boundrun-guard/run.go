package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"boundrun/internal/guard"
	"boundrun/limits"
)

const minFreeVariable = "BOUNDRUN_MIN_FREE"

func run(g guard.Guard, _ []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends a guard that is stuck on its log
	g.Log = func(line string) { fmt.Fprintln(os.Stderr, time.Now().Format(time.DateTime), "boundrun-guard:", line) }
	return g.Run(ctx)
}

// withGuard gives a command the guard's flags. act gets the guard that they and the environment describe,
// and the flags that describe it with no environment.
func withGuard(command *cobra.Command, act func(g guard.Guard, flags []string) error) *cobra.Command {
	g := guard.Guard{Machine: guard.ThisMachine{}, MinFree: limits.Defaults(runtime.GOOS).MinFree}
	minFree := command.Flags().String("min-free", "",
		fmt.Sprintf("act when free system memory is below `X`, a percentage or a size; also %s (default %v)", minFreeVariable, g.MinFree))
	command.Flags().BoolVar(&g.DryRun, "dry-run", false, "log which engine would be ended, and end none")
	command.Args = cobra.NoArgs
	command.RunE = func(*cobra.Command, []string) (err error) {
		var flags []string
		source, text := minFreeVariable, os.Getenv(minFreeVariable)
		if command.Flags().Changed("min-free") {
			source, text = "--min-free", *minFree
		}
		if text != "" || source != minFreeVariable {
			if g.MinFree, err = limits.ParseFloor(text); err != nil || g.MinFree == (limits.Floor{}) {
				return fmt.Errorf("%s is %q; want a percentage such as 15%% or a size such as 1GB, since 0 leaves nothing to guard", source, text)
			}
			flags = append(flags, "--min-free="+strings.Join(strings.Fields(text), ""))
		}
		if g.DryRun {
			flags = append(flags, "--dry-run")
		}
		return act(g, flags)
	}
	return command
}

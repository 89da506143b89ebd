package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"

	"boundrun/dev/bench"
)

func benchmark(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintln(flags.Output(), "go run ./dev bench [FLAG...] [PROJECT]\n\nIt measures on a copy of the folder PROJECT, or else on a generated game.")
		flags.PrintDefaults()
	}
	only := flags.String("only", "", "measure only these `ROWS`, with commas between them: "+strings.Join(bench.Rows(), ", "))
	scale := flags.Int("scale", 1, "multiply the sizes by `N`")
	hog := flags.Int("hog", 0, "be the child that takes `MB` of memory at 1 GB a second")
	_ = flags.Parse(args) // it exits on an error
	switch {
	case *hog > 0:
		bench.TakeMemory(*hog)
		return nil
	case runtime.GOOS != "linux":
		return fmt.Errorf("the peers are those of Linux, and this is %s", runtime.GOOS)
	case flags.NArg() > 1:
		return fmt.Errorf("%q follows the project; give one project, after the flags", flags.Arg(1))
	}
	plan := bench.Plan{Rows: strings.FieldsFunc(*only, func(r rune) bool { return r == ',' }), Project: flags.Arg(0), Scale: *scale}
	if err := plan.Validate(); err != nil {
		return err
	}
	boundrun, err := build()
	if err != nil {
		return err
	}
	var chosen engine
	if plan.NeedsEngine() {
		if chosen, err = defaultEngine(ctx); err != nil {
			return err
		}
		if !chosen.version.AtLeast(4, 3) {
			return fmt.Errorf("the benchmark needs Godot 4.3 or later, and %s is %s", chosen.path, chosen.version.Text)
		}
	}
	return plan.Run(boundrun, chosen.path, os.Stdout)
}

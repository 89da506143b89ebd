package main

import (
	"context"
	"fmt"
	"os"
	"strings"
)

func demo(ctx context.Context) error {
	chosen, err := defaultEngine(ctx)
	if err != nil {
		return err
	}
	example := "examples/game"
	if chosen.version.Major == 3 {
		example = "examples/godot3"
	}
	boundrun, err := build()
	if err != nil {
		return err
	}
	fmt.Printf("$ export GODOT_BIN=%s\n", chosen.path)
	for _, step := range []struct {
		about, flags, script string
		want                 int
	}{
		{"A run that passes.", "", "run.gd", 0},
		{"An error after which the engine exits with 0.", "", "hidden_error.gd", 1},
		{"A run that never ends.", "--timeout 3s ", "hang.gd", 124},
	} {
		line := step.flags + "godot --headless --path " + example + " -s res://tests/" + step.script
		fmt.Printf("\n# %s\n$ bin/boundrun %s\n", step.about, line)
		command := shown(boundrun, strings.Fields(line)...)
		command.Env = append(os.Environ(), "GODOT_BIN="+chosen.path)
		err := command.Run()
		if command.ProcessState == nil {
			return err
		}
		code := command.ProcessState.ExitCode()
		fmt.Println("exit code", code)
		if code != step.want {
			return fmt.Errorf("that should have been %d", step.want)
		}
	}
	return nil
}

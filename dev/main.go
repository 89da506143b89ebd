// Command dev does the jobs of a checkout, with nothing but Go installed:
//
//	go run ./dev demo              run the example game: a pass, a hidden error and a hang
//	go run ./dev test [ARG...]     run the tests; arguments go to `go test`
//	go run ./dev bench [PROJECT]   measure boundrun beside its peers (Linux)
//	go run ./dev engine [VERSION]  print the path of the demo's engine, or of an official build
//
// Each gets Godot 4 first, if there is none.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

var errUsage = errors.New("want demo, test [ARG...], bench [FLAG...] [PROJECT] or engine [VERSION]")

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "dev:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if _, err := os.Stat(filepath.Join("cmd", "boundrun")); err != nil {
		return errors.New("run this from the top of the checkout")
	}
	if len(args) == 0 {
		return errUsage
	}
	switch args[0] {
	case "demo":
		return demo(ctx)
	case "test":
		return test(ctx, args[1:])
	case "bench":
		return benchmark(ctx, args[1:])
	case "engine":
		return printEngine(ctx, args[1:])
	default:
		return errUsage
	}
}

// shown is a command whose output the user sees.
func shown(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Stdin = os.Stdin
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	return command
}

// build makes bin/boundrun as a release does.
func build() (string, error) {
	path, err := filepath.Abs(filepath.Join("bin", "boundrun"))
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	command := shown("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/boundrun")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	return path, command.Run()
}

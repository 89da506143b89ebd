package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// benchmark is a scratch project in which boundrun and its peers take turns.
type benchmark struct {
	boundrun string
	dir      string
	scale    int
}

// work is some rows of the table.
type work struct {
	name    string
	measure func(benchmark)
}

func works() []work {
	return []work{
		{"start", benchmark.start},
		{"output", benchmark.output},
		{"watch", benchmark.watch},
		{"hog", benchmark.hog},
		{"turns", benchmark.turns},
		{"lost", benchmark.lost},
		{"check", benchmark.check},
		{"import", benchmark.importTest},
		{"edit", benchmark.editToVerdict},
	}
}

// bench prints a Markdown table. A measurement that cannot be made ends it.
func bench(ctx context.Context, args []string) error {
	var names []string
	for _, w := range works() {
		names = append(names, w.name)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	scale := flags.Int("scale", 1, "multiply the sizes by `N`")
	only := flags.String("only", "", "measure only the `WORK`: "+strings.Join(names, ", "))
	hog := flags.Int("hog", 0, "be the child that takes `MB` of memory at 1 GB a second")
	_ = flags.Parse(args) // it exits on an error
	switch {
	case *hog > 0:
		takeMemory(*hog)
		return nil
	case runtime.GOOS != "linux":
		return fmt.Errorf("the peers are those of Linux, and this is %s", runtime.GOOS)
	case *only != "" && !slices.Contains(names, *only):
		return fmt.Errorf("-only %s: want one of %s", *only, strings.Join(names, ", "))
	}
	chosen, err := defaultEngine(ctx)
	if err != nil {
		return err
	}
	mustSucceed(os.Setenv("GODOT_BIN", chosen.path))
	boundrun, err := build()
	if err != nil {
		return err
	}
	fmt.Print("| Work | Peer | boundrun | Peer's | Result |\n|---|---|---|---|---|\n")
	for _, w := range works() {
		if *only == "" || *only == w.name {
			measureApart(w, boundrun, *scale)
		}
	}
	return nil
}

// measureApart gives the work a project and a home of its own.
func measureApart(w work, boundrun string, scale int) {
	b := benchmark{boundrun: boundrun, scale: scale, dir: must(os.MkdirTemp("", "boundrun-bench-"))}
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.write("project.godot", "config_version=5\n")
	b.write("boundrun.toml", "timeout = \"30m\"\nignore = [\"a known flaw\"]\n")
	w.measure(b)
}

func printRow(cells ...string) {
	fmt.Println("| " + strings.Join(cells, " | ") + " |")
}

func printRatio(work, peer string, ours, theirs time.Duration) {
	printRow(work, peer, formatTime(ours), formatTime(theirs), fmt.Sprintf("%.2f×", float64(ours)/float64(theirs)))
}

func formatTime(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

// must ends a benchmark that has gone wrong, since its figures would mean nothing.
func must[T any](value T, err error) T {
	mustSucceed(err)
	return value
}

func mustSucceed(err error) {
	if err != nil {
		panic(err)
	}
}

// write puts a file into the project, and gives its path.
func (b benchmark) write(name, content string) string {
	path := filepath.Join(b.dir, "game", name)
	mustSucceed(os.MkdirAll(filepath.Dir(path), 0o777))
	mustSucceed(os.WriteFile(path, []byte(content), 0o777))
	return path
}

func (b benchmark) command(words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = filepath.Join(b.dir, "game")
	command.Env = append(os.Environ(), "XDG_CACHE_HOME="+b.dir, "XDG_DATA_HOME="+b.dir, "XDG_CONFIG_HOME="+b.dir)
	return command
}

// run gives the time that a command takes, and its exit code.
func (b benchmark) run(words ...string) (took time.Duration, code int) {
	command := b.command(words...)
	said := must(os.Create(b.stderrPath())) // a pipe's reader would take part in the measurement
	defer said.Close()
	command.Stderr = said
	began := time.Now()
	mustSucceed(command.Start())
	_ = command.Wait() // the caller judges the exit code
	return time.Since(began), command.ProcessState.ExitCode()
}

func (b benchmark) stderrPath() string {
	return filepath.Join(b.dir, "stderr")
}

// lastSaid is the standard error of the last command.
func (b benchmark) lastSaid() string {
	return string(must(os.ReadFile(b.stderrPath())))
}

// measurement does some work, and gives the time that it took.
type measurement func() time.Duration

// timed measures a command that must exit with the given code.
func (b benchmark) timed(want int, words ...string) measurement {
	return func() time.Duration {
		took, code := b.run(words...)
		if code != want {
			panic(fmt.Sprintf("%q exited with %d, not %d\n%s", words, code, want, b.lastSaid()))
		}
		return took
	}
}

// rounds gives an odd number of them, and fewer at a larger scale, where each takes longer.
func (b benchmark) rounds(usual int) int {
	return max(usual/b.scale|1, 5)
}

// medians takes the measurements in turn, after one round that warms the caches.
func medians(rounds int, measurements ...measurement) []time.Duration {
	for _, measure := range measurements {
		measure()
	}
	return warmMedians(rounds, measurements...)
}

func warmMedians(rounds int, measurements ...measurement) []time.Duration {
	samples := make([][]time.Duration, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			samples[i] = append(samples[i], measure())
		}
	}
	var result []time.Duration
	for _, times := range samples {
		result = append(result, median(times))
	}
	return result
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

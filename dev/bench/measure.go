package bench

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// workspace is a scratch project, with a home of its own, in which boundrun and its peers take turns.
type workspace struct {
	boundrun, engine string
	dir              string
	scale            int
	tables           io.Writer
}

// path is that of a file in the project.
func (w workspace) path(name string) string {
	return filepath.Join(w.dir, "game", name)
}

// write puts a file into the project, and gives its path.
func (w workspace) write(name, content string) string {
	path := w.path(name)
	mustSucceed(os.MkdirAll(filepath.Dir(path), 0o777))
	mustSucceed(os.WriteFile(path, []byte(content), 0o777))
	return path
}

func (w workspace) command(words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = w.path("")
	command.Env = append(os.Environ(), "GODOT_BIN="+w.engine, "BOUNDRUN_TIMEOUT=30m",
		"PATH="+filepath.Dir(w.boundrun)+":"+os.Getenv("PATH"),
		"XDG_CACHE_HOME="+w.dir+"/cache", "XDG_DATA_HOME="+w.dir+"/data", "XDG_CONFIG_HOME="+w.dir+"/config")
	return command
}

// run gives the time that a command takes, and its exit code.
func (w workspace) run(words ...string) (took time.Duration, code int) {
	command := w.command(words...)
	said := must(os.Create(w.stderrPath())) // a pipe's reader would take part in the measurement
	defer said.Close()
	command.Stderr = said
	began := time.Now()
	mustSucceed(command.Start())
	_ = command.Wait() // the caller judges the exit code
	return time.Since(began), command.ProcessState.ExitCode()
}

func (w workspace) stderrPath() string {
	return filepath.Join(w.dir, "stderr")
}

// lastSaid is the end of the last command's standard error.
func (w workspace) lastSaid() string {
	said := must(os.ReadFile(w.stderrPath()))
	return string(said[max(0, len(said)-4000):])
}

// measurement does some work, and gives the time that it took.
type measurement func() time.Duration

// timed measures a command that must exit with the given code.
func (w workspace) timed(want int, words ...string) measurement {
	return func() time.Duration {
		took, code := w.run(words...)
		if code != want {
			fail("%q exited with %d, not %d\n%s", words, code, want, w.lastSaid())
		}
		return took
	}
}

// after measures what follows a preparation, which is not counted.
func after(prepare func(), measure measurement) measurement {
	return func() time.Duration {
		prepare()
		return measure()
	}
}

// rounds gives an odd number of them, and fewer at a larger scale, where each takes longer.
func (w workspace) rounds(usual int) int {
	return max(usual/w.scale|1, 5)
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
		slices.Sort(times)
		result = append(result, times[len(times)/2])
	}
	return result
}

func (w workspace) printRow(cells ...string) {
	fmt.Fprintln(w.tables, "| "+strings.Join(cells, " | ")+" |")
}

func formatRatio(ours, theirs time.Duration) string {
	return fmt.Sprintf("%.2f×", float64(ours)/float64(theirs))
}

func formatTime(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

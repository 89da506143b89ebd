package supervise

// A process has one tree at a time, so no test of this package is parallel.

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"boundrun/limits"
	"boundrun/lock"
	"boundrun/logfile"
)

// patience is how long a test waits for what should happen at once.
const patience = 20 * time.Second

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "act" {
		os.Exit(act(os.Args[2:]))
	}
	_ = os.Unsetenv(lock.ParentVariable)
	os.Exit(m.Run())
}

// act makes the test binary a command that takes steps such as print=hello.
func act(steps []string) int {
	var kept []byte
	for _, step := range steps {
		name, value, _ := strings.Cut(step, "=")
		number, _ := strconv.Atoi(value)
		switch name {
		case "print":
			fmt.Println(value)
		case "env":
			fmt.Println(os.Getenv(value))
		case "lines":
			fmt.Print(strings.Repeat("an ordinary line\n", number))
		case "megabytes":
			kept = bytes.Repeat([]byte("x"), number<<20)
		case "milliseconds":
			time.Sleep(time.Duration(number) * time.Millisecond)
		case "hang":
			time.Sleep(3 * patience)
		case "exit":
			return number
		default:
			panic("unknown step " + step)
		}
	}
	runtime.KeepAlive(kept)
	return 0
}

func actor(t *testing.T, observer Observer, steps ...string) Command {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Command{Path: self, Args: append([]string{self, "act"}, steps...), Observer: observer}
}

func shell(t *testing.T, observer Observer, script string) Command {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	return Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Observer: observer}
}

func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes seconds")
	}
}

// transcript is text that is written and read on different goroutines.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *transcript) has(text string) bool {
	return strings.Contains(s.String(), text)
}

// observer keeps what it is given, and then does what the test wants.
type observer struct {
	transcript
	afterLines func(lines []byte)
	advise     func(Activity) Advice
}

func (o *observer) Lines(_ logfile.Stream, lines []byte) bool {
	_, _ = o.Write(lines)
	if o.afterLines != nil {
		o.afterLines(lines)
	}
	return true
}

func (o *observer) Advise(activity Activity) Advice {
	if o.advise == nil {
		return Advice{}
	}
	return o.advise(activity)
}

// listener blocks during a run if it has a block.
type listener struct {
	block   func()
	waiting func(waited time.Duration, holder string)
}

func (l listener) Waiting(waited time.Duration, holder func() string) {
	if l.waiting != nil {
		l.waiting(waited, holder())
	}
}

func (l listener) Running(elapsed time.Duration, _ limits.Size, _ bool) {
	if l.block != nil && elapsed > 0 {
		l.block()
	}
}

// blocker gives a function that returns only when the test is over, or has waited too long for that.
func blocker(t *testing.T) func() {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return func() {
		<-ctx.Done()
	}
}

func newSupervisor(caller io.Writer) *Supervisor {
	return &Supervisor{Stdout: logfile.NewAsyncWriter(caller), Stderr: logfile.NewAsyncWriter(caller), Listener: listener{}}
}

// runWithin fails unless the job ends as wanted, and sooner than any blocker or hang would let go.
func runWithin(ctx context.Context, t *testing.T, s *Supervisor, job Job, want Ending) Result {
	t.Helper()
	if job.Limits.Timeout == 0 {
		job.Limits.Timeout = patience
	}
	began := time.Now()
	result := s.Run(ctx, job)
	if result.Ending != want {
		t.Fatalf("want ending %d; have %+v", want, result)
	}
	if took := time.Since(began); took > patience*3/4 {
		t.Fatalf("the run took %v", took)
	}
	return result
}

func runJob(t *testing.T, job Job, want Ending) Result {
	t.Helper()
	return runWithin(t.Context(), t, newSupervisor(io.Discard), job, want)
}

func single(command Command) []Command {
	return []Command{command}
}

package logfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience is how long a test waits for what should happen at once.
const patience = 20 * time.Second

// hundredLines fit into the pipe of any system.
var hundredLines = strings.Repeat("an ordinary line of some length\n", 99) + "the end\n"

// captured starts a capture of a command that has written text to stdout. The preparations come before the start.
func captured(t *testing.T, config Config, text string, preparations ...func(stdout *pipe)) *Capture {
	t.Helper()
	c, err := NewCapture(config)
	if err != nil {
		t.Fatal(err)
	}
	stdout, _ := c.WriteEnds()
	if _, err := stdout.WriteString(text); err != nil {
		t.Fatal(err)
	}
	for _, prepare := range preparations {
		prepare(c.pipes[Stdout])
	}
	c.Start()
	return c
}

// heldByStranger gives the pipe to a process that outlives the capture.
func heldByStranger(t *testing.T, manner string) func(*pipe) {
	return func(p *pipe) {
		self, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		stranger := exec.CommandContext(t.Context(), self, "stranger", manner)
		stranger.Stdout = p.writer
		if err := stranger.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = stranger.Wait() })
	}
}

func actAsStranger(manner string) {
	flood := strings.Repeat("flood\n", 10_000)
	for began := time.Now(); time.Since(began) < 2*patience; {
		switch manner {
		case "flooding":
			fmt.Print(flood)
		case "dripping":
			fmt.Println("drip")
			time.Sleep(100 * time.Millisecond)
		default:
			time.Sleep(time.Second)
		}
	}
}

// hinderedReader begins late, and then reads only a few bytes at a time.
type hinderedReader struct {
	io.ReadCloser
	delay time.Duration
}

func (r *hinderedReader) Read(buffer []byte) (int, error) {
	time.Sleep(r.delay)
	r.delay = 0
	return r.ReadCloser.Read(buffer[:7])
}

func closeWithin(t *testing.T, c *Capture, limit time.Duration) Stats {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	return c.Close(ctx)
}

func TestSlowSinkGetsAllBeforeCloseReturns(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	t.Parallel()
	var judged, delivered bytes.Buffer
	caller := NewAsyncWriter(&delivered)
	c := captured(t, Config{Stdout: caller, Sink: func(_ Stream, lines []byte) {
		time.Sleep(time.Duration(len(lines)) * time.Millisecond)
		judged.Write(lines)
	}}, hundredLines+"no line end")
	stats := closeWithin(t, c, patience)
	caller.Flush(t.Context(), time.Time{})
	if stats.ReadErr != nil || judged.String() != hundredLines+"no line end\n" || delivered.String() != hundredLines+"no line end" {
		t.Errorf("%d bytes were judged and %d delivered: %+v", judged.Len(), delivered.Len(), stats)
	}
}

func TestSinkThatRunsOutOfTimeIsReportedAndCalledNoMore(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	calls := make(chan struct{}, len(hundredLines))
	var c *Capture
	started := make(chan struct{})
	c = captured(t, Config{Sink: func(Stream, []byte) {
		<-started
		calls <- struct{}{}
		giveUp()
		for !c.outOfTime.Load() {
			time.Sleep(time.Millisecond)
		}
	}}, hundredLines+"no line end")
	close(started)
	if stats := c.Close(ctx); !errors.Is(stats.ReadErr, ErrUnjudged) || len(calls) != 1 {
		t.Errorf("after %d calls: %+v", len(calls), stats)
	}
}

func TestBlockedSinkIsAStallAndThenAShortfall(t *testing.T) {
	t.Parallel()
	c := captured(t, Config{Sink: func(Stream, []byte) { <-t.Context().Done() }}, "a line\n")
	for deadline := time.Now().Add(patience); !c.Stalled(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the stall does not show")
		}
	}
	if stats := closeWithin(t, c, 0); !errors.Is(stats.ReadErr, ErrUnjudged) {
		t.Errorf("have %+v", stats)
	}
}

func TestStrangerWithThePipeHoldsNothingUp(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"silent", "dripping", "flooding"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sawEnd := false
			sink := func(_ Stream, lines []byte) { sawEnd = sawEnd || bytes.Contains(lines, []byte("the end")) }
			began := time.Now()
			stats := closeWithin(t, captured(t, Config{Sink: sink}, hundredLines, heldByStranger(t, name)), patience)
			if stats.ReadErr != nil || !sawEnd || time.Since(began) >= patience {
				t.Errorf("after %v, saw the end: %v; have %+v", time.Since(began), sawEnd, stats)
			}
		})
	}
}

func TestStarvedReaderLosesNothing(t *testing.T) {
	t.Parallel()
	starved := func(p *pipe) { p.reader = &hinderedReader{ReadCloser: p.reader, delay: 1500 * time.Millisecond} }
	for name, withStranger := range map[string]bool{"alone": false, "beside a stranger": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			preparations := []func(*pipe){starved}
			if withStranger {
				preparations = append(preparations, heldByStranger(t, "silent"))
			}
			var judged, delivered bytes.Buffer
			caller := NewAsyncWriter(&delivered)
			config := Config{Stdout: caller, Sink: func(_ Stream, lines []byte) { judged.Write(lines) }}
			stats := closeWithin(t, captured(t, config, hundredLines, preparations...), patience)
			caller.Flush(t.Context(), time.Time{})
			if stats.ReadErr != nil || judged.String() != hundredLines || delivered.String() != hundredLines {
				t.Errorf("of %d bytes, %d were judged and %d delivered: %+v", len(hundredLines), judged.Len(), delivered.Len(), stats)
			}
		})
	}
}

func TestLateReaderGetsThePipeAndTheLog(t *testing.T) {
	t.Parallel()
	logOnly := strings.Repeat("only in the log\n", 5000)
	log := filepath.Join(t.TempDir(), "engine.log")
	reader, writer := io.Pipe()
	caller := NewAsyncWriter(writer)
	judged := 0
	c := captured(t, Config{
		Stdout: caller, Stderr: caller, Followed: &Followed{Path: log},
		Sink: func(_ Stream, lines []byte) { judged += len(lines) },
	}, hundredLines)
	if err := os.WriteFile(log, []byte(logOnly), 0o600); err != nil {
		t.Fatal(err)
	}

	stats := closeWithin(t, c, patience)
	go func() {
		caller.Flush(t.Context(), time.Time{})
		_ = writer.Close()
	}()
	delivered, _ := io.ReadAll(reader)
	want := len(hundredLines + logOnly)
	if judged != want || len(delivered) != want || stats.ReadErr != nil || caller.Err() != nil {
		t.Errorf("of %d bytes, %d were judged and %d delivered: %+v, %v", want, judged, len(delivered), stats, caller.Err())
	}
}

func TestReaderWhoNeverComesIsReported(t *testing.T) {
	t.Parallel()
	reader, writer := io.Pipe()
	t.Cleanup(func() { _ = reader.Close() })
	caller := NewAsyncWriter(writer)
	closeWithin(t, captured(t, Config{Stdout: caller, Sink: func(Stream, []byte) {}}, hundredLines), patience)
	caller.Flush(t.Context(), time.Now())
	if !errors.Is(caller.Err(), ErrStalled) {
		t.Errorf("have %v", caller.Err())
	}
}

func TestTheLogStandsInForASilentPipe(t *testing.T) {
	t.Parallel()
	const logged = "banner\n\nOK\nERROR: boom\n"
	for name, c := range map[string]struct {
		stdout, stderr string
		want           [4]string // by Stream
	}{
		"both speak":       {"\x1b[1mban\x1b[0mner\n", "ERROR: boom\n", [4]string{}},
		"stdout is late":   {"", "ERROR: boom\r\n", [4]string{}},
		"both are silent":  {"", "", [4]string{FollowedLog: logged}},
		"a driver's words": {"\n", "no sound card\n", [4]string{FollowedLog: logged}},
		"a word in both":   {"OK\n", "no banner found\n", [4]string{FollowedLog: logged}},
		"stderr is silent": {"banner\n", "", [4]string{EchoedLog: logged}},
	} {
		log := filepath.Join(t.TempDir(), "engine.log")
		var have [4]string
		capture := captured(t, Config{Followed: &Followed{Path: log}, Sink: func(stream Stream, lines []byte) { have[stream] += string(lines) }}, c.stdout)
		_, stderr := capture.WriteEnds()
		_, _ = stderr.WriteString(c.stderr)
		if err := os.WriteFile(log, []byte(logged), 0o600); err != nil {
			t.Fatal(err)
		}
		c.want[Stdout], c.want[Stderr] = c.stdout, c.stderr
		if stats := closeWithin(t, capture, patience); have != c.want || stats.ReadErr != nil {
			t.Errorf("%s: have %q, %v", name, have, stats.ReadErr)
		}
	}
}

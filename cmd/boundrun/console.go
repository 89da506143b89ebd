package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"boundrun/internal/render"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

const (
	repeatWaitEvery = 30 * time.Second
	progressAfter   = 2 * time.Second
	// A reader that has not taken the summary by then is not going to.
	lastWordsWait = 10 * time.Second
)

// console is boundrun's own voice on stderr. It never waits for a reader, except when it closes.
type console struct {
	attended       bool      // a person may be reading through a pager, at any pace
	out            io.Writer // stdout, for what a subcommand prints
	stdout, stderr *logfile.AsyncWriter
	terminal       bool // stderr takes colour and cursor codes

	nextNotice time.Duration // the wait at which it is mentioned again
	shownAt    time.Duration // the run's time in the last progress line

	mu         sync.Mutex
	inProgress bool // the last line is one that is redrawn
}

func newConsole(attended bool) *console {
	stdout, stderr := platform.Output()
	return &console{
		attended: attended,
		out:      stdout,
		stdout:   logfile.NewAsyncWriter(stdout),
		stderr:   logfile.NewAsyncWriter(stderr),
		terminal: isTerminal(os.Stderr) && platform.ShowsColor(os.Stderr),
	}
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

func (c *console) say(text string) {
	c.write(render.Line(text))
}

func (c *console) write(text string) {
	c.send(text, false)
}

// send begins on a line of its own, whatever the command printed last.
func (c *console) send(text string, isProgress bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	afterStdout := c.stdout.MidLine() && sameDestination(os.Stdout, os.Stderr)
	switch {
	case c.inProgress:
		text = "\r\x1b[K" + text
	case text != "" && (c.stderr.MidLine() || afterStdout):
		text = "\n" + text
		c.stdout.EndLine()
	}
	c.inProgress = isProgress
	c.stderr.Send([]byte(text))
	c.stderr.EndLine()
}

func sameDestination(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr != nil || secondErr != nil || os.SameFile(first, second)
}

// progress shows a line that the next one replaces.
func (c *console) progress(text string) {
	c.send("boundrun: "+text, true)
}

func (c *console) summarise(report verdict.Report, outputShown bool) {
	style := render.Style{Color: c.terminal && os.Getenv("NO_COLOR") == "", Echo: !outputShown}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		dir, _ := os.Getwd()
		style.Workspace = cmp.Or(os.Getenv("GITHUB_WORKSPACE"), dir)
	}
	if summary := render.Summary(report, style); summary != "" {
		c.write(summary)
	}
}

func (c *console) close(ctx context.Context) {
	var deadline time.Time
	if !c.attended {
		deadline = time.Now().Add(lastWordsWait)
	}
	c.stderr.Flush(ctx, deadline)
}

// Waiting says whom the run waits for at once and every 30 seconds; a terminal also gets a counter.
func (c *console) Waiting(waited time.Duration, holder func() string) {
	switch {
	case waited == 0:
		c.nextNotice = repeatWaitEvery
		c.say("waiting for " + holder())
	case waited.Round(time.Second) >= c.nextNotice:
		c.nextNotice += repeatWaitEvery
		c.say(fmt.Sprintf("still waiting, after %s, for %s", limits.FormatDuration(waited.Round(time.Second)), holder()))
	case c.terminal:
		c.progress("waited " + limits.FormatDuration(waited.Round(time.Second)))
	}
}

// Running shows a terminal that a run whose output is hidden is alive.
func (c *console) Running(elapsed time.Duration, memory limits.Size, shown bool) {
	second := elapsed.Truncate(time.Second)
	switch {
	case !c.terminal:
	case elapsed == 0:
		c.write("")
	case !shown && elapsed >= progressAfter && second != c.shownAt:
		c.shownAt = second
		c.progress(fmt.Sprintf("running for %s, %v", limits.FormatDuration(second), memory))
	}
}

// Importing says so at once, since an import may take minutes.
func (c *console) Importing(cause string) {
	c.say("importing, as " + cause)
}

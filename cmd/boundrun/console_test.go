package main

import (
	"context"
	"strings"
	"testing"
	"time"

	"boundrun/limits"
	"boundrun/logfile"
)

// said gives what a console wrote to stderr.
func said(terminal bool, use func(*console)) string {
	var stdout, stderr strings.Builder
	c := &console{stdout: logfile.NewAsyncWriter(&stdout), stderr: logfile.NewAsyncWriter(&stderr), terminal: terminal}
	use(c)
	c.close(context.Background())
	return stderr.String()
}

func TestAWaitIsMentionedAtOnceAndEveryThirtySeconds(t *testing.T) {
	have := said(false, func(c *console) {
		for waited := time.Duration(0); waited < 70*time.Second; waited += time.Second {
			c.Waiting(waited, func() string { return "pid 7" })
		}
	})
	want := "boundrun: waiting for pid 7\n" +
		"boundrun: still waiting, after 30s, for pid 7\n" +
		"boundrun: still waiting, after 60s, for pid 7\n"
	if have != want {
		t.Errorf("have %q", have)
	}
}

func TestOnlyATerminalGetsProgress(t *testing.T) {
	run := func(c *console) {
		c.Running(2100*time.Millisecond, limits.MB, false)
		c.Running(2600*time.Millisecond, limits.MB, false)
		c.Running(4*time.Second, limits.MB, true)
		c.say("done")
	}
	if have := said(true, run); have != "boundrun: running for 2s, 1MB\r\x1b[Kboundrun: done\n" {
		t.Errorf("a terminal got %q", have)
	}
	if have := said(false, run); have != "boundrun: done\n" {
		t.Errorf("a pipe got %q", have)
	}
}

func TestOwnWordsBeginALine(t *testing.T) {
	have := said(false, func(c *console) {
		c.stderr.Send([]byte("no end"))
		c.say("one\nline")
	})
	if have != "no end\nboundrun: one line\n" {
		t.Errorf("have %q", have)
	}
}

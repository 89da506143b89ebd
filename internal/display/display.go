// Package display gives programs a virtual X display, which lives in their own tree of processes.
package display

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"boundrun/logfile"
	"boundrun/supervise"
)

// Xvfb starts in a fraction of a second; only a cold disk or a very busy machine takes this long.
const startLimit = 15 * time.Second

// Display is a display that is yet to be started, by its Command. The commands after that one draw on it.
type Display struct {
	Command       supervise.Command
	authority     string
	endsWhenReady bool

	mu     sync.Mutex
	number string
	// In a sandbox the server complains of each of 60,000 numbers. Its first and last words tell why.
	firstWords, lastWords string
}

// Find gives the path of the server.
func Find() (string, error) {
	path, err := exec.LookPath("Xvfb")
	if err != nil {
		return "", errors.New("--offscreen needs the program Xvfb; on Debian and Ubuntu, `apt install xvfb`")
	}
	return path, nil
}

// New returns a display whose server picks a free number, and prints it. It writes the file authority.
func New(authority, resolution string) (*Display, error) {
	xvfb, err := Find()
	if err != nil {
		return nil, err
	}
	d := &Display{authority: authority}
	args := []string{xvfb, "-displayfd", "1", "-screen", "0", resolution + "x24", "-nolisten", "tcp", "-noreset", "-auth", authority}
	d.Command = supervise.Command{Path: xvfb, Args: args, Observer: d}
	return d, os.WriteFile(authority, newAuthority(), 0o600)
}

// newAuthority makes an Xauthority file with one cookie for any display, which keeps other users out.
func newAuthority() []byte {
	const anyAddress, anyDisplay = "\xff\xff\x00\x00", "\x00\x00"
	return []byte(anyAddress + anyDisplay + "\x00\x12MIT-MAGIC-COOKIE-1" + "\x00\x10" + rand.Text()[:16])
}

// Lines reads the display's number, and the server's complaints.
func (d *Display) Lines(stream logfile.Stream, lines []byte) (news bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if number, err := strconv.Atoi(string(bytes.TrimSpace(lines))); err == nil && stream == logfile.Stdout {
		d.number = strconv.Itoa(number)
		return true
	}
	for line := range strings.Lines(string(lines)) {
		if words := strings.TrimSpace(strings.ReplaceAll(line, "(EE)", "")); words != "" && !strings.HasSuffix(words, ":") {
			d.firstWords, d.lastWords = cmp.Or(d.firstWords, words), words
		}
	}
	return false
}

// Advise lets the next command start once the number has come, and ends the run if that takes too long.
func (d *Display) Advise(activity supervise.Activity) supervise.Advice {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.number == "" {
		return supervise.Advice{Stop: activity.Elapsed >= startLimit}
	}
	// Programs that know Wayland would prefer the real screen.
	env := []string{"DISPLAY=:" + d.number, "XAUTHORITY=" + d.authority, "WAYLAND_DISPLAY=none", "XDG_SESSION_TYPE=x11"}
	return supervise.Advice{Ready: true, NextEnv: env, ExpectationsMet: true, Stop: d.endsWhenReady}
}

// Err says, once its run has ended, why the display did not start. It is nil if it did.
func (d *Display) Err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.number != "" {
		return nil
	}
	words := fmt.Sprintf("%.200q", d.firstWords)
	switch {
	case d.firstWords == "":
		words = "nothing"
	case d.lastWords != d.firstWords:
		words += fmt.Sprintf(" and %.200q", d.lastWords)
	}
	return fmt.Errorf("the virtual display did not start, and Xvfb said %s; in a sandbox, allow Unix sockets, or run this outside it", words)
}

// Try starts a display and ends it again, to learn whether runs can have one.
func Try(ctx context.Context, supervisor *supervise.Supervisor, stateDir string) error {
	authority := filepath.Join(stateDir, "Xauthority-"+rand.Text())
	defer func() { _ = os.Remove(authority) }()
	d, err := New(authority, "64x64")
	if err != nil {
		return err
	}
	d.endsWhenReady = true
	result := supervisor.Run(ctx, supervise.Job{Commands: []supervise.Command{d.Command}})
	return cmp.Or(result.Err, d.Err())
}

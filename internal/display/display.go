// Package display gives programs a virtual X display, which lives in their own tree of processes.
package display

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"strconv"
	"sync"

	"boundrun/logfile"
	"boundrun/supervise"
)

// Display is a display that is yet to be started, by its Command.
type Display struct {
	Command   supervise.Command
	authority string

	mu     sync.Mutex
	number string
}

// New returns a display whose server picks a free number, and prints it. It writes the file authority.
func New(authority, resolution string) (*Display, error) {
	xvfb, err := exec.LookPath("Xvfb")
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

// Lines reads the display's number.
func (d *Display) Lines(stream logfile.Stream, lines []byte) (news bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if number, err := strconv.Atoi(string(bytes.TrimSpace(lines))); err == nil && stream == logfile.Stdout {
		d.number = strconv.Itoa(number)
	}
	return true
}

// Advise lets the next command start once the number has come.
func (d *Display) Advise(supervise.Activity) supervise.Advice {
	d.mu.Lock()
	defer d.mu.Unlock()
	return supervise.Advice{Ready: d.number != "", ExpectationsMet: true}
}

// Environment gives the entries that have a program draw on the display, once it is ready.
func (d *Display) Environment() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	// Programs that know Wayland would prefer the real screen.
	return []string{"DISPLAY=:" + d.number, "XAUTHORITY=" + d.authority, "WAYLAND_DISPLAY=none", "XDG_SESSION_TYPE=x11"}
}

// Package userservice installs the guard as a service of this user's own: under systemd or launchd.
// The service library is imported nowhere else, and not on Windows, since its init can panic.
package userservice

const name = "boundrun-guard"

// Status describes the service. It is zero where none is installed.
type Status struct {
	IsRunning bool
	Flags     []string // as recorded
	File      string   // its definition
	Log       string   // a file, or the command that shows the log
}

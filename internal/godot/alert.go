package godot

import (
	"os"
	"os/exec"
	"path/filepath"

	"boundrun/internal/textfile"
)

// On Linux the engine shows an alert through zenity, kdialog, Xdialog or xmessage, and waits for a click, even when it
// is headless. It takes the first folder on PATH that has any of them, so one stand-in is enough. That has the name
// which nobody else is likely to call, and prints the text, as the engine does where it finds none.
const (
	alertProgram = "Xdialog"
	alertScript  = "#!/bin/sh\n# boundrun's stand-in for: Xdialog --title TITLE --msgbox TEXT 0 0\nprintf '%s\\n' \"$4\"\nexit 1\n"
)

// AlertFolder gives a folder under stateDir that, first on PATH, has the engine print its alerts.
func AlertFolder(stateDir string) (string, error) {
	dir := filepath.Join(stateDir, "alerts")
	path := filepath.Join(dir, alertProgram)
	if _, err := exec.LookPath(path); err == nil {
		return dir, nil
	}
	_ = os.Mkdir(dir, 0o700)
	_ = textfile.Replace(path, []byte(alertScript))
	_ = os.Chmod(path, 0o700)
	_, err := exec.LookPath(path) // this finds each failure above, and a disk that runs no programs
	return dir, err
}

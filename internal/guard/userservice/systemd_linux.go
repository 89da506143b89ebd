package userservice

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kardianos/service"
)

const (
	librarySystem    = "linux-systemd"
	definitionInHome = ".config/systemd/user/" + name + ".service"
	logLocation      = "journalctl --user -u " + name
)

// The library's own unit is wanted by multi-user.target, which a user's manager lacks, and leaves % unescaped.
// The start limit ends the retries for a program that has been deleted.
const unitTemplate = `[Unit]
Description=Ends stray headless Godot engines when memory runs out
StartLimitIntervalSec=120
StartLimitBurst=5

[Service]
Type=exec
{{range Arguments}}ExecStart={{.}}
{{end}}Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`

// configure quotes the command for ExecStart. A $ stays as it is: systemd expands none in the program's path,
// and the guard's flags hold none.
func configure(args []string) (service.Config, error) {
	program, err := os.Executable()
	if !utf8.ValidString(program) || strings.ContainsFunc(program, unicode.IsControl) || strings.ContainsAny(program, `"'\`) {
		err = fmt.Errorf("systemd cannot start %q; move %s to a path without quotes, backslashes or unprintable characters", program, name)
	}
	line := strings.ReplaceAll(`"`+program+`" "`+strings.Join(args, `" "`)+`"`, "%", "%%")
	return service.Config{Arguments: []string{line}, Option: service.KeyValue{"SystemdScript": unitTemplate}}, err
}

func homeDir() string {
	return os.Getenv("HOME")
}

// checkManager asks for the user's own systemd, which containers, sudo and other init systems lack.
func checkManager() error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, "systemctl", "--user", "show", "--property=Version").CombinedOutput()
	if err != nil {
		return fmt.Errorf("no systemd user session answers (%s)", cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	return nil
}

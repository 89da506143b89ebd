//go:build unix

package platform

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// interpreterFor gives the words that come before a script's arguments, its own path included.
func interpreterFor(path string) ([]string, error) {
	line, isText := firstLine(path)
	if !isText {
		return nil, nil
	}
	name := filepath.Base(path)
	namesInterpreter := strings.HasPrefix(line, "#!")
	switch {
	case unix.Access(path, unix.X_OK) != nil:
		return nil, fmt.Errorf("%s is not executable; run `chmod +x` on it, or put its interpreter in front, as in: boundrun sh %s", name, name)
	case namesInterpreter && strings.HasSuffix(line, "\r"):
		return nil, fmt.Errorf("%s has Windows line endings, which break its #! line; save it with LF endings", name)
	case namesInterpreter:
		return nil, nil
	default:
		return []string{"/bin/sh", path}, nil
	}
}

// howToStart has nothing to add: the kernel takes a command's arguments one by one.
func howToStart(c Command) (program string, system *syscall.SysProcAttr, err error) {
	return c.Path, nil, nil
}

package godot

import (
	"errors"
	"os"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/platform"
)

var errWindowsEngine = errors.New("from WSL, a Windows engine cannot be limited, ended or kept from real saves; " +
	"run boundrun.exe in place of boundrun, or use a Linux engine")

// RefuseInWSL gives an error in WSL for a Windows engine, and for a launcher that starts one.
func (e Engine) RefuseInWSL() error {
	if platform.InWSL() && isForWindows(e.Path) {
		return errWindowsEngine
	}
	return RefuseInWSL(e.Path, nil)
}

// RefuseInWSL gives an error in WSL if a command, or the script that is its program, shows the paths of Windows engines only.
func RefuseInWSL(program string, words []string) error {
	if !platform.InWSL() {
		return nil
	}
	text := strings.Join(words, "\n")
	if script := string(disk.ReadStart(program, 1<<16)); strings.HasPrefix(script, "#!") {
		text += script
	}
	var engines []string
	for _, separators := range []string{"\"'\r\n", "\"'\r\n \t=;&|()"} { // between quotes, a path may hold spaces
		for _, path := range strings.FieldsFunc(os.ExpandEnv(text), func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if IsEngine(path) && disk.IsFile(path) {
				engines = append(engines, path)
			}
		}
	}
	if len(engines) == 0 || slices.ContainsFunc(engines, func(engine string) bool { return !isForWindows(engine) }) {
		return nil
	}
	return errWindowsEngine
}

func isForWindows(engine string) bool {
	return strings.HasSuffix(strings.ToLower(disk.RealPath(engine)), ".exe")
}

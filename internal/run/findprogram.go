package run

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/platform"
)

func (r Request) search(options config.Options) godot.Search {
	search := godot.Search{Renders: options.Offscreen, Name: r.Shim.Name, Skip: r.Shim.Via}
	if options.Origins["engine"] == config.FromFile {
		search.Configured = options.Engine
	} else {
		search.Flag = options.Engine
	}
	return search
}

// FindEngine gives the engine that the word godot means for a request. With renders, a server build will not do.
func (r Request) FindEngine(renders bool) (godot.Engine, error) {
	search := r.search(r.Resolve("engine"))
	search.Renders = renders
	project, _ := godot.OpenProject(r.ProjectDir()) // one that cannot be read prefers no version
	search.Major = project.Major()
	return search.Find()
}

// splitEngine finds the engine in a command line by its name, by the name of the file that it leads to,
// or because a setting names it. It gives nil for any other program.
func splitEngine(words []string, dir string, search godot.Search) *engine {
	command, found := godot.SplitCommand(words, func(word string) bool {
		if godot.IsEngine(word) {
			return true
		}
		path, err := executable(word, dir)
		if err != nil {
			return false
		}
		target := disk.RealPath(path)
		isNamed := slices.ContainsFunc(search.Named(), func(named godot.Engine) bool {
			other, err := godot.Executable(named.Path)
			return err == nil && disk.RealPath(other) == target
		})
		return isNamed || godot.IsEngine(path) || godot.IsEngine(target)
	})
	if !found {
		return nil
	}
	return newEngine(command, dir)
}

func isExportedGame(word, dir string) bool {
	path, err := executable(word, dir)
	return err == nil && godot.HasOwnPack(disk.RealPath(path))
}

func executable(word, dir string) (string, error) {
	return godot.Executable(fromDir(word, dir))
}

// fromDir resolves a relative path against dir, and leaves a bare name to PATH.
func fromDir(word, dir string) string {
	isRelativePath := filepath.Base(word) != word && !filepath.IsAbs(word)
	isLocalApp := strings.HasSuffix(word, ".app") && disk.IsDir(filepath.Join(dir, word))
	if isRelativePath || isLocalApp {
		return filepath.Join(dir, word)
	}
	return word
}

func findProgram(word, dir string) (string, error) {
	path, err := executable(word, dir)
	shown := godot.MaskValues([]string{word})[0] // it may be a NAME=value that was meant for env
	switch {
	case err == nil:
		return path, nil
	case errors.Is(err, fs.ErrNotExist):
		return "", verdict.ProgramError{Err: fmt.Errorf("%s: %w", shown, notFoundError{})}
	default:
		return "", verdict.ProgramError{Err: fmt.Errorf("%s cannot be run: %w", shown, disk.Reason(err))}
	}
}

// findCommand gives the program and the arguments that start a command. A script that the system
// cannot start by itself gets its interpreter, as it would in the user's shell.
func findCommand(words []string, dir string) (path string, args []string, err error) {
	path, err = findProgram(words[0], dir)
	script := path
	if err != nil {
		script = fromDir(words[0], dir)
	}
	if !filepath.IsAbs(script) || !disk.IsFile(script) {
		return path, words, err
	}
	interpreted, scriptErr := platform.ScriptCommand(script, words[1:])
	switch {
	case scriptErr != nil:
		return "", nil, verdict.ProgramError{Err: scriptErr}
	case interpreted != nil:
		return interpreted[0], interpreted, nil
	default:
		return path, words, err
	}
}

type notFoundError struct{}

func (notFoundError) Error() string {
	return "command not found; give its path, or `godot` to have the engine found"
}

func (notFoundError) Unwrap() error {
	return fs.ErrNotExist
}

package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"boundrun/internal/judge"
	"boundrun/internal/phrase"
	"boundrun/internal/textfile"
)

// FileName is the name of a project's settings and gates.
const FileName = "boundrun.toml"

// File is a boundrun.toml. The zero File is none.
type File struct {
	Path     string
	Defaults Settings
	Gates    []Gate
}

// Gate is one step of a verification.
type Gate struct {
	Name     string
	Run      []string
	Systems  []string // empty for all
	Settings Settings
	Servers  []Server
}

// Server is a program that runs beside a gate's own.
type Server struct {
	Name     string
	Run      []string
	Ready    judge.Pattern
	Settings Settings
}

// Find reads the nearest boundrun.toml at or above a folder. It looks no further than the top of
// a repository, and not into a folder such as /tmp, where anybody could plant one.
func Find(start string) (File, error) {
	for dir := start; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, FileName)
		if _, err := os.Lstat(path); err == nil {
			if dir != start && isOpenToAll(dir) {
				return File{}, nil
			}
			return Read(path)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(dir) == dir {
			return File{}, nil
		}
	}
}

func isOpenToAll(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&fs.ModeSticky != 0
}

// Read reads and checks one file.
func Read(path string) (File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return File{}, err
	}
	return Parse(path, text)
}

// Parse reads and checks the text of a file that lies at path, or would.
func Parse(path, text string) (File, error) {
	if err := checkSize(path, text); err != nil {
		return File{}, err
	}
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return onlyReports(path, text), syntaxError(path, text, err)
	}
	r := reader{dir: filepath.Dir(path)}
	file := r.file(document)
	if r.fault != nil {
		return onlyReports(path, text), fmt.Errorf("%s:%d: %s", path, r.fault.line(text), r.fault.message)
	}
	file.Path = path
	return file, nil
}

// onlyReports finds in a faulty file where the reports go, so that no old pass stays there.
func onlyReports(path, text string) File {
	var file File
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[[") { // the rest is the gates'
			break
		}
		var document map[string]any
		if phrase.HasAnyPrefix(line, "report", "junit") && toml.Unmarshal([]byte(line), &document) == nil {
			r := reader{dir: filepath.Dir(path)}
			file.Defaults = append(file.Defaults, r.file(document).Defaults...)
		}
	}
	return file
}

// GateNames lists the gates in order.
func (f File) GateNames() []string {
	var names []string
	for _, gate := range f.Gates {
		names = append(names, gate.Name)
	}
	return names
}

// RunsHere reports whether the gate is meant for this system.
func (g Gate) RunsHere() bool {
	return len(g.Systems) == 0 || slices.Contains(g.Systems, strings.Replace(runtime.GOOS, "darwin", "macos", 1))
}

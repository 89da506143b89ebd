package godot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/disk"
)

// Engine is an engine's program and how it was found.
type Engine struct {
	Path, Source string
}

// The sources of an engine that nobody has named.
const fromPath, fromInstallFolder = "PATH", "an install folder"

// WasNamed reports whether the user chose this very engine.
func (e Engine) WasNamed() bool {
	return e.Source != fromPath && e.Source != fromInstallFolder
}

// Search says where to look for the engine that the bare word means.
type Search struct {
	Flag       string   // from --engine
	Configured string   // from boundrun.toml
	Major      int      // that the project was made for, or 0
	Renders    bool     // a build without a renderer will not do
	Name       string   // to look for on PATH before any other
	Skip       []string // shims that have been passed already
}

// Variables lists the environment variables that name an engine, in order of precedence.
func Variables() []string {
	return []string{"GODOT_BIN", "GODOT_CONSOLE", "SUMMER_ENGINE_BINARY"}
}

// Named lists the engines that the user has named, in order of precedence.
func (s Search) Named() []Engine {
	named := []Engine{{s.Flag, "--engine"}}
	for _, variable := range Variables() {
		// cmd.exe keeps the quotes of `set NAME="..."`.
		named = append(named, Engine{strings.Trim(strings.TrimSpace(os.Getenv(variable)), `"`), variable})
	}
	named = append(named, Engine{s.Configured, "boundrun.toml"})
	return slices.DeleteFunc(named, func(e Engine) bool { return e.Path == "" })
}

// Find gives the engine. One that was named and is missing is an error: another might be the wrong version.
// Of those that are installed, it passes over one whose name shows another major version than the project's.
func (s Search) Find() (Engine, error) {
	for _, named := range s.Named() {
		path, err := Executable(named.Path)
		if err != nil {
			return Engine{}, fmt.Errorf("%s names %s, which cannot be run (%w); set it to the engine's program, as in %s",
				named.Source, named.Path, err, examplePath())
		}
		if !s.isShim(path) {
			path, err = ArgumentTakingProgram(path)
			return Engine{consoleTwin(path), named.Source}, err
		}
	}
	if s.Name != "" && s.Name != BareWord {
		if path := s.onPath(s.Name); path != "" {
			return Engine{path, "the name " + s.Name}, nil
		}
	}
	var first Engine
	for engine := range s.Installed() {
		if major := majorInName(engine.Path); major == 0 || s.Major == 0 || major == s.Major {
			return engine, nil
		}
		first = cmp.Or(first, engine)
	}
	if first.Path == "" {
		return first, NotInstalledError{}
	}
	return first, nil
}

// Installed yields the engines that can be found with no setting, the likeliest first. One may come twice.
func (s Search) Installed() iter.Seq[Engine] {
	return func(yield func(Engine) bool) {
		for _, name := range append([]string{BareWord}, s.usualNames()...) {
			if path := s.onPath(name); path != "" && !yield(Engine{path, fromPath}) {
				return
			}
		}
		searchPath := pathFolders()
		listed := make(map[string]bool)
		for i, dir := range append(searchPath, installFolders()...) {
			target := disk.RealPath(dir) // /bin is often /usr/bin
			if listed[target] {
				continue
			}
			listed[target] = true
			source := fromPath
			if i >= len(searchPath) {
				source = fromInstallFolder
			}
			for _, name := range slices.Backward(enginesIn(dir)) { // the name of the latest version sorts last
				if path := s.usable(filepath.Join(dir, name)); path != "" && !yield(Engine{path, source}) {
					return
				}
			}
		}
	}
}

// enginesIn sorts only the names that are an engine's: any command may pay for this in /usr/bin, which has thousands.
func enginesIn(dir string) []string {
	folder, err := os.Open(dir + "/.") // which no pipe answers to
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return slices.Sorted(slices.Values(slices.DeleteFunc(names, func(name string) bool { return !IsEngine(name) })))
}

// OtherNamesOnPath lists the usual names, but for the bare word, under which an engine is on PATH.
func (s Search) OtherNamesOnPath() []string {
	return slices.DeleteFunc(Search{}.usualNames(), func(name string) bool { return s.onPath(name) == "" })
}

func pathFolders() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// onPath gives the first usable engine of that name, or empty.
func (s Search) onPath(name string) string {
	for _, dir := range pathFolders() {
		if path := s.usable(filepath.Join(dir, name)); path != "" {
			return path
		}
	}
	return ""
}

// usable gives the program to start for a file, or empty if it cannot serve as the engine.
func (s Search) usable(file string) string {
	path, err := Executable(file)
	if err != nil || s.isShim(path) || dropsArguments(path) {
		return ""
	}
	return consoleTwin(behindScoopShim(path))
}

// NotInstalledError means that no engine was named, and none was found.
type NotInstalledError struct{}

func (NotInstalledError) Error() string {
	return "no Godot engine was found; get one from godotengine.org/download, and put it on PATH or set GODOT_BIN, as in " + examplePath()
}

func (NotInstalledError) Unwrap() error {
	return fs.ErrNotExist
}

func (s Search) usualNames() []string {
	three := []string{"godot3-server", "godot3"}
	if s.Renders {
		slices.Reverse(three)
	}
	return append([]string{"godot4", "godot-4", "godot-mono", "redot"}, three...)
}

func installFolders() []string {
	home, _ := os.UserHomeDir()
	const steam = "steamapps/common/Godot Engine"
	var folders []string
	switch runtime.GOOS {
	case "windows":
		local := os.Getenv("LOCALAPPDATA")
		folders = []string{
			local + "/Microsoft/WinGet/Links", local + "/Programs/Godot", os.Getenv("ProgramFiles") + "/Godot",
			home + "/scoop/apps/godot/current", os.Getenv("ProgramFiles(x86)") + "/Steam/" + steam, local + "/SummerEngine/current",
		}
	case "darwin":
		folders = []string{"/Applications", home + "/Applications", home + "/Library/Application Support/Steam/" + steam}
	default:
		folders = []string{
			home + "/.local/bin", home + "/Applications", "/opt/godot", "/snap/bin", home + "/.local/share/Steam/" + steam,
			home + "/.summer/engine", home + "/.local/share/flatpak/exports/bin", "/var/lib/flatpak/exports/bin",
		}
	}
	return slices.DeleteFunc(folders, func(dir string) bool { return !filepath.IsAbs(dir) })
}

func examplePath() string {
	examples := map[string]string{"windows": `C:\Godot\Godot_v4.6-stable_win64.exe`, "darwin": "/Applications/Godot.app"}
	return cmp.Or(examples[runtime.GOOS], "/opt/godot/Godot_v4.6-stable_linux.x86_64")
}

// Executable gives the absolute path of a program that is named as in a shell, or of the one in a macOS app.
func Executable(word string) (string, error) {
	if app := filepath.Clean(word); strings.HasSuffix(app, ".app") && disk.IsDir(app) {
		programs, _ := os.ReadDir(filepath.Join(app, "Contents", "MacOS"))
		for _, program := range programs {
			if path := filepath.Join(app, "Contents", "MacOS", program.Name()); IsEngine(path) || len(programs) == 1 {
				word = path
			}
		}
	}
	path, err := exec.LookPath(word)
	if err != nil && runtime.GOOS == "windows" && filepath.IsAbs(word) && string(disk.ReadStart(word, 2)) == "MZ" {
		return disk.RealPath(word), nil // a program with no extension, as setup-godot links it
	}
	if lookErr, ok := errors.AsType[*exec.Error](err); ok && !errors.Is(err, exec.ErrDot) {
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return "", fs.ErrNotExist
		}
		return "", lookErr.Err
	}
	return filepath.Abs(path)
}

// IsThisProgram reports whether a program is this boundrun under another name.
func IsThisProgram(path string) bool {
	return Search{}.isShim(path)
}

// isShim reports whether a program is this boundrun under another name, or a shim that was passed already.
func (s Search) isShim(path string) bool {
	candidate, err := os.Stat(path)
	if err != nil {
		return false
	}
	self, _ := os.Executable()
	return slices.ContainsFunc(append([]string{self}, s.Skip...), func(shim string) bool {
		info, err := os.Stat(shim)
		const buildIDWithin = 16 << 10 // Go writes it near the start
		return err == nil && info.Size() == candidate.Size() && bytes.Equal(disk.ReadStart(shim, buildIDWithin), disk.ReadStart(path, buildIDWithin))
	})
}

package godot

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed helpers
var helpers embed.FS

// Helper is a script that the engine runs from outside the project, so that nothing is written into it.
// The names of all its files begin with "boundrun_".
type Helper struct {
	// Files may have a folder "3" and a folder "4", for the engine's major versions. nil is this package's own.
	Files  fs.FS
	Script string   // the file for -s
	Task   any      // what the script reads from task.json
	Args   []string // that follow the script on the command line
	// OnlyLoads is set if the script loads files, and starts neither the game nor the editor.
	OnlyLoads bool
}

// WriteTo puts the helper into the new folder dir, and gives the engine's arguments that run it.
func (h Helper) WriteTo(dir string, major int) (args []string, err error) {
	files := h.Files
	if files == nil {
		files, _ = fs.Sub(helpers, "helpers") // the name is valid
	}
	version := "4"
	if major == 3 {
		version = "3"
	}
	if _, err := fs.Stat(files, version); err == nil {
		files, _ = fs.Sub(files, version)
	}
	task, err := json.Marshal(h.Task)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return nil, err
	}
	script := filepath.Join(dir, h.Script)
	args = slices.Concat([]string{"-s", filepath.ToSlash(script)}, h.Args)
	return args, os.WriteFile(filepath.Join(dir, "task.json"), task, 0o600)
}

// HelperExtension ends the name of a helper's folder.
const HelperExtension = "helper"

// IsHelperFile reports whether a path that the engine printed is one of a helper's.
// The name alone does not tell, since a project may well have a boundrun_smoke.gd.
func IsHelperFile(file string) bool {
	return strings.HasPrefix(path.Base(file), "boundrun_") && path.Ext(path.Dir(file)) == "."+HelperExtension
}

// NamesHelperFile reports whether a line of a backtrace is about one of a helper's files.
func NamesHelperFile(line []byte) bool {
	return bytes.Contains(line, []byte("."+HelperExtension+"/boundrun_"))
}

// ReadAnswer reads the answer.json of the helper in dir. It fails if the helper did not get to its end.
func ReadAnswer(dir string, answer any) error {
	text, err := os.ReadFile(filepath.Join(dir, "answer.json"))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

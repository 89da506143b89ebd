package play

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/run"
	"boundrun/internal/stage"
	"boundrun/lock"
)

//go:embed scripts
var scripts embed.FS

// helperDir is the folder of the copy that holds our scripts, their task and their journal.
const helperDir = ".boundrun." + godot.HelperExtension

// A folder with a .gdignore may hold builds or raw art, but also data that the game opens.
const largestIgnoredFile = 1 << 20

// The rewritten scripts and ours would raise warnings that a project may have made errors.
const copySettings = `
[debug]
gdscript/warnings/enable=false
[display]
window/subwindows/embed_subwindows=true
`

// Where there is no virtual display, a screenshot needs a real window.
const unwatchedSettings = `window/size/mode=0
window/size/no_focus=true
window/size/always_on_top=false
window/vsync/vsync_mode=0
`

// task is what the driver reads.
type task struct {
	playthrough
	Fenced  bool     `json:"fenced"`
	Outside string   `json:"outside"` // the folder that stands in for the rest of the disk
	Inputs  []string `json:"inputs"`  // the keys and built-in actions that the game's scripts name

	scenes []string // the game's own
}

// copyProject makes the copy that is played in the new folder root, and completes the task with what it has seen.
func copyProject(project godot.Project, root string, t *task, watched bool) (game run.DrivenGame, err error) {
	t.Fenced = t.has("explore")
	t.Outside = filepath.ToSlash(filepath.Join(root, "outside"))
	c := copier{task: t, from: project.Dir, to: filepath.Join(root, "copy", "game"), dataDir: filepath.Base(project.DataDir(4))}
	if err := c.copyFolder(".", false, nil); err != nil {
		return game, err
	}
	settings := copySettings
	if !watched {
		settings += unwatchedSettings
	}
	const comeFirst = `autoload/BoundrunAutoload="" ` // the hook fills this in, and it keeps its place
	forDriver, _ := json.Marshal(t)                   // it was read from JSON
	ours, _ := fs.Sub(scripts, "scripts")
	err = errors.Join(
		os.WriteFile(filepath.Join(c.to, godot.ProjectFile), slices.Concat([]byte(comeFirst), project.Raw, []byte(settings)), 0o600),
		os.CopyFS(filepath.Join(c.to, helperDir), ours),
		os.WriteFile(filepath.Join(c.to, helperDir, "task.json"), forDriver, 0o600),
	)
	if err != nil {
		return game, err
	}
	game.Copy, err = godot.OpenProject(c.to)
	game.Driver = "res://" + helperDir + "/boundrun_driver.gd"
	game.Renders = t.has("screenshot")
	if !t.RealTime {
		game.Args = []string{"--fixed-fps", "60"}
	}
	if t.Scene != "" {
		game.Args = append(game.Args, t.Scene)
	}
	return game, err
}

type copier struct {
	task     *task
	from, to string
	dataDir  string
}

// copyFolder follows links, so that none in the copy leads out of it. above is the real folders on the way here.
func (c copier) copyFolder(folder string, isIgnored bool, above []string) error {
	from, to := filepath.Join(c.from, folder), filepath.Join(c.to, folder)
	actual := disk.RealPath(from)
	isHiddenOrNested := folder != "." && folder != c.dataDir && (strings.HasPrefix(path.Base(folder), ".") || godot.IsProject(from))
	isEditors := folder == c.dataDir+"/editor" || folder == c.dataDir+"/exported" || folder == c.dataDir+"/shader_cache"
	if isHiddenOrNested || isEditors || slices.Contains(above, actual) || actual == disk.RealPath(c.to) {
		return nil
	}
	if folder == c.dataDir+"/imported" && stage.Link(from, to) {
		return nil // it is large, and only the editor writes there
	}
	isIgnored = isIgnored || (folder != c.dataDir && disk.Exists(filepath.Join(from, ".gdignore")))
	err := os.MkdirAll(to, 0o700)
	entries, _ := os.ReadDir(from) // what cannot be read cannot be played either
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch info, missing := os.Stat(filepath.Join(c.from, name)); {
		case missing != nil || err != nil || name == lock.FileName: // Windows lets nobody open that
		case info.IsDir():
			err = c.copyFolder(name, isIgnored, append(above, actual))
		case info.Mode().IsRegular() && (!isIgnored || info.Size() <= largestIgnoredFile):
			err = c.copyFile(name, !isIgnored && !strings.HasPrefix(name, "addons/"))
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return err
}

func (c copier) copyFile(name string, isGamesOwn bool) error {
	from, to := filepath.Join(c.from, name), filepath.Join(c.to, name)
	extension := path.Ext(name)
	if isGamesOwn && (extension == ".tscn" || extension == ".scn") {
		c.task.scenes = append(c.task.scenes, name)
	}
	if extension != ".gd" && extension != ".tscn" && extension != ".tres" {
		return disk.CopyFile(from, to)
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	r := rewriter{task: c.task, notesInputs: isGamesOwn}
	if extension == ".gd" {
		return os.WriteFile(to, []byte(r.script(string(content))), 0o600)
	}
	return os.WriteFile(to, []byte(r.builtInScripts(string(content))), 0o600)
}

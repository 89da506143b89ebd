package godot

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"boundrun/internal/disk"
)

//go:embed game
var hookFiles embed.FS

// Hook is the one way into a game: a script that counts its frames, and adds one more autoload.
//
// The engine loads a script from outside a project only if an argument or a setting names it. The game would see an
// argument, and settings come only from the project's folder. So the engine starts on a stand-in for that folder, whose
// settings name the hook, and the hook's first act is to put the real project in the stand-in's place.
type Hook struct {
	Dir      string // a new folder for its files
	Autoload string // or empty
	// NeedsNoGame is set if the autoload is to run on an empty scene where the project has no main scene.
	NeedsNoGame bool
}

// Settings gives the project.godot that makes the engine load the hook. The audio bus layout is the first resource that
// it loads once scripts work, whatever the main loop. In Godot 4 the first override for a feature beats all other values.
func (h Hook) Settings(project Project, major int) []byte {
	dir := strings.ReplaceAll(filepath.ToSlash(h.Dir), `"`, `\"`)
	var settings []byte
	if h.NeedsNoGame { // it stands first, so that the project's own beats it
		settings = fmt.Appendf(nil, `application/run/main_scene="%s/boundrun_empty.tscn" `, dir)
	}
	if major == 3 {
		return fmt.Appendf(settings, "%s\n[audio]\ndefault_bus_layout=\"%s/boundrun_hook.tres\"\n", project.Raw, dir)
	}
	return fmt.Appendf(settings, `audio/buses/default_bus_layout.pc="%s/boundrun_hook.tres" %s`, dir, project.Raw) // the lines keep their numbers
}

// Write puts the hook into its folder. It will make the moves, each from one path to another, until one fails.
func (h Hook) Write(project Project, major int, moves [][2]string) error {
	layout := cmp.Or(project.Settings.Text("audio/default_bus_layout"), "res://default_bus_layout.tres") // for Godot 3
	task, _ := json.Marshal(map[string]any{"autoload": h.Autoload, "moves": moves, "layout": layout})
	script, _ := hookFiles.ReadFile(fmt.Sprintf("game/%d/boundrun_hook.gd", cmp.Or(major, 4)))
	resource, _ := hookFiles.ReadFile("game/boundrun_hook.tres")
	return errors.Join(
		os.WriteFile(filepath.Join(h.Dir, "game.json"), task, 0o600),
		os.WriteFile(filepath.Join(h.Dir, "boundrun_hook.gd"), script, 0o600),
		os.WriteFile(filepath.Join(h.Dir, "boundrun_hook.tres"), resource, 0o600),
		os.WriteFile(filepath.Join(h.Dir, "boundrun_empty.tscn"), []byte("[gd_scene format=2]\n[node name=\"Empty\" type=\"Node\"]\n"), 0o600),
	)
}

// WasLoaded reports whether the engine has loaded the hook, which then removes its task.
func (h Hook) WasLoaded() bool {
	return !disk.Exists(filepath.Join(h.Dir, "game.json"))
}

// PlayTime gives for how long the game's main loop has run frames, as the hook last wrote it.
func (h Hook) PlayTime() (played time.Duration, started bool) {
	text, err := os.ReadFile(filepath.Join(h.Dir, "played"))
	milliseconds, _ := strconv.Atoi(string(text)) // it is empty while it is rewritten
	return time.Duration(milliseconds) * time.Millisecond, err == nil
}

// AskToQuit has the game quit at one of its next frames.
func (h Hook) AskToQuit() error {
	return os.WriteFile(filepath.Join(h.Dir, "quit"), nil, 0o600)
}

// StartingIn returns args, which a was read from, for an engine that is to start in a stand-in for its project.
// The engine takes --path out of what the game sees. It would not know a scene's file for a part of the stand-in.
func (a Args) StartingIn(args []string, standIn string) []string {
	args = slices.Clone(args)
	if i := slices.Index(args, a.Scene); i >= 0 && a.Scene != "" && !strings.Contains(a.Scene, "://") {
		args[i] = ResourcePath(FilePath(a.Scene, a.Dir), a.Dir)
	}
	end := slices.IndexFunc(append(args, "--"), func(arg string) bool { return arg == "--" || arg == "++" })
	return slices.Insert(args, end, "--path", standIn)
}

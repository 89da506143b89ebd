package shim

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
)

const (
	scriptVariable = "BOUNDRUN_SCRIPT"
	engineVariable = "GODOT_BIN"
)

// passedOn lists the options that hold for each engine of a script. All others are the outer run's business.
var passedOn = []string{"engine", "wait", "shared", "watch", "fresh-user-dir", "ignore", "forbid", "fail-on", "run-for"}

// OuterRun is what a run tells the engines that its script starts.
type OuterRun struct {
	Settings config.Settings `json:"settings"`
	Engines  Folder          `json:"engines"`
	// Shim is the godot that the script was given, and Engine what GODOT_BIN held before.
	Shim   string `json:"shim"`
	Engine string `json:"engine"`
	// UsersShim is the godot on PATH, if the user has made that a shim. It stays first, and gives its own verdict.
	UsersShim string `json:"users_shim"`
}

// Environment gives the environment entries that put a shim first on a script's PATH, and in its GODOT_BIN.
func (r OuterRun) Environment() []string {
	r.Engine = os.Getenv(engineVariable)
	r.Settings = r.Settings.Only(passedOn...)
	path := filepath.Dir(r.Shim) + string(filepath.ListSeparator) + os.Getenv("PATH")
	if r.UsersShim != "" {
		path = os.Getenv("PATH")
	}
	encoded, _ := json.Marshal(r) // these are plain values
	return []string{"PATH=" + path, engineVariable + "=" + r.Shim, scriptVariable + "=" + string(encoded)}
}

// takeOuterRun reads what Environment passed on, and takes it out of the environment again: the real engine
// must be found, and it may be a launcher that calls godot in its turn.
func takeOuterRun() OuterRun {
	var r OuterRun
	encoded := os.Getenv(scriptVariable)
	if encoded == "" || json.Unmarshal([]byte(encoded), &r) != nil {
		return OuterRun{}
	}
	r.Settings = r.Settings.Only(passedOn...)
	_ = os.Unsetenv(scriptVariable)
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return dir == filepath.Dir(r.Shim) })
	_ = os.Setenv("PATH", strings.Join(dirs, string(filepath.ListSeparator)))
	engine := r.WithoutShim(os.Getenv(engineVariable))
	if filepath.Clean(os.Getenv(engineVariable)) == r.Shim { // or else the script has chosen another
		engine = r.Engine
	}
	if engine == "" {
		_ = os.Unsetenv(engineVariable)
	} else {
		_ = os.Setenv(engineVariable, engine)
	}
	return r
}

// WithoutShim gives the engine's name for the path of one of the script's shims, as in `boundrun "$GODOT_BIN"`.
// Any other word stays as it is.
func (r OuterRun) WithoutShim(word string) string {
	if r.Shim == "" || filepath.Dir(word) != filepath.Dir(r.Shim) {
		return word
	}
	return disk.ProgramName(word)
}

// EngineSettings gives the settings for one engine of the script, from those that it would have by itself.
func (r OuterRun) EngineSettings(own config.Settings) config.Settings {
	settings := slices.Concat(r.Settings, own.Only(passedOn...).Without("run-for")) // only the run itself knows whether that applies
	for _, limit := range []string{"timeout", "max-memory", "min-free", "min-free-start"} {
		settings = append(settings, config.Setting{Name: limit, Value: "0", Origin: config.FromFlag})
	}
	return settings
}

package godot

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/textfile"
)

// ProjectFile marks a project's folder.
const ProjectFile = "project.godot"

// IsProject reports whether dir holds a project.godot.
func IsProject(dir string) bool {
	return disk.Exists(filepath.Join(dir, ProjectFile))
}

// NearestProject gives the project at or above the absolute folder dir, or empty.
func NearestProject(dir string) string {
	for !IsProject(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// Project is a project's folder and settings. The zero Project is none.
type Project struct {
	Dir      string
	Raw      []byte     // project.godot as it lies on disk
	Settings ConfigFile // with override.cfg applied
}

// OpenProject reads a project's settings. A folder without any, as of an exported game, has the defaults.
func OpenProject(dir string) (Project, error) {
	if dir == "" {
		return Project{}, nil
	}
	raw, err := textfile.ReadBytes(filepath.Join(dir, ProjectFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Project{}, err
	}
	project := Project{Dir: dir, Raw: raw, Settings: ParseConfigFile(textfile.Decode(raw))}
	if !project.Settings.Bool("application/config/disable_project_settings_override", false) {
		project.override("override.cfg")
		project.override(project.Settings.Text("application/config/project_settings_override"))
	}
	return project, nil
}

// override applies a file of settings, if there is one.
func (p Project) override(file string) {
	if file == "" {
		return
	}
	if text, err := textfile.Read(FilePath(file, p.Dir)); err == nil {
		maps.Copy(p.Settings, ParseConfigFile(text))
	}
}

// Refreshed gives the project as it is now. It is parsed again only if project.godot has changed.
func (p Project) Refreshed() (Project, error) {
	if raw, _ := textfile.ReadBytes(filepath.Join(p.Dir, ProjectFile)); bytes.Equal(raw, p.Raw) {
		return p, nil
	}
	return OpenProject(p.Dir)
}

// Major is the engine version that the project was saved by, or 0.
func (p Project) Major() int {
	switch p.Settings["config_version"] {
	case "3", "4":
		return 3
	case "5":
		return 4
	default:
		return 0
	}
}

// What is said of a project for which HidesErrors holds.
const (
	ErrorsAreHidden     = "the project hides every error (application/run/disable_stderr), so no run of it can be called clean"
	ErrorsAreHiddenHint = "remove the setting, or keep it to exports as run/disable_stderr.release"
)

// HidesErrors reports whether the project tells the engine to print no errors, not even to its log.
func (p Project) HidesErrors() bool {
	return p.Settings.Bool("application/run/disable_stderr", false)
}

// Silent reports whether the project tells the engine to print no banner.
func (p Project) Silent() bool {
	return p.Settings.Bool("application/run/disable_stdout", false) || !p.Settings.Bool("application/run/print_header", true)
}

// MainScene is the scene that the game starts with, or empty.
func (p Project) MainScene() string {
	return p.Settings.Text("application/run/main_scene")
}

// EditorPlugins is the list of enabled plugins as it is written, or empty if there are none.
func (p Project) EditorPlugins() string {
	enabled := p.Settings["editor_plugins/enabled"]
	if !strings.Contains(enabled, `"`) {
		return ""
	}
	return enabled
}

// HasAddon reports whether the project holds the addon of the given folder name.
func (p Project) HasAddon(name string) bool {
	return p.Dir != "" && disk.IsDir(filepath.Join(p.Dir, "addons", name))
}

// ReadsOwnLog reports whether the run may read the engine's log, which --log-file would move.
func (p Project) ReadsOwnLog(args Args) bool {
	if p.Settings.Text("debug/file_logging/log_path") != "" {
		return true
	}
	mentionsGdUnit := func(text string) bool { return strings.Contains(strings.ToLower(text), "gdunit") }
	if mentionsGdUnit(args.Script) || mentionsGdUnit(args.Scene) {
		return true
	}
	if args.UsesEditor() || !p.HasAddon("gdUnit4") {
		return false
	}
	// A scene, or a script that cannot be read, may be a runner of the project's own.
	source, err := textfile.Read(FilePath(args.Script, p.Dir))
	return args.Script == "" || err != nil || mentionsGdUnit(source)
}

// ExportPreset gives the project's presets, and the section of the one with a name.
func (p Project) ExportPreset(name string) (presets ConfigFile, section string) {
	text, _ := textfile.Read(filepath.Join(p.Dir, "export_presets.cfg"))
	presets = ParseConfigFile(text)
	for key := range presets {
		if preset, found := strings.CutSuffix(key, "/name"); found && !strings.Contains(preset, "/") && presets.Text(key) == name {
			section = preset
		}
	}
	return presets, section
}

// ExportPath is the file that an export writes, or empty if nothing says.
func (p Project) ExportPath(args Args) string {
	path := args.ExportPath
	if path == "" {
		presets, preset := p.ExportPreset(args.Preset)
		path = presets.Text(preset + "/export_path")
	}
	if path == "" {
		return ""
	}
	return FilePath(path, args.Dir)
}

// DataDir is where an engine of the given major version keeps what it imported.
func (p Project) DataDir(major int) string {
	name := "godot"
	if major == 3 {
		name = "import"
	}
	if p.Settings.Bool("application/config/use_hidden_project_data_directory", true) {
		name = "." + name
	}
	return filepath.Join(p.Dir, name)
}

const classCache = "global_script_class_cache.cfg"

// StartFiles lists the main scene and the autoloads, by path or by id.
func (p Project) StartFiles() []string {
	var files []string
	for key := range p.Settings {
		if file := strings.TrimPrefix(p.Settings.Text(key), "*"); strings.Contains(file, "://") &&
			(key == "application/run/main_scene" || strings.HasPrefix(key, "autoload/")) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

package godot

import (
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
)

// Args is what the engine makes of its arguments.
type Args struct {
	Dir        string // its working directory once it has read them
	DirGiven   bool   // by --path or a project.godot
	Script     string
	Scene      string
	LogFile    string // absolute
	Resolution string
	Preset     string // of an export
	ExportPath string // as typed

	VersionOrHelp bool // --version or --help
	Editor        bool // the editor or the project manager
	Import        bool
	Export        bool
	EditorJob     bool // another batch job of the editor's, such as --doctool
	Headless      bool
	Quits         bool
	CheckOnly     bool
	Silenced      bool // it was told not to print its banner
	HasPack       bool
	Offscreen     bool // Summer's own
	Upwards       bool
	// BuildsSolutions is set if the editor is to build the project's C#.
	BuildsSolutions bool
	// UnknownFlags lists the long options before "--" that the engine does not take out, and so passes on in silence.
	UnknownFlags []string

	audioValue []int // the positions of the values of --audio-driver
}

// ParseArgs reads arguments as an engine of the given major version does, started in the absolute folder dir.
func ParseArgs(args []string, dir string, major int) Args {
	a := Args{Dir: dir}
	var rest []string
	ended := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--" || arg == "++":
			ended = true
		case ended && major != 3: // Godot 3 reads on
		case slices.Contains(engineValueOptions, arg) && i+1 < len(args):
			i++
			a.setValue(arg, args[i])
			if arg == "--audio-driver" && !ended {
				a.audioValue = append(a.audioValue, i)
			}
		case strings.HasSuffix(arg, ProjectFile):
			a.setValue("--path", filepath.Dir(arg))
			a.Editor = true
		case !a.setSwitch(arg, major):
			rest = append(rest, arg)
			if !ended && strings.HasPrefix(arg, "--") {
				a.UnknownFlags = append(a.UnknownFlags, arg)
			}
		}
	}
	a.readRest(rest)
	if a.LogFile != "" && !strings.HasPrefix(a.LogFile, "user://") {
		a.LogFile = changeDir(a.Dir, strings.TrimPrefix(a.LogFile, "res://"))
	}
	return a
}

// engineValueOptions are those that the engine takes out, with their values, in its first pass.
var engineValueOptions = []string{
	"--audio-driver", "--audio-output-latency", "--text-driver", "--display-driver", "--rendering-method",
	"--rendering-driver", "--gpu-index", "--tablet-driver", "--delta-smoothing", "--accessibility", "--resolution",
	"--screen", "--position", "--log-file", "-l", "--language", "--remote-fs", "--remote-fs-password",
	"--render-thread", "--debug-server", "--validate-extension-api", "--patches", "--gdscript-docs", "--path",
	"--quit-after", "-b", "--breakpoints", "--max-fps", "--frame-delay", "--time-scale", "--main-pack",
	"--remote-debug", "--editor-pid", "--fixed-fps", "--write-movie", "--xr-mode", "--benchmark-file",
	"--lsp-port", "--dap-port", "--wid", "--main-loop", "--video-driver", "--test",
}

func (a *Args) setValue(option, value string) {
	switch option {
	case "--path":
		a.Dir = changeDir(a.Dir, value)
		a.DirGiven = true
	case "--log-file":
		a.LogFile = value
	case "--display-driver":
		a.Headless = value == "headless"
	case "--quit-after":
		a.Quits = a.Quits || value != "0"
	case "--main-pack":
		a.HasPack = true
	case "--resolution":
		a.Resolution = value
	case "--validate-extension-api", "--gdscript-docs":
		a.EditorJob = true
	}
}

// setSwitch reports whether the word is an option that the engine's first pass takes out.
func (a *Args) setSwitch(word string, major int) bool {
	switch word {
	case "-h", "--help", "/?", "--version":
		a.VersionOrHelp = true
	case "-e", "--editor", "-p", "--project-manager":
		a.Editor = true
	case "--build-solutions":
		a.Editor = true
		a.BuildsSolutions = true
	case "--import":
		a.Import = true
	case "--headless":
		a.Headless = true
	case "--no-window":
		a.Headless = a.Headless || major == 3
	case "--summer-offscreen":
		a.Offscreen = true
	case "--quit":
		a.Quits = true
	case "-q":
		a.Quits = a.Quits || major == 3
		a.Silenced = a.Silenced || major != 3
	case "--quiet", "--no-header":
		a.Silenced = true
	case "--check-only":
		a.CheckOnly = true
	case "-u", "--upwards":
		a.Upwards = true
	case "--doctool", "--convert-3to4", "--validate-conversion-3to4", "--dump-extension-api",
		"--dump-extension-api-with-docs", "--dump-gdextension-interface", "--dump-gdextension-interface-json":
		a.EditorJob = true
	case "-d", "--debug", "-v", "--verbose":
	default:
		return false
	}
	return true
}

// readRest is the engine's second pass. That is why `-s -d run.gd` works.
func (a *Args) readRest(rest []string) {
	for i := 0; i < len(rest); i++ {
		word := rest[i]
		exports := word == "--export" || strings.HasPrefix(word, "--export-")
		a.Export = a.Export || exports
		switch hasValue := i+1 < len(rest); {
		case (word == "-s" || word == "--script") && hasValue:
			i++
			a.Script = rest[i]
		case word == "--scene" && hasValue:
			i++
			a.Scene = rest[i]
		case exports && hasValue:
			i++
			a.Preset = rest[i]
		case strings.HasPrefix(word, "-"):
		case a.Export && a.ExportPath == "":
			a.ExportPath = word
		case a.Scene == "" && isScene(word):
			a.Scene = word
		}
	}
}

func isScene(word string) bool {
	return strings.HasPrefix(word, "uid://") ||
		slices.Contains([]string{".tscn", ".scn", ".escn", ".tres", ".res"}, strings.ToLower(filepath.Ext(word)))
}

// Interactive reports whether this opens an editor for a person, which may hold unsaved work.
func (a Args) Interactive() bool {
	isBatchJob := a.Headless || a.Quits || a.Import || a.Export || a.EditorJob
	return a.Editor && !a.VersionOrHelp && !isBatchJob
}

// UsesEditor reports whether the editor runs, as opposed to the game or a script.
func (a Args) UsesEditor() bool {
	return a.Editor || a.Import || a.Export || a.EditorJob
}

// onlyImports reports whether importing is the whole job.
func (a Args) onlyImports() bool {
	hasOtherJob := a.EditorJob || a.BuildsSolutions || a.Script != ""
	return !hasOtherJob && (a.Import || (a.Editor && a.Quits))
}

// WaitsForScan reports whether an editor of that version stays until its first scan has imported everything.
// With --editor --quit it leaves earlier.
func (a Args) WaitsForScan(version Version) bool {
	return a.Import && version.TakesImport()
}

// OpensProjectManager reports whether an editor binary, finding nothing to run, would show its project list.
func (a Args) OpensProjectManager() bool {
	runsSomething := a.VersionOrHelp || a.Script != "" || a.Scene != "" || a.HasPack || a.Headless || a.Quits || a.UsesEditor()
	return !runsSomething && !IsProject(a.Dir)
}

// MuteArgs choose the dummy audio driver. Like all added options they go first, since test frameworks
// reject those that follow their own.
func MuteArgs() []string {
	return []string{"--audio-driver", "Dummy"}
}

// WithoutSound returns args, which a was read from, with the dummy audio driver in place of any other,
// since the last one wins.
func (a Args) WithoutSound(args []string) []string {
	args = slices.Clone(args)
	for _, at := range a.audioValue {
		args[at] = "Dummy"
	}
	return args
}

// Project is the folder that the run works in: the one given, or else the nearest project at or above it.
func (a Args) Project() string {
	if a.DirGiven && !a.Upwards {
		if disk.IsDir(a.Dir) {
			return a.Dir
		}
		return ""
	}
	return NearestProject(a.Dir)
}

// ResourcePath gives a script's path as the engine prints it.
func ResourcePath(script, project string) string {
	if strings.Contains(script, "://") {
		return script
	}
	if filepath.IsAbs(script) {
		inside, ok := disk.Inside(project, script)
		if !ok {
			return filepath.ToSlash(script)
		}
		script = inside
	}
	return "res://" + filepath.ToSlash(filepath.Clean(script))
}

// FilePath gives the file that a res://, relative or absolute path names.
func FilePath(resource, project string) string {
	return changeDir(project, filepath.FromSlash(strings.TrimPrefix(resource, "res://")))
}

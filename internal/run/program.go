package run

import (
	"cmp"
	"fmt"
	"slices"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// program is a command line whose program, engine and project have been found.
type program struct {
	kind     godot.RunKind
	words    []string // as the user gave them
	dir      string
	path     string
	argv     []string        // for a program that is no engine, starting with its name
	settings config.Settings // those that apply to it
	options  config.Options
	server   *config.Server // nil for the run itself
	engine   *engine        // nil for any other program

	lockedDir string        // the project to lock, or empty
	project   godot.Project // whose settings hold in the run; --project may name another to lock

	// shimPath is the godot that a program which is no engine gets, and shimEngine what that leads to. Both may be empty.
	shimPath   string
	shimEngine godot.Engine
	// usersShim is the godot on PATH, if the user has made that a shim.
	usersShim string

	// isInternal is set where boundrun, and not the user, chose the engine's arguments.
	isInternal bool
	// imported is set once the engine's cache is known to be up to date, so that no hint asks for an import.
	imported bool
	// helper is a script that the engine runs for boundrun, or nil.
	helper *godot.Helper
	// driven is set for a game that a script of boundrun's plays.
	driven *DrivenGame
	// autoload is the script of --autoload, as the engine prints it.
	autoload string
}

// engine is the engine in a command line.
type engine struct {
	godot.Command
	binary  godot.Engine
	parsed  godot.Args
	version godot.Version
	memo    godot.VersionMemo

	isFlatpak bool // it runs in a Flatpak sandbox
}

func newEngine(command godot.Command, dir string) *engine {
	return &engine{Command: command, parsed: godot.ParseArgs(command.Args, command.Dir(dir), 4)}
}

// setArgs reads arguments as the program's engine does, and so decides its kind.
// Until the engine has told its version, it is taken for Godot 4.
func (p *program) setArgs(args []string) {
	e := p.engine
	e.Args = args
	e.parsed = godot.ParseArgs(args, e.Dir(p.dir), cmp.Or(e.version.Major, 4))
	p.kind = e.parsed.RunKind()
}

// addProgram finds what one command line needs. e is the engine in it, or nil.
func (j *Job) addProgram(words []string, e *engine, settings config.Settings, server *config.Server) error {
	p := &program{words: words, dir: j.Dir, server: server, engine: e}
	if e != nil {
		p.setArgs(e.Args)
	} else if command, found := godot.BehindWrappers(words); found && isExportedGame(command.Engine, command.Dir(p.dir)) {
		p.kind = godot.ExportedGame
	}
	var err error
	p.settings, err = j.applicable(settings, p)
	if err != nil {
		return err
	}
	p.options, err = resolveOptions(p.settings)
	if err != nil {
		return err
	}
	if j.outranksProjectKey(p.options) {
		p.options.Project = ""
	}
	if err := p.openProject(); err != nil {
		return err
	}
	j.programs = append(j.programs, p)
	return p.findPrograms(j.search(p.options))
}

// resolveOptions also checks the paths among the options, and reads the files of expectations.
func resolveOptions(settings config.Settings) (config.Options, error) {
	options, err := config.Resolve(settings)
	if err != nil {
		return options, err
	}
	if options.Project != "" && !disk.IsDir(options.Project) {
		return options, fmt.Errorf("--project %s is no folder; want the folder that holds project.godot, as in --project game", options.Project)
	}
	if options.Origins["engine"] == config.FromFlag {
		if _, err := godot.Executable(options.Engine); err != nil {
			return options, fmt.Errorf("--engine %s: %w; want the engine's program, as in --engine /opt/godot/godot", options.Engine, disk.Reason(err))
		}
	}
	err = options.LoadExpectFiles()
	return options, err
}

// openProject settles which project is locked, and reads the one that the engine will open.
func (p *program) openProject() (err error) {
	named := p.options.Project
	e := p.engine
	if e == nil {
		p.lockedDir = cmp.Or(named, godot.NearestProject(p.dir))
		p.project, err = godot.OpenProject(p.lockedDir)
		return err
	}
	findsNoProject := !e.parsed.DirGiven && !e.parsed.HasPack && p.kind != godot.Question && !godot.IsProject(e.parsed.Dir)
	if named != "" && godot.IsProject(named) && findsNoProject {
		p.setArgs(slices.Concat([]string{"--path", named}, e.Args))
	}
	p.lockedDir = named
	pathBeatsKey := e.parsed.DirGiven && p.options.Origins["project"] == config.FromFile
	if named == "" || pathBeatsKey {
		p.lockedDir = e.parsed.Project()
	}
	switch {
	case p.kind == godot.Question:
	case godot.IsProject(e.parsed.Dir):
		p.project, err = godot.OpenProject(e.parsed.Dir)
	default:
		p.project, err = godot.OpenProject(p.lockedDir)
	}
	return err
}

// findPrograms finds the program to start, and the engine, which may stand behind it.
func (p *program) findPrograms(search godot.Search) (err error) {
	e := p.engine
	if e == nil {
		p.path, p.argv, err = findCommand(p.words, p.dir)
		if err != nil {
			return err
		}
		return p.installShim(search)
	}
	search.Major = p.project.Major()
	e.binary, err = e.find(search, p.dir)
	if err != nil {
		return err
	}
	e.isFlatpak = godot.IsFlatpak(e.binary.Path)
	if len(e.Prefix) == 0 {
		p.path = e.binary.Path
		return nil
	}
	p.path, err = findProgram(p.words[0], p.dir)
	return err
}

func (e *engine) find(search godot.Search, dir string) (godot.Engine, error) {
	named := godot.Engine{Path: e.Engine, Source: "the command"}
	if e.Under("flatpak") {
		return named, nil
	}
	if e.Engine == godot.BareWord {
		found, err := search.Find()
		if err != nil {
			return found, verdict.ProgramError{Err: err}
		}
		return found, nil
	}
	path, err := findProgram(e.Engine, e.Dir(dir))
	if err != nil {
		return named, err
	}
	named.Path, err = godot.ArgumentTakingProgram(path)
	if err != nil {
		return named, verdict.ProgramError{Err: err}
	}
	return named, nil
}

// onlyLoads reports whether the engine loads files for a helper, and starts neither the game nor the editor.
func (p *program) onlyLoads() bool {
	return p.helper != nil && p.helper.OnlyLoads
}

// worksOnCache reports whether the program reads or writes the engine's cache as a whole, as no two may at once.
func (p *program) worksOnCache() bool {
	return p.project.Dir != "" && (p.onlyLoads() || p.kind.UsesEditor())
}

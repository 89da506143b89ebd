// Package doctor says what a run would use here, and what stands in its way.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"

	"boundrun/internal/config"
	"boundrun/internal/display"
	"boundrun/internal/godot"
	"boundrun/internal/run"
	"boundrun/internal/userdir"
	"boundrun/limits"
	"boundrun/lock"
	"boundrun/platform"
	"boundrun/supervise"
)

// Line is one line of a diagnosis.
type Line struct {
	Topic, Text string
	Fix         string // empty if nothing is wrong
	Blocks      bool   // no run can pass until it is fixed
}

// Diagnose says what a run from here would use, and what stands in its way.
func Diagnose(ctx context.Context, runner *run.Runner, request run.Request) ([]Line, error) {
	options, err := config.Resolve(request.Settings)
	if err != nil {
		return nil, err
	}
	configuration := Line{Topic: "config", Text: cmp.Or(request.File.Path, "no "+config.FileName+"; `boundrun init` writes one")}
	if request.Err != nil {
		configuration = Line{"config", request.Err.Error(), "correct that line", true}
	}
	project, projectLine := diagnoseProject(request.ProjectDir())
	lines := []Line{diagnoseEngine(ctx, runner, request, project), projectLine, configuration}
	lines = append(lines, diagnoseLimits(options, request.File)...)
	lines = append(lines, diagnoseMemory(options.Limits))
	stateDir, err := platform.StateDir()
	if err != nil {
		return append(lines, Line{"logs", err.Error(), "point TMPDIR (on Windows, TMP) at a folder that can be written", true}), nil
	}
	lines = append(lines, diagnoseFolders(stateDir, project)...)
	for _, guarantee := range platform.Guarantees() {
		answer := "yes: "
		if !guarantee.Holds {
			answer = "no: "
		}
		lines = append(lines, Line{Topic: "guarantee", Text: answer + guarantee.Text})
	}
	return append(lines, diagnoseOffscreen(ctx, runner.Supervisor, stateDir)), nil
}

func diagnoseProject(dir string) (godot.Project, Line) {
	project, err := godot.OpenProject(dir)
	switch {
	case err != nil:
		return project, Line{"project", err.Error(), "make project.godot readable", true}
	case project.Raw == nil:
		return godot.Project{}, Line{Topic: "project", Text: "none here", Fix: "go to a folder with a project.godot, or pass --project DIR"}
	case project.HidesErrors():
		return project, Line{"project", dir + " hides every error, so no run of it can pass", "remove application/run/disable_stderr", true}
	default:
		return project, Line{Topic: "project", Text: dir}
	}
}

func diagnoseEngine(ctx context.Context, runner *run.Runner, request run.Request, project godot.Project) Line {
	engine, err := request.FindEngine(false)
	if err != nil {
		return Line{"engine", err.Error(), "set GODOT_BIN, or engine in " + config.FileName + ", to the engine's program", true}
	}
	engine = runner.FittingEngine(ctx, request, engine, project)
	if err := engine.RefuseInWSL(); err != nil {
		return Line{"engine", engine.Path + " is for Windows", err.Error(), true}
	}
	item := Line{Topic: "engine", Text: fmt.Sprintf("%s (from %s)", engine.Path, engine.Source)}
	version, err := runner.EngineVersion(ctx, engine, request.Dir)
	if err != nil || !version.Known() {
		item.Text += ", which tells no version"
		item.Fix = "see that it runs with --version; on Windows, use the _console.exe"
		return item
	}
	item.Text += ", version " + version.Text
	if project.Major() > version.Major {
		item.Fix = fmt.Sprintf("the project is for Godot %d; point GODOT_BIN at one", project.Major())
		item.Blocks = true
	}
	return item
}

func diagnoseLimits(options config.Options, file config.File) []Line {
	var lines []Line
	add := func(name, value string) {
		if name != "wait" && (value == "0" || value == "0s") {
			value = "no limit"
		}
		option, _ := config.OptionNamed(name)
		sources := map[config.Origin]string{
			config.Default: "default", config.FromFile: file.Path, config.FromEnvironment: option.Variable(), config.FromFlag: "--" + name,
		}
		lines = append(lines, Line{Topic: name, Text: fmt.Sprintf("%s (%s)", value, sources[options.Origins[name]])})
	}
	add("timeout", limits.FormatDuration(options.Limits.Timeout))
	add("max-memory", options.Limits.MaxMemory.String())
	add("min-free", options.Limits.MinFree.String())
	add("min-free-start", options.Limits.MinFreeStart.String())
	add("wait", limits.FormatDuration(options.Wait))
	add("slots", strconv.Itoa(options.Slots))
	return lines
}

func diagnoseMemory(bounds limits.Limits) Line {
	system, err := supervise.MeasureSystem()
	if err != nil {
		return Line{"memory", err.Error(), "pass --min-free 0 --min-free-start 0", true}
	}
	text := fmt.Sprintf("%v free of %v", system.Free, system.Total)
	if system.Below(bounds.MinFreeStart) {
		return Line{"memory", text, "close something, or lower --min-free-start", true}
	}
	return Line{Topic: "memory", Text: text}
}

func diagnoseFolders(stateDir string, project godot.Project) []Line {
	logs := Line{Topic: "logs", Text: filepath.Join(platform.LastingDir(stateDir, project.Dir), "logs") + " is writable"}
	if preferred := platform.StateDirs()[0]; stateDir != preferred {
		logs.Text += "; --slots and --alone see only the runs that use " + stateDir
		logs.Fix = "to share them with all runs, allow writing in " + preferred
	}
	if project.Dir == "" {
		return []Line{logs}
	}
	lockFile := Line{Topic: "lock", Text: filepath.Join(project.Dir, lock.FileName) + " is writable"}
	if err := platform.CheckWritable(project.Dir); err != nil {
		lockFile = Line{Topic: "lock", Text: err.Error(), Fix: "allow writing in the project; until then, waiting runs go in no order"}
	}
	lasting := userdir.UserDir(userdir.NewStore(stateDir).Home(project.Dir), project)
	return []Line{
		logs, lockFile,
		{Topic: "user://", Text: lasting + " (kept for 30 days after a run)"},
		{Topic: "real saves", Text: userdir.RealUserDir(project) + " (only with --watch or --fresh-user-dir=false)"},
	}
}

func diagnoseOffscreen(ctx context.Context, supervisor *supervise.Supervisor, stateDir string) Line {
	if runtime.GOOS != "linux" {
		return Line{Topic: "offscreen", Text: "only with the Summer engine"}
	}
	if err := display.Try(ctx, supervisor, stateDir); err != nil {
		return Line{Topic: "offscreen", Text: "no display can be had", Fix: err.Error()}
	}
	return Line{Topic: "offscreen", Text: "Xvfb starts"}
}

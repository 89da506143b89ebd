package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/supervise"
)

// Job is a request whose options, programs, engines and projects have been found.
type Job struct {
	Request
	runner   *Runner
	programs []*program // a gate's servers, and then the run itself
	notes    []string

	// These come with the turn.
	turn        *supervise.Turn
	stateDir    string
	lastingDir  string   // for the files that a summary names
	stems       []string // of the logs and scratch files so far
	firstStem   string   // whose log has been made, until a program takes it
	scratch     []string // to delete when the turn is over
	loggedBytes int64
	pruning     sync.WaitGroup
}

// Open finds all that a request needs, and refuses one that cannot work, before anything starts.
func (r *Runner) Open(ctx context.Context, request Request) (*Job, error) {
	r.Release()
	if request.Err != nil {
		return nil, request.Err
	}
	j := &Job{Request: request, runner: r}
	findPrograms := j.findCommands
	if request.Task != config.Run {
		findPrograms = j.findProjectEngine
	}
	if err := findPrograms(); err != nil {
		return nil, err
	}
	for _, p := range j.programs {
		if err := j.vet(ctx, p); err != nil {
			return nil, err
		}
	}
	return j, nil
}

func (j *Job) primary() *program {
	return j.programs[len(j.programs)-1]
}

// Project is the project whose settings hold in the job. It is zero if there is none.
func (j *Job) Project() godot.Project {
	return j.primary().project
}

// Options are those that apply to the job's own program.
func (j *Job) Options() config.Options {
	return j.primary().options
}

// Engine is what is known of a job's engine.
type Engine struct {
	Version   godot.Version
	Args      godot.Args
	IsFlatpak bool
	Memo      godot.VersionMemo
}

// Engine is for a job whose own program is an engine.
func (j *Job) Engine() Engine {
	e := j.primary().engine
	return Engine{Version: e.version, Args: e.parsed, IsFlatpak: e.isFlatpak, Memo: e.memo}
}

// findCommands lists a gate's servers, and then the run itself.
func (j *Job) findCommands() error {
	if len(j.Words) == 0 {
		return errors.New("no command was given; try `boundrun godot --headless -s res://tests/run.gd`, or `boundrun --help`")
	}
	if err := j.addServers(); err != nil {
		return err
	}
	return j.addProgram(j.Words, j.engine, j.Settings, nil)
}

func (j *Job) addServers() error {
	for _, server := range j.servers() {
		if err := j.addServer(server); err != nil {
			return fmt.Errorf("%s: %w", server.Name, err)
		}
	}
	return nil
}

func (j *Job) servers() []config.Server {
	if j.Gate == nil {
		return nil
	}
	return j.Gate.Servers
}

// addServer gives a server the gate's limits and its lists of errors, but not what is asked of the gate's own program.
func (j *Job) addServer(server config.Server) error {
	inherited := j.Settings.Without("expect", "expect-file", "until", "run-for", "autoload", "produces")
	settings := slices.Concat(inherited, server.Settings)
	named, _ := config.Resolve(settings.Only("engine"))
	return j.addProgram(server.Run, splitEngine(server.Run, j.Dir, j.search(named)), settings, &server)
}

// findProjectEngine finds the engine for a task whose arguments boundrun chooses.
func (j *Job) findProjectEngine() error {
	project := j.ProjectDir()
	if project == "" || !godot.IsProject(project) {
		return fmt.Errorf("no project.godot was found at or above %s; go to the project, or name it with --project DIR", cmp.Or(project, j.workDir()))
	}
	if len(j.servers()) > 0 && j.Task != config.Play {
		return errors.New("a gate that checks or imports takes no servers")
	}
	if err := j.addServers(); err != nil {
		return err
	}
	command := godot.Command{Engine: godot.BareWord, Args: []string{"--path", project}}
	return j.addProgram(slices.Concat([]string{command.Engine}, command.Args), newEngine(command, j.Dir), j.Settings, nil)
}

// Conclude gives and stores the report on the job.
func (j *Job) Conclude(ctx context.Context, facts verdict.Facts) verdict.Report {
	primary := j.primary()
	facts.Command = j.commandLine()
	facts.Project = primary.lockedDir
	facts.AddNotes(j.notes...)
	facts.NoSummary = primary.kind == godot.Question && len(j.notes) == 0
	return j.Request.Conclude(ctx, facts)
}

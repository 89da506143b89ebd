package run

import (
	"os"
	"slices"

	"boundrun/internal/artifact"
	"boundrun/internal/display"
	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/shim"
	"boundrun/internal/stage"
	"boundrun/internal/verdict"
	"boundrun/platform"
	"boundrun/supervise"
)

// tree is programs that are ready to start together, and the project's files as they are before that.
type tree struct {
	job     *Job
	starts  []*start         // a gate's servers, and then the run itself
	display *display.Display // nil if no virtual display is needed

	outputs     artifact.Outputs
	projectFile *artifact.ProjectFile
	scripts     []verdict.File
}

func (t *tree) primary() *start {
	return t.starts[len(t.starts)-1]
}

// start is one program of a tree, with the files that it needs.
type start struct {
	*program
	job     *Job
	stem    string // that the names of its log and its scratch files begin with
	command supervise.Command
	judge   *judge.Judge
	env     []string
	notes   []string

	helperDir string
	hook      godot.Hook
	stage     *stage.Stage  // nil unless the game loads the hook
	frames    *frameCounter // nil unless the game must run frames
	userDir   userDir
	engines   shim.Folder  // where the engines of a script report, if it has a shim
	clock     *scriptClock // nil unless it has a shim
}

// prepare gets programs ready to start as one tree. It runs in the turn, since the last holder may have changed the project.
func (j *Job) prepare(programs ...*program) (*tree, error) {
	t := &tree{job: j}
	for _, p := range programs {
		s, err := j.prepareStart(p)
		if err != nil {
			return nil, err
		}
		t.starts = append(t.starts, s)
		if t.display == nil && p.needsDisplay() {
			if err := t.addDisplay(s); err != nil {
				return nil, err
			}
		}
	}
	t.noteFilesBefore()
	return t, nil
}

func (j *Job) prepareStart(p *program) (*start, error) {
	var err error
	p.project, err = p.project.Refreshed()
	if err != nil {
		return nil, err
	}
	s := &start{program: p, job: j}
	s.command = supervise.Command{Path: p.path, Args: p.argv, Dir: p.dir}
	isUsersOwn := p.server == nil && !p.isInternal
	s.command.Shown = isUsersOwn && j.ShowsOutput()
	s.command.Input = isUsersOwn

	switch p.kind {
	case godot.Question:
		s.command.Args = slices.Concat(p.engine.Prefix, []string{p.engine.binary.Path}, p.engine.Args)
	case godot.OtherProgram, godot.ExportedGame:
		s.nameFiles()
		err = s.prepareOtherProgram()
	default:
		s.nameFiles()
		err = s.prepareEngine()
	}
	if err != nil {
		return nil, err
	}
	s.command.Env = s.withAlertFolder(slices.Concat(os.Environ(), s.env))
	if s.mayHoldLinesBack() {
		s.command.Env = append(s.command.Env, platform.LineBufferVariables()...)
	}
	s.addJudge()
	return s, nil
}

func (s *start) nameFiles() {
	s.stem, s.job.firstStem = s.job.firstStem, ""
	if s.stem == "" {
		s.stem = s.job.newStem()
	}
	s.command.SaveTo = s.job.logStem(s.stem) + ".log"
	if log := s.job.Shim.Log(); log != "" && !s.isInternal {
		s.command.SaveTo = log
	}
}

func (s *start) addJudge() {
	subject := judge.Subject{
		Kind:       s.kind,
		Words:      s.words,
		Project:    s.project,
		Watched:    s.options.Watch,
		Attended:   s.job.runner.Attended && s.command.Shown,
		NewUserDir: s.mayLackUserDir(),
		Autoload:   s.autoload,
		Compiles:   s.onlyLoads(),
		Imported:   s.isInternal || s.imported,
		InScript:   s.job.Shim.FromScript(),
		RunFor:     s.options.RunFor > 0,
		UserDir:    s.userDir.UserDir,
	}
	subject.EndsAtFirstError = s.driven != nil
	if s.engine != nil {
		subject.Args = s.engine.parsed
		subject.Version = s.engine.version
	}
	rules := s.options.Rules
	if s.server != nil {
		subject.Name = s.server.Name
		rules.Ready = s.server.Ready
	}
	s.judge = judge.New(subject, rules)
	s.command.Observer = s.judge
	switch {
	case s.frames != nil:
		s.frames.Judge = s.judge
		s.command.Observer = s.frames
	case s.engines != "":
		s.clock = newScriptClock(s)
		s.command.Observer = s.clock
	}
}

// keepsOwnClock reports whether the program's observer ends it after --run-for, and not the wall clock.
func (s *start) keepsOwnClock() bool {
	return s.frames != nil || s.clock != nil
}

// scratchPath names a file or folder that is deleted when the turn is over.
func (s *start) scratchPath(purpose string) string {
	return s.job.scratchPath(s.stem, purpose)
}

func (s *start) scratchDir(purpose string) (string, error) {
	dir := s.scratchPath(purpose)
	return dir, os.MkdirAll(dir, 0o700)
}

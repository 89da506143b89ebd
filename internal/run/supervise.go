package run

import (
	"context"
	"errors"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/lock"
	"boundrun/supervise"
)

// supervise runs the tree to its end, and has the judges hand over their findings.
func (t *tree) supervise(ctx context.Context) verdict.Facts {
	j := t.job
	primary := t.primary()
	if len(t.starts) > 1 {
		leave, err := j.enter(ctx, lock.MachineServers, "")
		if err != nil {
			return verdict.Refused(err)
		}
		defer leave()
	}
	if primary.worksOnCache() {
		leave, err := j.enter(ctx, lock.ProjectCache, primary.project.Dir)
		if err != nil {
			return verdict.Refused(err)
		}
		defer leave()
	}

	work := supervise.Job{
		Limits:       primary.options.Limits,
		EndsAtDialog: !primary.options.Watch,
		Windowless:   len(t.starts) == 1 && primary.engine != nil && primary.engine.isHeadless(),
		DumpsStack:   j.mayDumpStack,
		IsWorker:     primary.isWorker,
	}
	if !primary.keepsOwnClock() {
		work.RunFor = primary.options.RunFor
	}
	if t.display != nil {
		work.Commands = append(work.Commands, t.display.Command)
	}
	for _, s := range t.starts {
		work.Commands = append(work.Commands, s.command)
	}

	var result supervise.Result
	if primary.kind == godot.Question { // it takes no turn
		result = j.runner.Supervisor.Run(ctx, work)
	} else {
		result = j.turn.Run(ctx, work, j.stems)
	}
	if primary.command.Shown {
		j.runner.readBy = result.ReadBy
	}
	for _, command := range result.Commands {
		j.loggedBytes += command.Output.SavedBytes
	}
	if j.Shim.FromScript() {
		result = interruptedIfTold(result)
	}
	if t.display != nil && t.display.Err() != nil && (result.Ending.Completed() || result.Ending == supervise.TimedOut) {
		return verdict.Refused(t.display.Err())
	}
	return t.facts(result)
}

// facts gathers what the supervisor and the judges saw.
func (t *tree) facts(result supervise.Result) verdict.Facts {
	primary := t.primary()
	facts := verdict.Facts{Result: result, Log: primary.savedLog()}
	facts.Evidence.Scripts = t.scripts
	started := result.Commands
	if t.display != nil && len(started) > 0 {
		started = started[1:]
	}
	for i, command := range started {
		s := t.starts[i]
		facts.Engines = append(facts.Engines, s.readEngineReports(result)...)
		facts.Commands = append(facts.Commands, s.judge.Findings(command, result))
	}
	for _, s := range t.starts {
		facts.AddNotes(s.notes...)
		if s.server != nil {
			facts.Evidence.Servers = append(facts.Evidence.Servers, verdict.Server{Name: s.server.Name, Log: s.savedLog()})
		}
	}
	if len(started) < len(t.starts) {
		facts.ProofErr = errors.New("a program that the run needs ended before the run could start")
	} else if exit := started[len(started)-1].Exit; exit != nil {
		facts.EngineExitCode = &exit.Code
	}
	if result.Ending == supervise.Dialog {
		facts.AddError(result.Dialog, "")
	}
	if primary.opensWindow() {
		facts.Hints = append(facts.Hints, "this run opens a window; pass the engine --headless, or boundrun --offscreen or --watch")
	}
	for _, s := range t.starts {
		s.leaveStage(&facts)
	}
	primary.frames.explain(&facts)
	primary.clock.explain(&facts)
	primary.judgeUnfinished(&facts)
	return facts
}

// savedLog is empty for a program that never started, or whose log could not be made.
func (s *start) savedLog() string {
	if !disk.Exists(s.command.SaveTo) {
		return ""
	}
	return s.command.SaveTo
}

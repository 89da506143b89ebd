// Package play carries out `boundrun play`: it takes the steps of a playthrough in a game, or explores the game.
//
// The game is played on a copy of its project (copy.go), whose scripts are edited so that a run repeats and exploring
// reaches nothing outside (rewrite.go). A script of ours, the driver, takes the steps and keeps a journal (journal.go).
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/artifact"
	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/phrase"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// The explorer gives up before this, so that the steps after it are still taken.
const mostRounds = 10

// Run takes the playthroughs that the request names, up to the first that fails. With none, it explores.
func Run(ctx context.Context, runner *run.Runner, request run.Request) verdict.Report {
	playthroughs, err := readAll(request)
	request.Err = cmp.Or(request.Err, err)
	job, err := runner.Open(ctx, request)
	if err != nil {
		return request.Refuse(ctx, err)
	}
	if job.Engine().Version.Major == 3 {
		return request.Refuse(ctx, errors.New("play needs Godot 4; on Godot 3, start the game with `boundrun --run-for 5 godot --headless`"))
	}
	if err := job.TakeTurn(ctx); err != nil {
		return job.Conclude(ctx, verdict.Refused(err))
	}
	imports, err := job.ImportIfDue(ctx)
	if err != nil {
		return job.Conclude(ctx, verdict.Refused(err))
	}

	asked := artifact.ExpectOutputs(job.Options(), job.Project().Dir)
	var starts []verdict.Facts
	var details []string
	for _, p := range playthroughs {
		starts = append(starts, play(ctx, job, p)...)
		details = append(details, starts[len(starts)-1].Detail)
		if !starts[len(starts)-1].Pass() {
			break
		}
	}
	facts := starts[len(starts)-1]
	if facts.Pass() {
		asked.Check(ctx, &facts)
		facts.Detail = strings.Join(details, "; ")
	}
	facts.Required = starts[:len(starts)-1]
	facts.Incidental = imports
	return job.Conclude(ctx, facts)
}

func readAll(request run.Request) ([]playthrough, error) {
	if len(request.Words) == 0 {
		return []playthrough{{Seed: defaultSeed, Steps: []step{{"action": "explore"}}}}, nil
	}
	var all []playthrough
	for _, name := range request.Words {
		p, err := readPlaythrough(pathOf(name, request), name)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}

func pathOf(name string, request run.Request) string {
	if strings.HasPrefix(name, "res://") {
		return godot.FilePath(name, request.ProjectDir())
	}
	return godot.FilePath(name, request.Dir)
}

// play takes one playthrough, and gives the facts of its rounds. A game that exploring has made quit gets another.
func play(ctx context.Context, job *run.Job, p playthrough) []verdict.Facts {
	t := task{playthrough: p}
	t.RealTime = p.RealTime || job.Options().Watch
	t.Shots = job.KeptPath("shots")
	if p.Shots != "" {
		t.Shots = pathOf(p.Shots, job.Request)
	}
	pictures := expectPictures(job, t)
	game, err := copyProject(job.Project(), job.ScratchPath("copy"), &t, job.Options().Watch)
	if err != nil {
		return []verdict.Facts{verdict.Refused(fmt.Errorf("cannot copy the project for playing: %w", err))}
	}
	game.Expect = slices.Concat(p.patterns, job.Options().Rules.Expect)

	driverDir := filepath.Join(game.Copy.Dir, helperDir)
	var rounds []verdict.Facts
	var kept journal
	for len(rounds) == 0 || (len(rounds) < mostRounds && kept.quitWhileExploring() && rounds[len(rounds)-1].Pass()) {
		_ = os.Remove(filepath.Join(driverDir, journalFile))
		facts := job.RunDrivenGame(ctx, game)
		game.Expect = takeMissed(&facts, game.Expect)
		kept = readJournal(filepath.Join(driverDir, journalFile))
		rounds = append(rounds, facts)
	}
	last := &rounds[len(rounds)-1]
	explain(last, p, kept)
	if last.Pass() {
		for _, pattern := range game.Expect {
			last.AddError(pattern.Missed(), "")
		}
		pictures.Check(ctx, last)
		last.Detail = "took " + phrase.Count(len(p.Steps), "step")
	}
	if len(last.Evidence.Produced) > 0 {
		last.AddNotes("the pictures are in " + t.Shots)
	}
	if t.Fenced {
		describeExploring(last, t, driverDir)
		if why := WhyUnsafeToExplore(job.Project()); why != "" {
			last.AddNotes("exploring could keep only the game's GDScript from reaching outside, since " + why)
		}
	}
	return rounds
}

func expectPictures(job *run.Job, t task) artifact.Outputs {
	options := job.Options()
	options.Produces = nil
	for _, s := range t.Steps {
		if s["action"] == "screenshot" {
			options.Produces = append(options.Produces, config.Setting{Value: filepath.Join(t.Shots, fmt.Sprint(s["name"], ".png"))})
		}
	}
	return artifact.ExpectOutputs(options, job.Project().Dir)
}

// takeMissed gives the patterns that a round has not met, and takes their errors out of its facts.
// A later round may meet them, and after a failure they tell nothing.
func takeMissed(facts *verdict.Facts, expected []judge.Pattern) (missed []judge.Pattern) {
	if len(facts.Commands) == 0 {
		return expected
	}
	game := &facts.Commands[len(facts.Commands)-1]
	for _, pattern := range expected {
		if i := slices.IndexFunc(game.Errors, func(e verdict.Error) bool { return e.Message == pattern.Missed() }); i >= 0 {
			game.Errors = slices.Delete(game.Errors, i, i+1)
			missed = append(missed, pattern)
		}
	}
	return missed
}

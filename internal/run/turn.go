package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/lock"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

// stateDir is the folder for logs and all else that boundrun keeps.
var stateDir = sync.OnceValues(platform.StateDir)

// TakeTurn waits until the job may run. The turn lasts until the next job is opened, or the runner is released.
func (j *Job) TakeTurn(ctx context.Context) error {
	dir, err := stateDir()
	if err != nil {
		return err
	}
	primary := j.primary()
	j.stateDir = dir
	j.lastingDir = platform.LastingDir(dir, cmp.Or(primary.lockedDir, j.Dir))
	project := primary.project.Dir
	j.pruning.Go(func() { j.pruneState(project) }) // during the wait, or while the command starts
	j.makeFirstLog()

	turn, result := j.runner.Supervisor.TakeTurn(ctx, supervise.TurnRequest{
		Wait:   primary.options.Wait,
		Limits: primary.options.Limits,
		Lock: lock.Request{
			Run:      lock.Run{Command: j.publicCommand(), Project: primary.lockedDir},
			Shared:   primary.options.Shared,
			Slots:    primary.options.Slots,
			Alone:    primary.options.Alone,
			StateDir: dir,
		},
	})
	if turn == nil {
		j.dropUnusedLog()
		return verdict.NotStarted{Result: result}
	}
	j.turn = turn
	j.runner.holder = j
	j.Reports.Clear() // the run before this one may have written the same files
	j.outerReports.Clear()
	if j.Shim.FromScript() && result.Waited >= time.Second {
		j.addNote(fmt.Sprintf("an engine of the command waited %s for its turn, which counts against the time limit; "+
			"with --project, the whole run waits before its clock starts", limits.FormatDuration(result.Waited)))
	}
	return nil
}

// Enter waits until no other run is in a section, not even one that shares the turn.
func (j *Job) Enter(ctx context.Context, section lock.Section) (leave func(), err error) {
	return j.enter(ctx, section, j.Project().Dir)
}

func (j *Job) enter(ctx context.Context, section lock.Section, project string) (leave func(), err error) {
	leave, result := j.turn.Enter(ctx, section, project)
	if leave == nil {
		return nil, verdict.NotStarted{Result: result}
	}
	return leave, nil
}

// publicCommand is what other users may see of the job.
func (j *Job) publicCommand() []string {
	if j.Task != config.Run {
		return []string{"boundrun", string(j.Task)}
	}
	return godot.PublicWords(j.Words)
}

// ScratchPath names a file or folder that is deleted when the turn is over.
func (j *Job) ScratchPath(purpose string) string {
	return j.scratchPath(j.newStem(), purpose)
}

// KeptPath names a file or folder that lies beside the logs, and stays as long as they do.
func (j *Job) KeptPath(purpose string) string {
	return j.logStem(j.newStem()) + "." + purpose
}

// newStem gives a new start for the names of a log and its scratch files. No other run prunes those.
func (j *Job) newStem() string {
	primary := j.primary()
	label := primary.lockedDir
	if label == "" {
		label = primary.path
	}
	stem := logsIn(j.stateDir).NewStem(filepath.Base(label))
	j.stems = append(j.stems, stem, j.logStem(stem))
	return stem
}

// makeFirstLog comes before the wait. Where many files have just been deleted, as in the folder of logs,
// a file system can take longer to make one than a short command takes to run.
func (j *Job) makeFirstLog() {
	if j.Shim.Log() != "" {
		return
	}
	j.firstStem = j.newStem()
	if file, err := logfile.Create(j.logStem(j.firstStem) + ".log"); err == nil { // or else the run says why it has no log
		_ = file.Close()
	}
}

func (j *Job) dropUnusedLog() {
	if j.firstStem != "" {
		_ = os.Remove(j.logStem(j.firstStem) + ".log")
	}
}

// logStem differs from the stem of the scratch files only in a sandbox.
func (j *Job) logStem(stem string) string {
	return filepath.Join(logsIn(j.lastingDir).Dir, filepath.Base(stem))
}

func logsIn(dir string) logfile.Store {
	return logfile.Store{Dir: filepath.Join(dir, "logs")}
}

func (j *Job) scratchPath(stem, purpose string) string {
	path := stem + "." + purpose
	j.scratch = append(j.scratch, path)
	return path
}

// Release gives up the turn of the last job, if it has one, and only then tidies up.
func (r *Runner) Release() {
	j := r.holder
	if j == nil {
		return
	}
	r.holder = nil
	j.turn.Release()
	for _, path := range j.scratch {
		_ = os.RemoveAll(path) // what stays is pruned with the logs
	}
	j.dropUnusedLog()
	j.pruning.Wait()
	if j.loggedBytes > logfile.SmallLog {
		j.trimLogs()
	}
}

func (j *Job) pruneState(project string) {
	if logsIn(j.lastingDir).Crowded() {
		j.trimLogs()
	}
	j.lastingHomes().Prune(project)
}

func (j *Job) trimLogs() {
	var inUse []string
	for _, run := range lock.Runs([]string{j.stateDir}, "") {
		inUse = append(inUse, run.Files...)
	}
	for _, dir := range slices.Compact([]string{j.stateDir, j.lastingDir}) {
		logsIn(dir).Trim(inUse)
	}
}

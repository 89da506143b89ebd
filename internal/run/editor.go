package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"boundrun/internal/judge"
	"boundrun/internal/verdict"
	"boundrun/platform"
	"boundrun/supervise"
)

// vetEditorRun allows a person's editor only untouched: a limit or a kill would destroy unsaved work.
func (j *Job) vetEditorRun(editor *program) error {
	if !editor.options.Watch || len(j.programs) > 1 {
		return errors.New("this opens the editor, whose unsaved work a limit would destroy; " +
			"add --watch before the command to run it with no limit and no lock, or pass the engine --headless")
	}
	for _, setting := range j.Settings.Without("watch", "project", "engine", "report", "junit") {
		if j.wasAskedOfThisRun(setting) {
			j.addNote(fmt.Sprintf("%v was left out: a person's editor runs untouched", setting))
		}
	}
	return nil
}

// runEditor gives the editor boundrun's own streams, and judges only how it exits.
func runEditor(ctx context.Context, editor *program) verdict.Facts {
	e := editor.engine
	began := time.Now()
	exit, err := platform.RunUnsupervised(ctx, platform.Command{
		Path: editor.path,
		Args: slices.Concat(e.Prefix, []string{e.binary.Path}, e.Args),
		Dir:  editor.dir,
	})
	if err != nil {
		return verdict.Facts{Refusal: verdict.ProgramError{Err: err}}
	}
	result := supervise.Result{Ending: supervise.Exited, Elapsed: time.Since(began)}
	findings := judge.New(judge.Subject{}, judge.Rules{}).Findings(supervise.CommandResult{Exit: &exit}, result)
	return verdict.Facts{
		Result:         result,
		Commands:       []verdict.Findings{findings},
		EngineExitCode: &exit.Code,
		Detail:         "the editor's output was not judged",
	}
}

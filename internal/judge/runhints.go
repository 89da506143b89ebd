package judge

import (
	"fmt"
	"slices"

	"boundrun/internal/verdict"
	"boundrun/supervise"
)

// runHints says what is known of the run as a whole, and what to do about it. It guesses at no cause.
func (j *Judge) runHints(found verdict.Findings, failing []finding, result supervise.Result) (hints []string) {
	if ranOutOfTime(result) && j.subject.Name == "" {
		if len(failing) == 0 { // or else an error may have stopped it short of its quit()
			hints = append(hints, j.noEndHint(result))
		}
		hints = append(hints, j.activityHint(result), j.tests.RunningHint())
		if file := j.progress.writtenFile; file != "" {
			hints = append(hints, "it was not ended early, since "+j.subject.resourcePath(file)+" was being written")
		}
	}
	if ranOutOfTime(result) || j.progress.endedAs == testsOver {
		hints = append(hints, j.tests.StaysOpenHint())
	}
	if found.Tests != nil && j.tests.Started() && !j.tests.Failed() {
		hints = append(hints, passedTestsHint(failing))
	}
	return slices.DeleteFunc(hints, func(hint string) bool { return hint == "" })
}

// activityHint says whether a run that ran out of time was busy or idle.
func (j *Judge) activityHint(result supervise.Result) string {
	switch {
	case result.IdleFor > 0:
		return fmt.Sprintf("%s was idle for the last %.1fs", j.subject.title(), result.IdleFor.Seconds())
	case result.JustWoke:
		return j.subject.title() + " was mostly idle"
	default:
		return j.subject.title() + " was busy to the end"
	}
}

// noEndHint is for a game or a script that was at no line of its own, and that only quit() could have ended.
func (j *Judge) noEndHint(result supervise.Result) string {
	subject := &j.subject
	hasEnd := subject.RunFor || j.rules.Until.IsSet() || subject.Args.Quits || j.tests.Started() || subject.Compiles
	isIdle := result.IdleFor > 0 || result.JustWoke
	switch {
	case hasEnd || (!subject.Kind.PlaysGame() && subject.Args.Script == "") || result.Ending == supervise.Hung || len(j.stack.frames) > 0:
		return ""
	case subject.Kind.PlaysGame() && subject.Autoload == "":
		return "a game runs until it is told to quit; end it with --until TEXT or --run-for 5s"
	case isIdle && subject.Args.Headless && subject.scriptMentions("frame_post_draw"):
		return "the engine runs until the script calls quit(); if an await comes before that, mind that --headless never sends frame_post_draw"
	case isIdle:
		return "the engine runs until the script calls quit()"
	default:
		return ""
	}
}

// passedTestsHint explains a run that fails though its framework counted no failure.
func passedTestsHint(failing []finding) string {
	switch {
	case slices.ContainsFunc(failing, func(f finding) bool { return verdict.IsCompileError(f.Error) }):
		return "a test script that does not compile is left out of the counts"
	case slices.ContainsFunc(failing, func(f finding) bool { return f.Stack.MayBeProvoked() }):
		return "the tests passed despite this; if one provokes the error on purpose, excuse it with --ignore TEXT"
	default:
		return ""
	}
}

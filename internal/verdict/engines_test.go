package verdict

import (
	"testing"

	"boundrun/supervise"
)

func TestAScriptEndsAsItsEnginesDo(t *testing.T) {
	boom := Error{Message: "boom", File: "res://a.gd", Line: 1, Count: 1}
	boomTwice := boom
	boomTwice.Count = 2
	excused := boom
	excused.Why = "known"
	excusing := Report{Status: Passed, IgnoredMessages: []Error{excused}, Ignored: 1}

	for name, c := range map[string]struct {
		printed []Error // that the run saw in the script's output
		engine  Report
		code    int
		count   int
	}{
		"an error in a file":           {nil, Report{Status: Failed, ExitCode: 1, Errors: []Error{boom}}, 1, 1},
		"an error that both saw":       {[]Error{boom}, Report{Status: Failed, ExitCode: 1, Errors: []Error{boom}}, 1, 1},
		"one that its engine excused":  {[]Error{boom}, excusing, 0, 0},
		"the same from another engine": {[]Error{boomTwice}, excusing, 1, 1},
		"a copy without its place":     {[]Error{{Message: "boom", Count: 1}}, excusing, 0, 0},
		"warnings":                     {nil, Report{Status: Passed, IgnoredMessages: []Error{{Count: 1, Why: MereWarning}, {Count: 1, Why: LeakAtExit}}, Warnings: 2}, 0, 0},
		"a frozen game":                {nil, Report{Status: Timeout, ExitCode: 124}, 124, 0},
		"one that got no turn":         {nil, Report{Status: Busy, ExitCode: 75}, 1, 0},
		"a server that was ended":      {nil, Report{Status: Interrupted, ExitCode: 143}, 0, 0},
		"such a server with an error":  {nil, Report{Status: Interrupted, ExitCode: 143, Errors: []Error{boom}}, 1, 1},
	} {
		report := Conclude(Facts{
			Result:   supervise.Result{Ending: supervise.Exited},
			Commands: []Findings{{Errors: c.printed}},
			Engines:  []Report{c.engine},
		})
		count := 0
		for _, e := range report.Errors {
			count += e.Count
		}
		if report.Code() != c.code || count != c.count || report.Ignored != c.engine.Ignored {
			t.Errorf("%s: have %+v", name, report)
		}
	}
}

package verdict

import (
	"errors"
	"io/fs"
	"syscall"
	"testing"

	"boundrun/platform"
	"boundrun/supervise"
)

func ended(ending supervise.Ending, findings Findings) Facts {
	return Facts{Result: supervise.Result{Ending: ending}, Commands: []Findings{findings}}
}

func TestStatus(t *testing.T) {
	trouble := errors.New("trouble")
	clean := ended(supervise.Exited, Findings{})
	erred := ended(supervise.Exited, Findings{Errors: []Error{{Message: "boom", Count: 1}}})
	timedOut := ended(supervise.TimedOut, Findings{})
	skipped := Facts{SkipReason: "elsewhere"}
	cleanBut := func(change func(*Facts)) Facts {
		facts := clean
		change(&facts)
		return facts
	}
	gates := func(each ...Facts) Facts { return Facts{Gates: concludeEach(each)} }

	for name, c := range map[string]struct {
		facts  Facts
		status Status
		code   int
	}{
		"nothing known":          {Facts{}, Broken, 125},
		"ended, but not judged":  {Facts{Result: supervise.Result{Ending: supervise.Exited}}, Broken, 125},
		"judged, but never run":  {Facts{Commands: []Findings{{}}}, Broken, 125},
		"clean":                  {clean, Passed, 0},
		"ended as asked":         {ended(supervise.RunForElapsed, Findings{}), Passed, 0},
		"nothing to import":      {Facts{UpToDate: true}, Passed, 0},
		"an error":               {erred, Failed, 1},
		"too many to list":       {ended(supervise.Exited, Findings{UnlistedErrors: 1}), Failed, 1},
		"an exit code":           {ended(supervise.Exited, Findings{Failure: "code 3"}), Failed, 1},
		"a crash":                {ended(supervise.Exited, Findings{Crash: "SIGSEGV", Failure: "code 3"}), Crashed, 1},
		"unjudged output":        {ended(supervise.Exited, Findings{OutputErr: trouble}), Broken, 125},
		"the clock":              {timedOut, Timeout, 124},
		"frozen":                 {ended(supervise.Hung, Findings{}), Timeout, 124},
		"a dialog":               {ended(supervise.Dialog, Findings{}), Failed, 1},
		"the cap, and a crash":   {ended(supervise.OverCap, Findings{Crash: "SIGKILL"}), OutOfMemory, 123},
		"busy":                   {Facts{Result: supervise.Result{Ending: supervise.Busy}}, Busy, 75},
		"wrong usage":            {Facts{Refusal: trouble}, Broken, 125},
		"no such program":        {Facts{Refusal: ProgramError{fs.ErrNotExist}}, Broken, 127},
		"not executable":         {Facts{Refusal: ProgramError{fs.ErrPermission}}, Broken, 126},
		"a missing file":         {cleanBut(func(f *Facts) { f.AddError("no picture", "") }), Failed, 1},
		"a warning":              {cleanBut(func(f *Facts) { f.CheckWarnings = []Error{{Count: 1}} }), Passed, 0},
		"no proof":               {cleanBut(func(f *Facts) { f.ProofErr = trouble }), Broken, 125},
		"a late signal":          {cleanBut(func(f *Facts) { f.Interrupt = platform.Interrupt{Signal: syscall.SIGTERM} }), Interrupted, 143},
		"a required step failed": {cleanBut(func(f *Facts) { f.Required = []Facts{timedOut} }), Timeout, 124},
		"a required step unrun":  {cleanBut(func(f *Facts) { f.Required = []Facts{{}} }), Broken, 125},
		"another step failed":    {cleanBut(func(f *Facts) { f.Incidental = []Facts{erred} }), Passed, 0},
		"gates passed":           {gates(clean, skipped), Passed, 0},
		"the first failed gate":  {gates(clean, timedOut, erred), Timeout, 124},
		"all gates skipped":      {gates(skipped), Failed, 1},
		"a zero gate":            {Facts{Gates: []Report{Conclude(clean), {}}}, "", 125},
		"a part failed":          {Facts{Parts: concludeEach([]Facts{clean, erred})}, Failed, 1},
	} {
		if report := Conclude(c.facts); report.Status != c.status || report.Code() != c.code {
			t.Errorf("%s: have %q and %d, want %q and %d", name, report.Status, report.Code(), c.status, c.code)
		}
	}
}

func TestZeroReportIsNoPass(t *testing.T) {
	if code := (Report{}).Code(); code == ExitPassed {
		t.Errorf("the code is %d", code)
	}
}

// Package verdict turns the plain facts of a run into a Report. It does no I/O, and nothing else sets a status.
package verdict

import (
	"errors"

	"boundrun/supervise"
)

// Facts is all that is known of a run, a gate or a verification that has ended.
// The zero Facts proves nothing, and so does not pass.
type Facts struct {
	Gate          string // the name of the gate, if it is one
	Command       []string
	Project       string
	EngineVersion string

	// Refusal is why the run could not be carried out. A ProgramError among its causes changes the exit code.
	Refusal error
	// SkipReason is why a gate was not run.
	SkipReason string
	// UpToDate is set for an import that had nothing to do.
	UpToDate bool
	// Interrupt is the signal that boundrun received, at any moment.
	Interrupt error

	Result supervise.Result
	// Commands has the findings on each command that was started: a gate's servers, and then the run itself.
	Commands       []Findings
	EngineExitCode *int
	Log            string

	// CheckErrors and CheckWarnings come from boundrun's own checks, such as for a missing file.
	CheckErrors, CheckWarnings []Error
	CheckIgnored               []Error // that --ignore excused
	Hints                      []string
	Evidence                   Evidence
	Detail                     string // what a run without tests achieved, for the verdict line
	NoSummary                  bool   // only the command's own words are wanted, as for --version

	// Required holds the other engine starts that must pass too, such as the import before a check.
	Required []Facts
	// Incidental holds those that add only their cost and their notes, such as the import before a game.
	Incidental []Facts
	// Parts holds the reports on the runs that together make this one, as for a check of articles and a project.
	Parts []Report
	// Gates holds the reports that a verification sums up.
	Gates []Report
	// Engines holds the reports of the engines that a script has started through its shim.
	Engines []Report

	// ProofErr is why it cannot be known whether the run did its work.
	ProofErr error
}

// Findings is what the output and the exit of one command showed.
type Findings struct {
	Crash     string // how it crashed
	Failure   string // how it failed, apart from its errors
	OutputErr error  // why some of its output could not be judged

	Errors, Excused         []Error
	UnlistedErrors          int
	Ignored, Warnings       int
	Tests                   *Tests
	BannerAfterTests        bool    // an engine started after the last summary of tests
	StuckAt                 []Frame // where it hung, innermost call first
	Hints, Notes, LastLines []string
	EngineVersion           string
	// IgnoreHint is how to excuse all of Errors. It is shown only if nothing else fails the run.
	IgnoreHint string
}

// ProgramError is a program that is missing or cannot be run.
type ProgramError struct {
	Err error
}

func (e ProgramError) Error() string {
	return e.Err.Error()
}

func (e ProgramError) Unwrap() error {
	return e.Err
}

// AddError adds an error of boundrun's own checks that has no place in a file.
func (f *Facts) AddError(message, hint string) {
	f.CheckErrors = append(f.CheckErrors, Error{Message: message, Hint: hint, Count: 1})
}

// AddNotes adds notes for the summary and the report, each once.
func (f *Facts) AddNotes(notes ...string) {
	f.Evidence.Notes = appendNew(f.Evidence.Notes, notes...)
}

// NotStarted is a run that was kept from starting, as by another run. The result says how.
type NotStarted struct {
	Result supervise.Result
}

func (e NotStarted) Error() string {
	return stopped(e.Result).reason
}

// Refused gives the facts of a run that could not be carried out.
func Refused(err error) Facts {
	if notStarted, ok := errors.AsType[NotStarted](err); ok {
		return Facts{Result: notStarted.Result}
	}
	return Facts{Refusal: err}
}

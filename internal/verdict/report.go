package verdict

import "slices"

// Schema is the version of the report's format.
const Schema = 1

// Status is how a run ended, in one word.
type Status string

// The statuses. Only a gate of a verification can be Skipped.
const (
	Passed      Status = "passed"
	Failed      Status = "failed"
	Crashed     Status = "crashed"
	Busy        Status = "busy"
	LowMemory   Status = "low_memory"
	OutOfMemory Status = "out_of_memory"
	Timeout     Status = "timeout"
	Broken      Status = "error"
	Interrupted Status = "interrupted"
	Skipped     Status = "skipped"
)

// The exit codes. After signal n it is ExitSignal+n.
const (
	ExitPassed        = 0
	ExitFailed        = 1
	ExitTryLater      = 75
	ExitOutOfMemory   = 123
	ExitTimeout       = 124
	ExitBroken        = 125
	ExitNotExecutable = 126
	ExitNotFound      = 127
	ExitSignal        = 128
)

// Report is the conclusion on a run, a gate or a whole verification. docs/report.md describes its fields.
type Report struct {
	Schema          int     `json:"schema"`
	Name            string  `json:"name,omitempty"`
	Status          Status  `json:"status"`
	ExitCode        int     `json:"exit_code"`
	EngineExitCode  *int    `json:"engine_exit_code"`
	Reason          string  `json:"reason,omitempty"`
	Errors          []Error `json:"errors"`
	UnlistedErrors  int     `json:"unlisted_errors,omitempty"`
	Ignored         int     `json:"ignored"`
	Warnings        int     `json:"warnings"`
	IgnoredMessages []Error `json:"ignored_messages,omitempty"`
	WarningMessages []Error `json:"warning_messages,omitempty"`
	StuckAt         []Frame `json:"stuck_at,omitempty"`
	Tests           *Tests  `json:"tests,omitempty"`
	Seconds         float64 `json:"seconds"`
	WaitedSeconds   float64 `json:"waited_seconds"`
	PeakMemoryBytes uint64  `json:"peak_memory_bytes"`
	Log             string  `json:"log"`

	Command       []string `json:"command,omitempty"`
	Project       string   `json:"project,omitempty"`
	EngineVersion string   `json:"engine_version,omitempty"`
	Hints         []string `json:"hints,omitempty"`
	LastLines     []string `json:"last_lines,omitempty"`
	Swept         []string `json:"swept,omitempty"`
	Evidence
	Gates []Report `json:"gates,omitempty"`

	// Detail says what a run without tests achieved, for the verdict line.
	Detail string `json:"-"`
	// NoSummary is set where only the engine's own words are wanted, as for --version.
	NoSummary bool `json:"-"`
}

// Evidence is what boundrun found out about a run beside its output.
type Evidence struct {
	Notes    []string `json:"notes,omitempty"`
	Scripts  []File   `json:"scripts,omitempty"`
	Produced []File   `json:"produced,omitempty"`
	Skipped  []Skip   `json:"skipped,omitempty"`
	Servers  []Server `json:"servers,omitempty"`
}

// Server is a program that ran beside a gate's own.
type Server struct {
	Name string `json:"name"`
	Log  string `json:"log"`
}

// Error is one distinct error.
type Error struct {
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Count   int    `json:"count"`
	Hint    string `json:"hint,omitempty"`
	// Consequence is set if it only follows from an error before it.
	Consequence bool   `json:"consequence,omitempty"`
	Server      string `json:"server,omitempty"`
	Gate        string `json:"gate,omitempty"`
	Why         Excuse `json:"why,omitempty"`
	// Function and Source are where the engine itself raised it, as in "_parse_obj" and "editor/import/resource_importer_obj.cpp".
	Function, Source string `json:"-"`
	// ReportOnly is set for a warning that the summary counts, and does not list.
	ReportOnly bool `json:"-"`
}

// File is a script that was used or a file that was produced.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
	Use    Use    `json:"use,omitempty"`
}

// Use is what was done with a script.
type Use string

// The uses of a script.
const (
	Compiled Use = "compiled"
	Run      Use = "run"
)

// Skip is something that was not checked.
type Skip struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Causes lists the errors that are no consequence of another.
func (r Report) Causes() []Error {
	return slices.DeleteFunc(slices.Clone(r.Errors), func(e Error) bool { return e.Consequence })
}

// Tests is what a test framework counted.
type Tests struct {
	Framework string `json:"framework"`
	Passed    int    `json:"passed"`
	Failed    int    `json:"failed"`
	Skipped   int    `json:"skipped"`
}

// Frame is one call in a script's stack.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// Code is the exit code to end with. It is 0 only for a pass, and so not for the zero Report.
func (r Report) Code() int {
	if r.Status != Passed && r.ExitCode == ExitPassed {
		return ExitBroken
	}
	return r.ExitCode
}

// Same reports whether two errors differ in no more than their counts and hints.
func (e Error) Same(other Error) bool {
	return e.Message == other.Message && e.File == other.File && e.Line == other.Line && e.Why == other.Why
}

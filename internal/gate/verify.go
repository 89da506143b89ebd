// Package gate carries out `boundrun verify`: the gates of boundrun.toml, each as one run.
package gate

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/phrase"
	"boundrun/internal/run"
	"boundrun/internal/task"
	"boundrun/internal/verdict"
)

// Verification is the gates that a request asks for, and the reports of those that have run.
type Verification struct {
	runner    *run.Runner
	request   run.Request
	keepGoing bool
	gates     []config.Gate
	reports   []verdict.Report
	stoppedBy string // the gate after which no other runs
	csharp    csharpBuild
}

// New chooses the named gates, or all, in the file's order.
func New(runner *run.Runner, request run.Request) (*Verification, error) {
	if request.Err != nil {
		return nil, request.Err
	}
	options, err := config.Resolve(request.Settings)
	if err != nil {
		return nil, err
	}
	gates, err := choose(request.File, request.Words, request.Dir)
	if err != nil {
		return nil, err
	}
	v := &Verification{runner: runner, request: request, keepGoing: options.KeepGoing, gates: gates}
	v.addCSharpBuild()
	for i := range v.gates {
		v.requestFor(&v.gates[i]) // this removes the gate's earlier reports, in case it never gets to run
	}
	return v, nil
}

func choose(file config.File, names []string, dir string) ([]config.Gate, error) {
	switch {
	case file.Path == "":
		return nil, fmt.Errorf("no %s was found at or above %s; `boundrun init` writes one", config.FileName, dir)
	case len(file.Gates) == 0:
		return nil, fmt.Errorf(`%s has no gate; add one, as in [[gate]], name = "scripts", run = ["boundrun", "check"]`, file.Path)
	case len(names) == 0:
		return file.Gates, nil
	}
	known := file.GateNames()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no gate %q; did you mean %q? It has %s", file.Path, name, phrase.Nearest(name, known), strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(file.Gates), func(gate config.Gate) bool { return !slices.Contains(names, gate.Name) }), nil
}

// Run runs the gates in order, and yields each one's report as it ends.
func (v *Verification) Run(ctx context.Context) iter.Seq[verdict.Report] {
	return func(yield func(verdict.Report) bool) {
		for i := range v.gates {
			report := v.runGate(ctx, &v.gates[i])
			v.reports = append(v.reports, report)
			if !yield(report) {
				return
			}
		}
	}
}

func (v *Verification) runGate(ctx context.Context, gate *config.Gate) verdict.Report {
	request := v.requestFor(gate)
	if reason := v.whySkipped(gate); reason != "" {
		return request.Reports.Store(verdict.Conclude(verdict.Facts{Gate: gate.Name, SkipReason: reason}))
	}
	report := task.Run(ctx, v.runner, request)
	v.csharp.note(gate, report)
	if report.Status != verdict.Passed && (!v.keepGoing || ctx.Err() != nil) {
		v.stoppedBy = gate.Name
	}
	return report
}

func (v *Verification) whySkipped(gate *config.Gate) string {
	switch {
	case !gate.RunsHere():
		return "it runs only on " + strings.Join(gate.Systems, " and ")
	case v.stoppedBy != "":
		return "gate " + v.stoppedBy + " did not pass"
	default:
		return ""
	}
}

// requestFor has the gate run in the folder of boundrun.toml.
func (v *Verification) requestFor(gate *config.Gate) run.Request {
	return v.request.ForGate(gate, gate.CommandLine(filepath.Dir(v.request.File.Path)))
}

// Conclude gives and stores the report on all gates.
func (v *Verification) Conclude(ctx context.Context) verdict.Report {
	facts := verdict.Facts{Command: slices.Concat([]string{"boundrun", "verify"}, v.request.Words), Gates: v.reports}
	v.csharp.addError(&facts)
	own := v.request.ProjectDir()
	isVerified := func(gate verdict.Report) bool { return disk.RealPath(gate.Project) == disk.RealPath(own) }
	hasProject := func(gate verdict.Report) bool { return gate.Project != "" }
	if own != "" && slices.ContainsFunc(v.reports, hasProject) && !slices.ContainsFunc(v.reports, isVerified) {
		facts.AddNotes(fmt.Sprintf("these gates are those of %s, and none of them ran on %s", v.request.File.Path, own))
	}
	return v.request.Conclude(ctx, facts)
}

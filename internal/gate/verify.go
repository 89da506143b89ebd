// Package gate carries out `boundrun verify`: the gates of boundrun.toml, each as one run.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/run"
	"boundrun/internal/setup"
	"boundrun/internal/task"
	"boundrun/internal/verdict"
)

// Verification is the gates that a request asks for, and the reports of those that have run.
type Verification struct {
	runner  *run.Runner
	request run.Request
	project godot.Project
	dir     string       // in which the gates run
	fitting []setup.Gate // those that init would write
	gates   []config.Gate
	reports []verdict.Report
	failed  string // the first gate that did not pass
	csharp  csharpBuild
}

// New chooses the named gates, or all, in the file's order. With none in the file, it chooses among those that init would write.
func New(runner *run.Runner, request run.Request) (*Verification, error) {
	if _, err := config.Resolve(request.Settings); err != nil || request.Err != nil {
		return nil, cmp.Or(request.Err, err)
	}
	v := &Verification{runner: runner, request: request}
	all, err := v.allGates()
	if err != nil {
		return nil, err
	}
	v.gates, err = choose(all, request.Words)
	if err != nil {
		return nil, err
	}
	v.addCSharpBuild(all.Gates)
	for i := range v.gates {
		v.requestFor(&v.gates[i]) // this removes the gate's earlier reports, in case it never gets to run
	}
	return v, nil
}

// allGates looks at the project, and gives the file with the gates to choose among.
func (v *Verification) allGates() (config.File, error) {
	file := v.request.File
	projectDir := v.request.ProjectDir()
	v.dir = filepath.Dir(file.Path)
	if len(file.Gates) == 0 {
		var err error
		if projectDir, err = setup.FindProject(v.request.Dir, projectDir); err != nil {
			return file, err
		}
		v.dir = projectDir
	}
	v.project, _ = godot.OpenProject(projectDir) // the gates tell of a fault in it
	listing, _ := v.project.List()
	v.fitting = setup.Gates(v.project, listing, v.dir)
	if len(file.Gates) > 0 {
		return file, nil
	}
	return config.Parse(filepath.Join(v.dir, config.FileName), setup.ConfigText(v.fitting))
}

func choose(file config.File, names []string) ([]config.Gate, error) {
	if len(names) == 0 {
		return file.Gates, nil
	}
	known := file.GateNames()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no gate %q; did you mean %q? The gates are %s", name, phrase.Nearest(name, known), strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(file.Gates), func(gate config.Gate) bool { return !slices.Contains(names, gate.Name) }), nil
}

// HasOneGate reports whether a single gate was chosen.
func (v *Verification) HasOneGate() bool {
	return len(v.gates) == 1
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
	if reason := v.whySkipped(ctx, gate); reason != "" {
		return request.Reports.Store(verdict.Conclude(verdict.Facts{Gate: gate.Name, SkipReason: reason}))
	}
	report := task.Run(ctx, v.runner, request)
	v.csharp.note(gate, report)
	if report.Status != verdict.Passed {
		v.failed = cmp.Or(v.failed, gate.Name)
	}
	return report
}

func (v *Verification) whySkipped(ctx context.Context, gate *config.Gate) string {
	switch {
	case !gate.RunsHere():
		return "it runs only on " + strings.Join(gate.Systems, " and ")
	case v.failed != "" && (!v.request.Resolve("keep-going").KeepGoing || ctx.Err() != nil):
		return "gate " + v.failed + " did not pass"
	case v.buildsUnusedCSharp(ctx, *gate):
		return "this engine has no C#"
	default:
		return ""
	}
}

func (v *Verification) requestFor(gate *config.Gate) run.Request {
	return v.request.ForGate(gate, gate.CommandLine(v.dir))
}

// Conclude gives and stores the report on all gates.
func (v *Verification) Conclude(ctx context.Context) verdict.Report {
	facts := verdict.Facts{Command: slices.Concat([]string{"boundrun", "verify"}, v.request.Words), Gates: v.reports}
	facts.CheckErrors = v.csharp.errors
	own := v.request.ProjectDir()
	isVerified := func(gate verdict.Report) bool { return disk.RealPath(gate.Project) == disk.RealPath(own) }
	hasProject := func(gate verdict.Report) bool { return gate.Project != "" }
	if own != "" && slices.ContainsFunc(v.reports, hasProject) && !slices.ContainsFunc(v.reports, isVerified) {
		facts.AddNotes(fmt.Sprintf("these gates are those of %s, and none of them ran on %s", v.request.File.Path, own))
	} else if len(v.request.Words) == 0 && v.failed == "" {
		facts.AddNotes(v.uncovered()...)
	}
	return v.request.Conclude(ctx, facts)
}

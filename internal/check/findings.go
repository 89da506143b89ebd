package check

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"boundrun/internal/godot"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// A report lists this many, and counts the rest.
const (
	maxErrors   = 1000
	maxWarnings = 10_000
)

// severity orders the findings of a report.
type severity int

const (
	certain  severity = iota // to break
	doubtful                 // a game may put it right as it runs
	style                    // one of GDScript's own warnings
)

func certainIf(condition bool) severity {
	if condition {
		return certain
	}
	return doubtful
}

type finding struct {
	place
	severity severity
	message  string

	name    string          // that names nothing
	others  func() []string // the names that it may stand for
	askedOf []string        // the classes that may take the name without listing it; "" stands for the built-in types
}

func (in *inspection) report(at place, how severity, format string, values ...any) *finding {
	f := &finding{place: in.inFile(at), severity: how, message: fmt.Sprintf(format, values...)}
	in.findings = append(in.findings, f)
	return f
}

// about says which name was not found, and among which others.
func (f *finding) about(name string, others func() []string) *finding {
	f.name, f.others = name, others
	return f
}

// askEngine drops the findings on names that the engine takes after all. Many properties, such as old names that still work,
// show only when an object is given them. That takes a second start, which is quick as it loads nothing.
func (in *inspection) askEngine(ctx context.Context, job *run.Job, facts *verdict.Facts) {
	asked := map[string][]string{}
	for _, f := range in.findings {
		for _, class := range f.askedOf {
			if !slices.Contains(asked[class], f.name) {
				asked[class] = append(asked[class], f.name)
			}
		}
	}
	if len(asked) == 0 {
		return
	}
	dir := emptyFolder(job)
	_ = os.WriteFile(filepath.Join(dir, godot.ProjectFile), nil, 0o600) // it only spares the engine setting up its project manager
	step, output := job.RunOwnEngine(ctx, run.OwnEngine{Path: dir, Helper: newHelper("ask", 4, asked)})
	taken := asked
	if godot.ReadAnswer(output.Dir, &taken) != nil {
		step.AddError("the engine stopped before the check was complete", "")
	}
	facts.Required = append(facts.Required, step)
	in.findings = slices.DeleteFunc(in.findings, func(f *finding) bool {
		return slices.ContainsFunc(f.askedOf, func(class string) bool { return slices.Contains(taken[class], f.name) })
	})
}

// addFindings hands errors and warnings over, as --ignore and --fail-on would have them.
func (in *inspection) addFindings(facts *verdict.Facts) {
	const maxSuggestions = 100 // each is a search through many names
	slices.SortStableFunc(in.findings, func(a, b *finding) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.name, b.name))
	})
	var errors, warnings, ignored []verdict.Error
	listed := set{}
	for _, f := range in.findings {
		key := fmt.Sprint(f.place, cmp.Or(f.name, f.message)) // two rules, or two scenes, may lead to one wrong name
		if listed[key] {
			continue
		}
		listed[key] = true
		e := verdict.Error{Message: f.message, File: f.file, Line: f.line, Count: 1, ReportOnly: f.severity == style}
		if f.others != nil && len(listed) <= maxSuggestions {
			e.Message += suggest(f.name, f.others())
		}
		switch {
		case in.rules.Ignores(e):
			e.Why = verdict.Ignored
			ignored = append(ignored, e)
		case f.severity == certain || in.rules.FailOnWarnings:
			errors = append(errors, e)
		default:
			warnings = append(warnings, e)
		}
	}
	facts.CheckErrors = append(facts.CheckErrors, bounded(errors, maxErrors)...)
	facts.CheckWarnings = append(facts.CheckWarnings, bounded(warnings, maxWarnings)...)
	facts.CheckIgnored = append(facts.CheckIgnored, bounded(ignored, maxErrors)...)
}

func bounded(list []verdict.Error, limit int) []verdict.Error {
	rest := len(list) - limit
	if rest <= 0 {
		return list
	}
	return append(list[:limit], verdict.Error{Message: fmt.Sprintf("and %d more, which are not listed", rest), Count: rest, ReportOnly: true})
}

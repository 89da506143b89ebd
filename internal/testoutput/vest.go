package testoutput

import (
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// vest reads the TAP report of the framework vest. Without one it prints "All tests passed!" and no counts,
// also when it ran nothing, so then only the files that it was given can tell.
type vest struct {
	testRuns
	isRunner bool
	project  godot.Project
	glob     string

	pending []int // how many results each open suite has yet to give, outermost first
}

func newVest(command Command) *vest {
	glob, _ := command.option("--vest-glob")
	return &vest{testRuns: runsOf("vest"), isRunner: command.runs("vest-cli.gd"), project: command.Project, glob: glob}
}

func (v *vest) readLine(text string) {
	const maxDepth = 100
	switch {
	case v.isRunner && strings.HasPrefix(text, "TAP version") && v.starts == 0:
		v.start()
	case !v.unfinished():
	case strings.HasPrefix(text, "1..") && len(v.pending) < maxDepth:
		v.pending = append(v.pending, numberAfter(text, "1.."))
	case phrase.HasAnyPrefix(text, "ok ", "not ok ") && len(v.pending) > 0:
		v.readResult(text)
	case v.failure == nil:
	case strings.HasPrefix(text, "assert_source: "):
		v.failure.file = phrase.Clip(strings.Trim(strings.TrimPrefix(text, "assert_source: "), `"`), maxText)
	case strings.HasPrefix(text, "assert_line: "):
		v.failure.line = numberAfter(text, "assert_line: ")
	case strings.HasPrefix(text, "message: "):
		v.failure.extend(strings.TrimPrefix(text, "message: "))
	}
}

// readResult reads "not ok 2 - Pays". The result that follows a suite's last is that of the suite itself.
func (v *vest) readResult(text string) {
	v.failure = nil
	endsSuite := v.pending[len(v.pending)-1] <= 0 && len(v.pending) > 1
	if endsSuite {
		v.pending = v.pending[:len(v.pending)-1]
	}
	v.pending[len(v.pending)-1]--
	switch {
	case endsSuite:
	case strings.HasPrefix(text, "not ok "):
		_, test, _ := strings.Cut(text, " - ")
		v.counts.failed++
		v.openFailure(test, "")
	case phrase.ContainsAny(text, "# SKIP", "# TODO"):
		v.counts.skipped++
	default:
		v.counts.passed++
	}
}

func (v *vest) finish() {
	gaveNoReport := v.isRunner && v.summaries == 0
	if v.unfinished() || (gaveNoReport && v.globMatchesNothing()) {
		v.sumUp(v.counts)
	}
}

// globMatchesNothing follows the engine's String.match, in which "*" also spans folders.
func (v *vest) globMatchesNothing() bool {
	if !strings.HasPrefix(v.glob, "res://") {
		return false
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(v.glob))
	glob, globErr := regexp.Compile("^" + expression + "$")
	listing, listErr := v.project.List()
	return globErr == nil && listErr == nil && !slices.ContainsFunc(listing.Files, func(file string) bool { return glob.MatchString("res://" + file) })
}

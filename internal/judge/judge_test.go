package judge_test

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"boundrun/internal/judge"
	"boundrun/internal/render"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "15")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func out(lines ...string) read { return read{logfile.Stdout, strings.Join(lines, "\n") + "\n"} }
func bad(lines ...string) read { return read{logfile.Stderr, strings.Join(lines, "\n") + "\n"} }

// chatter puts what follows past the opening lines, which are all read whatever they hold.
var chatter = strings.Repeat("an ordinary line\n", 100)

const (
	banner = "Godot Engine v4.5.stable.official - https://godotengine.org"
	pushed = "   at: push_error (core/variant/variant_utility.cpp:1024)"
)

func judged(t *testing.T, args []string, code int, reads ...read) verdict.Report {
	t.Helper()
	return conclude(started(subjectOf(t, "4.5.stable", args, nil), judge.Rules{}, reads...), supervise.Exited, &platform.Exit{Code: code})
}

// started gives a judge that has read a banner, some ordinary lines, and then reads.
func started(subject judge.Subject, rules judge.Rules, reads ...read) *judge.Judge {
	j := judge.New(subject, rules)
	feed(j, append([]read{out(banner, chatter), bad(chatter)}, reads...))
	return j
}

func exited(j *judge.Judge) verdict.Report {
	return conclude(j, supervise.Exited, &platform.Exit{})
}

func patterns(t *testing.T, texts ...string) (parsed []judge.Pattern) {
	t.Helper()
	for _, text := range texts {
		pattern, err := judge.ParsePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, pattern)
	}
	return parsed
}

// describe gives a report's causes as "file:line message", or its status if it has none.
func describe(report verdict.Report) string {
	var causes []string
	for _, e := range report.Causes() {
		causes = append(causes, fmt.Sprintf("%s:%d %s", e.File, e.Line, e.Message))
	}
	if causes == nil {
		return string(report.Status)
	}
	return strings.Join(causes, "; ")
}

func TestTooManyDistinctErrorsStillFail(t *testing.T) {
	var lines []string
	for i := range 2000 {
		lines = append(lines, fmt.Sprint("SCRIPT ERROR: number ", i))
	}
	if report := judged(t, nil, 0, bad(lines...)); report.Status != verdict.Failed || len(report.Errors)+report.UnlistedErrors != 2000 || len(report.Errors) > 500 {
		t.Errorf("%s with %d and %d errors", report.Status, len(report.Errors), report.UnlistedErrors)
	}
}

// By that list, the run around a script knows which of the errors in the script's output an engine has excused.
func TestWarningsCrowdNoExcusedErrorOutOfTheReport(t *testing.T) {
	var lines []string
	for i := range 1000 {
		lines = append(lines, fmt.Sprint("WARNING: number ", i))
	}
	listed := judged(t, nil, 0, bad(append(lines, "ERROR: 3 resources still in use at exit")...)).IgnoredMessages
	if !slices.ContainsFunc(listed, func(e verdict.Error) bool { return e.Why == verdict.LeakAtExit }) || len(listed) > 500 {
		t.Errorf("the leak is missing, or %d are too many", len(listed))
	}
}

// Whatever comes before it, an error fails the run, and all that is written about it stays text.
func FuzzJudge(f *testing.F) {
	paths, _ := filepath.Glob("testdata/recordings/*.json")
	for _, path := range paths {
		var text strings.Builder
		for _, each := range readRecording(f, path).reads() {
			text.WriteString(each.text)
		}
		f.Add(text.String()[:min(text.Len(), 2000)])
	}
	f.Add(gutRun("9.6.0", []string{"* test_a", "[Failed]: x", "at line 1"}, "Tests 1").text + errorIn("test_a (res://t.gd:1)").text)
	f.Add("Run Test Suite: res://a.gd\n res://a.gd > t FAILED\nReport:\nline 1: x\nOverall Summary: 1 test | 1 failures\n")
	subject := subjectOf(f, "4.5.stable", nil, nil)
	f.Fuzz(func(t *testing.T, text string) {
		j := judge.New(subject, judge.Rules{})
		feed(j, []read{out(text), bad(text, "SCRIPT ERROR: the last", "          at: after_all (res://a.gd:1)", "   [0] after_all (res://a.gd:1)")})
		j.Advise(supervise.Activity{Elapsed: time.Minute})
		report := conclude(j, supervise.Exited, &platform.Exit{})
		summary := render.Summary(report, render.Style{Echo: true, Workspace: subject.Project.Dir})
		if report.ExitCode != 1 || len(summary) >= 4096 || strings.ContainsFunc(summary, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
			t.Fatalf("exit code %d, summary %q", report.ExitCode, summary)
		}
		if err := xml.Unmarshal(render.JUnit(report), new(struct{})); err != nil || !json.Valid(render.JSON(report)) {
			t.Fatalf("a report is not well-formed: %v", err)
		}
	})
}

func TestNothingIsCalledMissingFromOutputThatWasNotRead(t *testing.T) {
	rules := judge.Rules{Expect: patterns(t, "DONE"), Forbid: patterns(t, "TODO")}
	j := started(subjectOf(t, "4.5.stable", nil, nil), rules, out("GUT version:  9.6.0", "TODO"))
	found := j.Findings(supervise.CommandResult{Output: logfile.Stats{PipeBytes: 1, ReadErr: logfile.ErrUnjudged}}, supervise.Result{Ending: supervise.Exited})
	if found.OutputErr == nil || len(found.Errors) != 1 || !strings.Contains(found.Errors[0].Message, "forbidden") {
		t.Errorf("have %+v", found)
	}
}

func BenchmarkErrorFlood(b *testing.B) {
	block := []byte(strings.Repeat("SCRIPT ERROR: boom\n          at: f (res://a.gd:3)\nERROR: boom\n   at: g (a.cpp:1)\n", 500))
	j := started(subjectOf(b, "4.5.stable", nil, nil), judge.Rules{})
	b.SetBytes(int64(len(block)))
	for b.Loop() {
		j.Lines(logfile.Stderr, block)
	}
}

package render

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"boundrun/internal/verdict"
)

var (
	boom  = verdict.Error{Message: "boom", File: "res://a.gd", Line: 3, Count: 1}
	stack = []verdict.Frame{{Function: "spin", File: "res://t.gd", Line: 4}, {Function: "_init", File: "res://t.gd", Line: 7}}
)

func numbered(count int, e verdict.Error) (list []verdict.Error) {
	for i := range count {
		e.Line = i + 1
		list = append(list, e)
	}
	return list
}

func TestSummary(t *testing.T) {
	passedGate := verdict.Report{Name: "boot", Status: verdict.Passed, Log: "L"}
	for name, c := range map[string]struct {
		report verdict.Report
		want   []string
	}{
		"pass": {
			verdict.Report{Status: verdict.Passed, Seconds: 1.25, Warnings: 9, Ignored: 2, Tests: &verdict.Tests{Passed: 1, Skipped: 2}, Log: "L"},
			[]string{"PASSED in 1.2s, 1 test passed, 2 skipped, 2 ignored, log L"},
		},
		"--version": {verdict.Report{Status: verdict.Passed, NoSummary: true}, nil},
		"refusal":   {verdict.Report{Status: verdict.Broken, ExitCode: 127, Reason: "no engine"}, []string{"no engine (exit code 127)"}},
		"no status": {verdict.Report{}, []string{" in 0.0s, exit code 125"}},
		"gate":      {passedGate, []string{"gate boot: PASSED in 0.0s"}},
		"failure": {
			verdict.Report{Status: verdict.Failed, ExitCode: 1, LastLines: []string{"seen already"}, WarningMessages: []verdict.Error{boom}, Warnings: 1,
				Errors: []verdict.Error{{Message: "PASSED", Count: 2, Hint: "mend it"}, {Message: "later", Consequence: true}}},
			[]string{"error: PASSED (2 times)", "hint: mend it", "FAILED in 0.0s, 1 error, 1 warning, exit code 1"},
		},
		"hang": {
			verdict.Report{Status: verdict.Timeout, ExitCode: 124, StuckAt: stack, Reason: "too long", LastLines: []string{"go"},
				Evidence: verdict.Evidence{Notes: []string{"imported"}}},
			[]string{"stuck at res://t.gd:4 in spin, called from res://t.gd:7 in _init", "note: imported", "last output: go", "too long",
				"TIMEOUT in 0.0s, exit code 124"},
		},
		"warnings": {
			verdict.Report{Status: verdict.Passed, Warnings: 8, WarningMessages: append([]verdict.Error{{Message: "unused", ReportOnly: true}}, numbered(7, boom)...)},
			[]string{"warning: res://a.gd:1: boom", "warning: res://a.gd:2: boom", "warning: res://a.gd:3: boom", "warning: res://a.gd:4: boom",
				"warning: res://a.gd:5: boom", "and 2 more warnings; --report lists all", "PASSED in 0.0s, 8 warnings"},
		},
		"one line's errors": {
			verdict.Report{Status: verdict.Failed, ExitCode: 1, Errors: slices.Repeat([]verdict.Error{boom}, 5), UnlistedErrors: 1},
			[]string{"res://a.gd:3: boom", "res://a.gd:3: boom", "res://a.gd:3: boom", "and 3 more; see the log, or --report", "FAILED in 0.0s, 6 errors, exit code 1"},
		},
		"a single gate": {
			verdict.Report{Status: verdict.Passed, Gates: []verdict.Report{passedGate}, Evidence: verdict.Evidence{Notes: []string{"own"}}},
			[]string{"note: own", "gate boot: PASSED in 0.0s, log L"},
		},
		"verification": {
			verdict.Report{Status: verdict.Failed, ExitCode: 1, Gates: []verdict.Report{passedGate, passedGate}, Errors: []verdict.Error{boom, {Message: "shown before", Gate: "a"}},
				Evidence: verdict.Evidence{Notes: []string{"own"}}},
			[]string{"note: own", "res://a.gd:3: boom", "FAILED in 0.0s, 2 errors, exit code 1"},
		},
	} {
		want := ""
		for _, line := range c.want {
			want += "boundrun: " + line + "\n"
		}
		if have := Summary(c.report, Style{}); have != want {
			t.Errorf("%s: have\n%swant\n%s", name, have, want)
		}
	}
}

func TestCrowdedSummaryKeepsWhatIsNeeded(t *testing.T) {
	long := strings.Repeat("x", 5000)
	summary := Summary(verdict.Report{
		Status: verdict.Timeout, Reason: "the reason", Hints: []string{"the hint"}, StuckAt: slices.Repeat(stack, 30),
		Errors:   numbered(50, verdict.Error{Message: long, File: "res://a.gd"}),
		Evidence: verdict.Evidence{Notes: slices.Repeat([]string{long}, 20)},
	}, Style{})
	for _, want := range []string{"stuck at res://t.gd:4", "res://a.gd:2: ", "more; see the log", "the reason", "the hint", "TIMEOUT"} {
		if !strings.Contains(summary, want) || len(summary) > 4000 {
			t.Errorf("%q is missing, or these %d bytes are too many:\n%s", want, len(summary), summary)
		}
	}
}

func TestAnnotations(t *testing.T) {
	workspace := t.TempDir()
	t.Chdir(workspace)
	if err := os.WriteFile("guide.md", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	project := filepath.Join(workspace, "a,b")
	if err := os.Mkdir(project, 0o777); err != nil {
		t.Fatal(err)
	}
	failed := func(e verdict.Error) verdict.Report {
		return verdict.Report{Status: verdict.Failed, Errors: []verdict.Error{e}}
	}
	for want, report := range map[string]verdict.Report{
		"::error file=a%2Cb/a.gd,line=3::50%25%0A::error::x\n": failed(verdict.Error{Message: "50%\n::error::x", File: "res://a.gd", Line: 3}),
		"::error file=a%2Cb/a.tscn::built in\n":                failed(verdict.Error{Message: "built in", File: "res://a.tscn::GDScript_1"}),
		"::error file=guide.md,line=9::article\n":              failed(verdict.Error{Message: "article", File: "guide.md", Line: 9}),
		"::error::outside\n":                                   failed(verdict.Error{Message: "outside", File: "res://../../a.gd", Line: 1}),
		"::error file=a%2Cb/t.gd,line=4::stuck at":             {Status: verdict.Timeout, StuckAt: stack},
		"::warning file=a%2Cb/a.gd,line=3::boom\n":             {Status: verdict.Passed, WarningMessages: []verdict.Error{boom}},
	} {
		report.Project = project
		if have := Summary(report, Style{Workspace: workspace}); !strings.HasPrefix(have, want) {
			t.Errorf("have %q, want %q", have, want)
		}
	}
}

func TestJUnit(t *testing.T) {
	hostile := verdict.Error{Message: "</failure>]]>\x00\uFFFF\xff\nline", Count: 1}
	skipped := verdict.Report{Name: "mac", Status: verdict.Skipped, Reason: "not here"}
	for want, report := range map[string]verdict.Report{
		"run":                    {Status: verdict.Passed},
		"run error(not started)": {Status: verdict.Busy, Reason: "not started"},
		"run failure(error: </failure>]]>\uFFFD\uFFFD\uFFFD line)":                      {Status: verdict.Failed, Errors: []verdict.Error{hostile}},
		"run failure(stuck at res://t.gd:4 in spin, called from res://t.gd:7 in _init)": {Status: verdict.Timeout, StuckAt: stack, Reason: "too long"},
		"mac skipped(not here) verify failure(" + verdict.NoGateRuns + ")":              {Status: verdict.Failed, Reason: verdict.NoGateRuns, Gates: []verdict.Report{skipped}},
		"<a> failure(res://a.gd:3: boom)": {
			Status: verdict.Failed, Reason: "gate", Errors: []verdict.Error{{Gate: "<a>"}},
			Gates: []verdict.Report{{Name: "<a>", Status: verdict.Failed, Errors: []verdict.Error{boom}}},
		},
		"boot verify failure(res://a.gd:3: boom)": {Status: verdict.Failed, Errors: []verdict.Error{boom}, Gates: []verdict.Report{{Name: "boot", Status: verdict.Passed}}},
	} {
		text := JUnit(report)
		var file junitFile
		if err := xml.Unmarshal(text, &file); err != nil || !strings.HasPrefix(string(text), xml.Header+`<testsuites name="boundrun" `) {
			t.Fatalf("%v in\n%s", err, text)
		}
		checkJenkinsSchema(t, text)
		var parts []string
		for _, each := range file.Suite.Cases {
			parts = append(parts, each.Name)
			for element, problem := range map[string]*junitProblem{"failure": each.Failure, "error": each.Error, "skipped": each.Skipped} {
				if problem != nil {
					parts = append(parts, fmt.Sprintf("%s(%s)", element, problem.Message))
				}
			}
		}
		if have := strings.Join(parts, " "); have != want || file.Tests != len(file.Suite.Cases) || file.Failures != strings.Count(want, "failure(") {
			t.Errorf("have %q, want %q, in\n%s", have, want, text)
		}
	}
}

// checkJenkinsSchema holds the parts of junit-10.xsd, by which Jenkins's xUnit plugin validates, that boundrun may use.
func checkJenkinsSchema(t *testing.T, text []byte) {
	t.Helper()
	type element struct{ parent, required, optional string }
	problem := element{"testcase", "", "type message"}
	schema := map[string]element{
		"testsuites": {"", "", "name time tests failures errors"},
		"testsuite":  {"testsuites", "name tests failures errors", "time skipped"},
		"properties": {"testsuite", "", ""},
		"property":   {"properties", "name value", ""},
		"testcase":   {"testsuite", "name", "time classname"},
		"system-out": {"testcase", "", ""},
		"failure":    problem, "error": problem, "skipped": problem,
	}
	open := []string{""}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch tag := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			rule, isKnown := schema[tag.Name.Local]
			missing := strings.Fields(rule.required)
			for _, attribute := range tag.Attr {
				name := attribute.Name.Local
				missing = slices.DeleteFunc(missing, func(required string) bool { return required == name })
				isKnown = isKnown && slices.Contains(strings.Fields(rule.required+" "+rule.optional), name)
				isKnown = isKnown && (name != "time" || regexp.MustCompile(`^\d+\.\d{3}$`).MatchString(attribute.Value))
			}
			if !isKnown || len(missing) > 0 || rule.parent != open[len(open)-1] {
				t.Errorf("the schema refuses %v in %v", tag, open)
			}
			open = append(open, tag.Name.Local)
		}
	}
}

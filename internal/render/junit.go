package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/verdict"
	"boundrun/logfile"
)

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"` // it comes first, and by it reportfile knows a file of boundrun's
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitTotals
	Skipped    int             `xml:"skipped,attr"` // Jenkins refuses it on testsuites
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out"`
}

type junitProblem struct {
	Type    verdict.Status `xml:"type,attr"`
	Message string         `xml:"message,attr"`
	Details string         `xml:",chardata"`
}

// JUnit gives the report as JUnit XML: a test case for each gate, or one for a single run.
func JUnit(report verdict.Report) []byte {
	suite := junitSuite{
		junitTotals: junitTotals{Name: "boundrun", Time: junitTime(report.Seconds)},
		Properties:  []junitProperty{{"engine_version", logfile.Printable(report.EngineVersion)}},
	}
	for _, part := range junitParts(report) {
		suite.add(part)
	}
	text, _ := xml.MarshalIndent(junitFile{junitTotals: suite.junitTotals, Suite: suite}, "", "  ") // these types cannot fail
	return slices.Concat([]byte(xml.Header), text, []byte("\n"))
}

// junitParts gives the reports that become test cases. A verification that fails for more than
// its gates, as when all were skipped, is a case too, or CI would show it as green.
func junitParts(report verdict.Report) []verdict.Report {
	if report.Gates == nil {
		return []verdict.Report{report}
	}
	own := withoutGates(report)
	failsByItself := report.Status != verdict.Passed && !slices.ContainsFunc(report.Gates, didNotPass)
	if !failsByItself && len(own.Errors) == 0 {
		return report.Gates
	}
	own.Name = "verify"
	if failsByItself {
		own.Reason = report.Reason
	}
	return append(slices.Clone(report.Gates), own)
}

func (s *junitSuite) add(report verdict.Report) {
	testCase := junitCase{
		Class:  "boundrun",
		Name:   logfile.Printable(cmp.Or(report.Name, "run")),
		Time:   junitTime(report.Seconds),
		Output: evidenceOf(report),
	}
	switch report.Status {
	case verdict.Passed:
	case verdict.Skipped:
		testCase.Skipped = problemOf(report)
		s.Skipped++
	case verdict.Failed, verdict.Crashed, verdict.Timeout, verdict.OutOfMemory:
		testCase.Failure = problemOf(report)
		s.Failures++
	default:
		testCase.Error = problemOf(report)
		s.Errors++
	}
	s.Tests++
	s.Cases = append(s.Cases, testCase)
}

func problemOf(report verdict.Report) *junitProblem {
	var lines []string
	if len(report.StuckAt) > 0 {
		lines = append(lines, describeStack(report.StuckAt))
	}
	for _, e := range report.Causes() {
		lines = append(lines, describeError(e))
	}
	if report.Reason != "" {
		lines = append(lines, report.Reason)
	}
	details := printableLines(lines)
	first, _, _ := strings.Cut(details, "\n")
	return &junitProblem{Type: report.Status, Message: first, Details: details}
}

func evidenceOf(report verdict.Report) string {
	var lines []string
	if report.Log != "" {
		lines = append(lines, "log "+report.Log)
	}
	for _, script := range report.Scripts {
		lines = append(lines, fmt.Sprintf("%s %s %s", script.Use, script.SHA256, script.Path))
	}
	for _, file := range report.Produced {
		lines = append(lines, fmt.Sprintf("produced %s %s", file.SHA256, file.Path))
	}
	for _, skip := range report.Skipped {
		lines = append(lines, fmt.Sprintf("skipped %s: %s", skip.Path, skip.Why))
	}
	return printableLines(lines)
}

// printableLines joins lines so that none can pass for two.
func printableLines(lines []string) string {
	for i, line := range lines {
		lines[i] = logfile.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func junitTime(seconds float64) string {
	return fmt.Sprintf("%.3f", seconds)
}

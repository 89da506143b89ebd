package testoutput

import (
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// goDotTest reads the output of Chickensoft's GoDotTest, whose lines may follow a logger's prefix.
type goDotTest struct {
	testRuns
}

func (g *goDotTest) readLine(text string) {
	switch {
	case strings.Contains(text, ">> Started testing"):
		g.start()
	case strings.Contains(text, "Test results: Passed: ") && strings.Contains(text, "| Failed: "):
		g.sumUp(counts{numberAfter(text, "Passed:"), numberAfter(text, "Failed:"), numberAfter(text, "Skipped:")})
	case g.starts == 0:
	case strings.Contains(text, " >> ") && strings.Contains(text, "::"):
		g.readTestLine(text)
	case g.failure != nil:
		_, method, _ := strings.Cut(g.failure.test, "::")
		g.failure.readDotnetFrame(text, method)
	}
}

// readTestLine reads "> !! >> Suite::Pays [Test] > Error occurred: too poor".
func (g *goDotTest) readTestLine(text string) {
	_, rest, _ := strings.Cut(text, " >> ")
	test, news, _ := strings.Cut(rest, " ")
	g.running = ""
	if strings.Contains(news, " started") {
		g.running = phrase.Clip(test, maxText)
	}
	if _, message, failed := strings.Cut(news, "> Error occurred: "); failed {
		g.openFailure(test, "")
		g.failure.extend(message)
	}
}

// readDotnetFrame takes the place of a failure from its stack: the test's own frame, or else the first.
func (f *testFailure) readDotnetFrame(text, method string) {
	frame, found := godot.ParseDotnetFrame(text)
	if found && (f.file == "" || strings.Contains(frame.Function, "."+method+"(")) {
		f.file = phrase.Clip(frame.File, maxText)
		f.line = frame.Line
	}
}

// Package judge reads the output of one command, says when to stop it early, and hands over plain findings.
//
// Lines takes the output. classify.go says what each of the engine's records means, with the harmless ones
// in noise.go, and each test framework has a file. earlystop.go decides when to stop, and findings.go sums up.
package judge

import (
	"bytes"
	"sync"
	"time"

	"boundrun/internal/godot"
	"boundrun/logfile"
)

// The first lines of a stream are all read, since start-up failures have no common phrase.
const openingLines = 40

// Judge is the supervise.Observer of one command.
type Judge struct {
	subject Subject
	rules   Rules
	now     func() time.Time

	mu           sync.Mutex
	channels     []*channel
	linesRead    [3]int    // by stream, up to openingLines
	blockTime    time.Time // when the lines that are being read came
	plainBuffer  []byte
	hasNews      bool // those lines may change the advice
	expectations expectations
	found        findingSet
	markers      markers
	frameworks   frameworks
	progress     progress
	lastLines    lastLines
	stack        stackDump

	// These are read from the project at the first need.
	entry      *entryScript
	classFiles map[string]string // by class name
}

// New returns a judge for a command that has not started yet.
func New(subject Subject, rules Rules) *Judge {
	j := &Judge{subject: subject, rules: rules, now: time.Now, expectations: newExpectations(rules)}
	j.frameworks = newFrameworks(subject, &j.found)
	return j
}

// Lines reads a block of lines. It looks only at those near a trigger or a pattern, unless all may matter.
func (j *Judge) Lines(stream logfile.Stream, lines []byte) (news bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress.blocks++
	if len(lines) == 0 { // a line that has not ended yet
		j.progress.newLines++
		return false
	}
	lines = logfile.Plain(lines, &j.plainBuffer)
	if j.stack.requested {
		return j.stack.read(stream, lines)
	}

	j.blockTime = j.now()
	j.hasNews = j.expectations.match(lines)
	for len(lines) > 0 {
		if !j.needsEveryLine(stream) {
			lines = j.skipToTrigger(lines)
		}
		line, rest, found := bytes.Cut(lines, []byte("\n"))
		if found {
			j.readLine(stream, bytes.TrimRight(line, "\r"))
		}
		lines = rest
	}
	return j.hasNews
}

func (j *Judge) needsEveryLine(stream logfile.Stream) bool {
	if j.linesRead[stream] < openingLines || j.frameworks.started || j.markers.awaitsDebuggerFrame {
		return true
	}
	for _, c := range j.channels {
		if c.arrivesOn == stream && c.parser.NeedsEveryLine() {
			return true
		}
	}
	return false
}

// skipToTrigger gives the lines from the first that may matter.
func (j *Judge) skipToTrigger(lines []byte) []byte {
	start := len(lines)
	if at := findTrigger(lines); at >= 0 {
		start = bytes.LastIndexByte(lines[:at], '\n') + 1
	}
	if skipped := lines[:start]; len(skipped) > 0 {
		j.progress.noteLine(lastLinesOf(skipped, 1))
		j.lastLines.addBlock(skipped)
	}
	return lines[start:]
}

func (j *Judge) readLine(stream logfile.Stream, labelled []byte) {
	isOpening := j.linesRead[stream] < openingLines
	if isOpening {
		j.linesRead[stream]++
	}
	label, line := cutLabel(labelled)
	c := j.channel(stream, label)
	part := c.parser.Line(line)
	j.lastLines.addPart(labelled, part, c)
	if part != godot.NoPart && part != godot.Text {
		c.recordTime = j.blockTime
	}

	isRecord := part == godot.Header || part == godot.Detail
	if isRecord && !j.progress.hasFailed {
		j.hasNews = true
	}
	if j.readDebuggerLine(line) {
		return
	}
	j.readMarkers(c, line, isOpening)
	if !isRecord {
		j.frameworks.readLine(line)
		j.progress.noteLine(line)
	}
}

// finish closes what was open when the output ended.
func (j *Judge) finish() {
	for _, c := range j.channels {
		c.parser.End()
		j.releaseHeld(c, time.Time{})
	}
	if j.markers.awaitsDebuggerFrame {
		j.addDebuggerBreak(godot.Frame{})
	}
	j.frameworks.finish()
}

// Banner is the version that the engine announced, if it did.
func (j *Judge) Banner() godot.Version {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.markers.banner
}

// ReadForExpectations matches lines that another judge has read, as those of an engine that a script sent to a file.
func (j *Judge) ReadForExpectations(lines []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.expectations.match(logfile.Plain(lines, &j.plainBuffer))
}

// Package judge reads the output of one command, says when to end it early, and hands over plain findings.
//
// Lines takes the output. classify.go says what each of the engine's records means, with the harmless ones
// in noise.go. earlyend.go decides when to stop, and findings.go sums up.
package judge

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"boundrun/internal/godot"
	"boundrun/internal/testoutput"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// The first lines of a stream are all read, since start-up failures have no common phrase.
const openingLines = 40

// Judge is the supervise.Observer of one command.
type Judge struct {
	subject Subject
	rules   Rules

	mu           sync.Mutex
	channels     []*channel
	linesRead    [logfile.Streams]int
	pipedRecords bool // a pipe has brought one, so the log has none of its own
	hasNews      bool // the lines that are being read may change the advice
	matches      *matches
	found        findingSet
	markers      markers
	tests        *testoutput.Reader
	progress     progress
	lastLines    lastLines
	stack        stackDump
	classFiles   func() map[string]string // by class name
}

// New returns a judge for a command that has not started yet.
func New(subject Subject, rules Rules) *Judge {
	command := testoutput.Command{Words: subject.Words, Engine: subject.Kind.IsEngine(), Args: subject.Args, Project: subject.Project}
	return &Judge{
		subject:    subject,
		rules:      rules,
		matches:    newMatches(rules),
		found:      findingSet{lists: map[verdict.Excuse][]*finding{}, kept: map[finding]*finding{}},
		tests:      testoutput.NewReader(command),
		classFiles: sync.OnceValue(subject.classFiles),
	}
}

// Lines reads a block of lines. It looks only at those near a trigger or a pattern, unless all may matter.
func (j *Judge) Lines(stream logfile.Stream, lines []byte) (news bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if stream == logfile.EchoedLog && j.pipedRecords {
		return false
	}
	j.progress.noteBlock(lines)
	lines = logfile.Plain(lines)
	if j.stack.requested {
		return j.stack.read(stream, lines)
	}

	j.hasNews = false
	unmatched := lines // patterns are tried on whole stretches, between the helpers' lines
	for len(lines) > 0 {
		if !j.needsEveryLine(stream) {
			lines = j.skipToTrigger(stream, lines)
		}
		line, rest, found := bytes.Cut(lines, []byte("\n"))
		if found && !j.readLine(stream, bytes.TrimRight(line, "\r")) {
			j.match(stream, unmatched[:len(unmatched)-len(lines)])
			unmatched = rest
		}
		lines = rest
	}
	j.match(stream, unmatched)
	return j.hasNews
}

func (j *Judge) match(stream logfile.Stream, lines []byte) {
	if stream != logfile.EchoedLog && len(lines) > 0 && j.matches.try(lines) {
		j.hasNews = true
	}
}

func (j *Judge) needsEveryLine(stream logfile.Stream) bool {
	inRecord := slices.ContainsFunc(j.channels, func(c *channel) bool { return c.arrivesOn == stream && c.parser.NeedsEveryLine() })
	return inRecord || j.linesRead[stream] < openingLines || j.tests.Started() || j.markers.awaitsDebuggerFrame
}

// skipToTrigger gives the lines from the first that may matter.
func (j *Judge) skipToTrigger(stream logfile.Stream, lines []byte) []byte {
	start := len(lines)
	if at := findTrigger(lines); at >= 0 {
		start = bytes.LastIndexByte(lines[:at], '\n') + 1
	}
	if stream != logfile.EchoedLog {
		for line := range bytes.Lines(lastLinesOf(lines[:start], 2*shownLastLines)) { // some may be blank
			j.progress.noteLine(line)
			j.lastLines.add(line)
		}
	}
	return lines[start:]
}

// readLine reports whether patterns may match the line, which they may not if it is a helper script's.
func (j *Judge) readLine(stream logfile.Stream, labelled []byte) (isCommands bool) {
	j.linesRead[stream]++
	label, line := cutLabel(labelled)
	c := j.channel(stream, label)
	text := string(line)
	part := c.parser.Line(text)
	isRecord := part != godot.NoPart
	if part == godot.Header && c.records == 0 {
		c.firstRecordAt = time.Now()
	}
	j.hasNews = j.hasNews || (isRecord && !j.progress.isWatched)
	if stream == logfile.EchoedLog { // only its records are read
		return true
	}
	j.pipedRecords = j.pipedRecords || part == godot.Detail
	c.isHelpers = bytes.Contains(line, []byte(godot.HelperPrefix)) || (c.isHelpers && part == godot.Detail) || c.transcript.IsAside()
	if c.isHelpers || (part == godot.Detail && godot.NamesHelperFile(line)) {
		return false
	}

	j.progress.noteLine(line)
	j.readMarkers(c, text)
	if !isRecord && (j.tests.Started() || findTrigger(line) >= 0) {
		j.tests.Line(text)
	}
	// Records are either listed or excused. A header on stdout may be the game's own words.
	if !isRecord || (part == godot.Header && c.writtenTo == logfile.Stdout) {
		j.lastLines.add(labelled)
	}
	return true
}

// Banner is the version that the engine announced, if it did.
func (j *Judge) Banner() godot.Version {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.markers.banner
}

// Transcript gives the records of a command that only compiles, in the sections of its helper script.
func (j *Judge) Transcript() (longest godot.Transcript) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range j.channels {
		if len(c.transcript.Sections) > len(longest.Sections) {
			longest = c.transcript
		}
	}
	return longest
}

// ReadForExpectations matches lines that another judge has read, as those of an engine that a script sent to a file.
func (j *Judge) ReadForExpectations(lines []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	reader := New(Subject{}, Rules{}) // which passes over the helpers' lines
	reader.matches = j.matches
	reader.Lines(logfile.Stdout, lines)
}

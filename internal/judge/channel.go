package judge

import (
	"bytes"
	"time"

	"boundrun/internal/godot"
	"boundrun/logfile"
)

// maxChannels bounds the streams times the labels that are told apart.
const maxChannels = 96

// gdUnit4Net relays the engine's streams behind these labels.
const (
	relayedStdout = ":stdout:"
	relayedStderr = ":stderr:"
	relayedBuild  = ":build:"
)

// channel is the lines of one stream that bear one label, and so come from one engine at a time.
type channel struct {
	arrivesOn logfile.Stream
	writtenTo logfile.Stream // by the engine, before any relay
	label     string

	parser        godot.Parser
	records       int
	firstRecordAt time.Time
	lastNoise     noiseMatch       // of the last error
	isHelpers     bool             // the last line was a helper script's
	transcript    godot.Transcript // kept only where scripts are compiled
	sawBanner     bool
}

func (j *Judge) channel(stream logfile.Stream, label []byte) *channel {
	for _, c := range j.channels {
		if c.arrivesOn == stream && c.label == string(label) {
			return c
		}
	}
	if len(j.channels) >= maxChannels && label != nil {
		return j.channel(stream, nil)
	}
	c := &channel{arrivesOn: stream, writtenTo: stream, label: string(label)}
	if c.label == relayedStderr {
		c.writtenTo = logfile.Stderr
	} else if stream == logfile.EchoedLog {
		c.writtenTo = logfile.Stdout
	}
	c.parser.Receive = func(record godot.Record) bool { return j.takeRecord(c, record) }
	j.channels = append(j.channels, c)
	return c
}

// cutLabel takes off what a relay puts before each line: gdUnit4Net's labels, and the "[authority]"
// or "[player-1]" of Summer's Local Play.
func cutLabel(line []byte) (label, rest []byte) {
	length := 0
	text := bytes.TrimLeft(line, " ")
	switch {
	case hasPrefix(text, relayedStdout), hasPrefix(text, relayedStderr), hasPrefix(text, relayedBuild):
		length = bytes.IndexByte(text[1:], ':') + 2
	case hasPrefix(line, "[authority]"), hasPrefix(line, "[player-"):
		length = bytes.IndexByte(line, ']') + 1
	}
	if length == 0 || length > len("[player-9999]") {
		return nil, line
	}
	return text[:length], bytes.TrimPrefix(text[length:], []byte(" "))
}

func hasPrefix(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}

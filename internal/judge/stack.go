package judge

import (
	"bytes"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

const maxStackFrames = 64

// stackDump reads what an engine prints when boundrun asks where it is stuck. The answer comes from its
// crash handler: a crash message, the C++ stack, and then the script's. Where addr2line is missing or was ended,
// the handler trips over that, and the script's stack comes with that error.
type stackDump struct {
	requested bool // from then on, no output is judged
	inHandler bool
	inStack   [logfile.Streams]bool
	frames    []verdict.Frame
	complete  bool
}

// read reports whether the lines complete the stack.
func (d *stackDump) read(stream logfile.Stream, lines []byte) bool {
	for line := range bytes.Lines(lines) {
		_, line = cutLabel(bytes.TrimRight(line, "\r\n"))
		d.readLine(stream, string(line))
	}
	return d.complete
}

func (d *stackDump) readLine(stream logfile.Stream, line string) {
	switch {
	case d.complete:
	case !d.inHandler:
		d.inHandler = isCrashLine(line)
	case !d.inStack[stream]:
		d.inStack[stream] = godot.IsBacktraceTitle(line)
	default:
		frame, isFrame := godot.ParseBacktraceFrame(phrase.Clip(line, 4*maxName))
		if frame.InUserFile() && len(d.frames) < maxStackFrames {
			d.frames = append(d.frames, verdict.Frame(frame))
		}
		d.inStack[stream] = isFrame
		d.complete = !isFrame && len(d.frames) > 0
	}
}

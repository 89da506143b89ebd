package judge

import (
	"bytes"

	"boundrun/internal/phrase"
)

const (
	shownLastLines = 5
	lastLineBytes  = 200
)

// lastLines is the end of the output, without the lines that every engine begins with.
type lastLines []string

func (l *lastLines) add(line []byte) {
	line = bytes.TrimSpace(line)
	text := string(line[:min(len(line), lastLineBytes+1)])
	_, isBanner := parseBanner(text)
	namesRenderer := phrase.ContainsAny(text, " - Using Device", "OpenGL ES 3.0 Renderer: ", "OpenGL ES 2.0 Renderer: ")
	if text != "" && !isBanner && !namesRenderer {
		*l = append((*l)[max(len(*l)-shownLastLines+1, 0):], phrase.Clip(text, lastLineBytes))
	}
}

// lastLinesOf gives the end of a block of whole lines.
func lastLinesOf(block []byte, count int) []byte {
	start := len(block)
	for ; count > 0 && start > 0; count-- {
		start = bytes.LastIndexByte(block[:start-1], '\n') + 1
	}
	return block[start:]
}

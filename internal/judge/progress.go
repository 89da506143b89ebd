package judge

import (
	"hash/maphash"
	"time"

	"boundrun/supervise"
)

// progress follows whether a run still does anything new. It decides only when to stop, never the verdict.
type progress struct {
	hasFailed bool
	// Lines are told from earlier ones only while the result is certain, since that takes time.
	isWatched bool
	seenLines map[uint64]bool
	seed      maphash.Seed

	// What has come since the last advice.
	hadOutput, hadNewLine, hadFailedFrame bool
	failedFrames                          int // since the last new line

	// When each of these last happened, on the run's clock.
	watchedAt, outputAt, newLineAt, failedFrameAt, writeAt, untilAt time.Duration

	writtenFile string   // that last kept the run from being ended
	endedAs     prospect // zero while it goes on
}

func (p *progress) noteBlock(lines []byte) {
	p.hadOutput = true
	p.hadNewLine = p.hadNewLine || len(lines) == 0 // a line is growing, as a row of dots does
}

func (p *progress) noteLine(line []byte) {
	const remembered = 4096
	if !p.isWatched {
		return
	}
	if p.seenLines == nil || len(p.seenLines) == remembered {
		p.seenLines = map[uint64]bool{}
		p.seed = maphash.MakeSeed()
	}
	if hash := maphash.Bytes(p.seed, line); !p.seenLines[hash] {
		p.seenLines[hash] = true
		p.hadNewLine = true
		p.failedFrames = 0
	}
}

func (p *progress) noteFailedFrame() {
	p.hadFailedFrame = true
	p.failedFrames++
}

// advance dates what has come since the last call.
func (p *progress) advance(activity supervise.Activity) {
	now := activity.Elapsed
	// While output is held up, silence says nothing.
	if p.hadNewLine || !p.isWatched || (activity.Stalled && !p.hadFailedFrame) {
		p.newLineAt = now
		p.outputAt = now
	}
	if !p.isWatched {
		p.watchedAt = now
	}
	if p.hadOutput {
		p.outputAt = now
	}
	if p.hadFailedFrame {
		p.failedFrameAt = now
	}
	p.hadOutput = false
	p.hadNewLine = false
	p.hadFailedFrame = false
}

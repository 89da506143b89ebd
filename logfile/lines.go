package logfile

import "bytes"

const (
	// MaxLine is the longest line that a Sink gets; a longer one comes in pieces.
	MaxLine = 32 << 10
	// Pieces overlap, so that no short phrase is lost in a cut.
	overlap = 512
)

// Splitter turns reads into blocks of whole lines. Where the reads were cut changes none of the lines.
type Splitter struct {
	partial []byte
	piece   []byte // reused, so that an endless line makes no garbage
}

// Write hands the lines that data completes to emit, which must not keep them. No block is much longer than MaxLine.
func (s *Splitter) Write(data []byte, emit func(lines []byte)) {
	s.partial = append(s.partial, data...)
	for rest := s.partial; ; {
		block := rest[:min(len(rest), MaxLine)]
		switch end := bytes.LastIndexByte(block, '\n') + 1; {
		case end > 0:
			emit(block[:end])
			rest = rest[end:]
		case len(block) == MaxLine:
			s.piece = append(append(s.piece[:0], block...), '\n')
			emit(s.piece)
			rest = rest[MaxLine-overlap:]
		default:
			s.partial = append(s.partial[:0], rest...)
			return
		}
	}
}

// Flush emits the last line if it had no end.
func (s *Splitter) Flush(emit func(lines []byte)) {
	if len(s.partial) > 0 {
		emit(append(s.partial, '\n'))
		s.partial = nil
	}
}

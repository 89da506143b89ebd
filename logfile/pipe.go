package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"boundrun/platform"
)

const (
	pipeSize = 64 << 10
	// No pipe holds this much, so more than this after the tree's death comes from a stranger.
	mostLeftInPipe = 64 * pipeSize
)

// pipe is the command's stdout or stderr.
//
// A stranger, a process outside the tree, may keep it open, so its end may never come. Once the tree
// is dead, a mark is therefore written to it: all that the tree wrote comes before that mark.
type pipe struct {
	stream Stream
	reader io.ReadCloser
	writer *os.File
	mark   []byte
	caller *AsyncWriter // nil passes nothing on
	lines  Splitter     // guarded by the Capture's mu
}

func newPipe(stream Stream, caller *AsyncWriter) (*pipe, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	mark := fmt.Appendf(nil, "%016x%016x", rand.Uint64(), rand.Uint64())
	return &pipe{stream: stream, reader: reader, writer: writer, mark: mark, caller: caller}, nil
}

func (p *pipe) discard() {
	_ = p.reader.Close()
	_ = p.writer.Close()
}

// markEnd blocks while the pipe is full.
func (p *pipe) markEnd() {
	_, _ = p.writer.Write(p.mark) // it fails only if the pump has stopped
	_ = p.writer.Close()
}

// readPastMark adds to what has been read until that holds the mark, and gives it without the mark.
func (p *pipe) readPastMark(read []byte) ([]byte, error) {
	for !bytes.Contains(read, p.mark) {
		if len(read) > mostLeftInPipe {
			return read, io.EOF // a stranger's flood keeps the mark out
		}
		read = slices.Grow(read, pipeSize)
		n, err := p.reader.Read(read[len(read):cap(read)])
		if err != nil {
			return read, err
		}
		read = read[:len(read)+n]
	}
	before, after, _ := bytes.Cut(read, p.mark)
	return append(before, after...), nil
}

// pump carries a pipe's output up to the mark.
func (c *Capture) pump(p *pipe) error {
	defer func() { _ = p.reader.Close() }()
	buffer := make([]byte, pipeSize)
	for {
		n, err := p.reader.Read(buffer)
		read := buffer[:n]
		isLast := isClosed(c.ended)
		if isLast && err == nil {
			read, err = p.readPastMark(read)
		}
		written := c.pass(p.caller, read)
		c.take(p, read)
		switch {
		case isLast || err != nil:
			return err
		case !c.awaitCaller(written):
			buffer = make([]byte, pipeSize) // the old one is queued still
		}
	}
}

// take saves and judges one read.
func (c *Capture) take(p *pipe, data []byte) {
	if len(data) == 0 {
		return
	}
	c.beginWork()
	defer c.endWork()
	c.stats.PipeBytes += int64(len(data))
	if p.stream == Stderr {
		c.stderrSpoke.Store(true)
	}
	c.opening = append(c.opening, data[:min(len(data), openingBytes-len(c.opening))]...)
	c.saved.write(data)
	p.lines.Write(data, func(lines []byte) { c.feed(p.stream, platform.ToUTF8(lines)) })
	if bytes.IndexByte(data, '\n') < 0 && !c.outOfTime.Load() {
		c.config.Sink(p.stream, nil)
	}
}

func (c *Capture) noteReadError(err error) {
	if err == nil || errors.Is(err, io.EOF) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.ReadErr = err
}

package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"boundrun/platform"
)

const (
	firstRead = 8 << 10 // most runs print little, and memory that is never touched costs nothing
	pipeSize  = 64 << 10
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

	drained chan struct{} // closed when all that the tree wrote has been taken
	done    chan struct{} // closed when no more is read
}

func newPipe(stream Stream, caller *AsyncWriter) (*pipe, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	return &pipe{
		stream:  stream,
		reader:  reader,
		writer:  writer,
		mark:    fmt.Appendf(nil, "%016x%016x", rand.Uint64(), rand.Uint64()),
		caller:  caller,
		drained: make(chan struct{}),
		done:    make(chan struct{}),
	}, nil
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
	for searched := 0; !bytes.Contains(read[searched:], p.mark); {
		if len(read) > mostLeftInPipe {
			return read, io.EOF // a stranger's flood keeps the mark out
		}
		searched = max(len(read)-len(p.mark), 0)
		read = slices.Grow(read, firstRead)
		n, err := p.reader.Read(read[len(read):cap(read)])
		if err != nil {
			return read, err
		}
		read = read[:len(read)+n]
	}
	before, after, _ := bytes.Cut(read, p.mark)
	return append(before, after...), nil
}

// pump carries a pipe's output until its end.
func (c *Capture) pump(p *pipe) {
	defer close(p.done)
	defer func() { _ = p.reader.Close() }()
	err := c.pumpTree(p)
	c.noteReadError(err)
	close(p.drained)
	if err == nil {
		c.pumpStrangers(p)
	}
}

// pumpTree carries the output up to the mark.
func (c *Capture) pumpTree(p *pipe) error {
	buffer := make([]byte, firstRead)
	for {
		n, err := p.reader.Read(buffer)
		if err != nil {
			return err
		}
		if isClosed(c.ended) {
			return c.pumpRest(p, buffer[:n])
		}
		written := c.pass(p.caller, buffer[:n])
		c.take(p, buffer[:n])
		switch {
		case !c.awaitCaller(written):
			buffer = make([]byte, firstRead) // the old one is queued still
		case n == len(buffer) && n < pipeSize:
			buffer = make([]byte, pipeSize)
		}
	}
}

// pumpRest carries what a dead tree has left in the pipe, of which read is the start.
func (c *Capture) pumpRest(p *pipe, read []byte) error {
	rest, err := p.readPastMark(read)
	if len(rest) > 0 {
		c.pass(p.caller, rest)
		c.take(p, rest)
	}
	return err
}

// pumpStrangers carries a bounded amount of what comes after the mark. Only what has been judged is passed on.
func (c *Capture) pumpStrangers(p *pipe) {
	for range mostLeftInPipe / firstRead {
		buffer := make([]byte, firstRead) // the one before may be queued still
		n, err := p.reader.Read(buffer)
		if err != nil || !c.take(p, buffer[:n]) {
			return
		}
		c.pass(p.caller, buffer[:n])
	}
}

// take saves and judges one read. It reports false once the capture is closed.
func (c *Capture) take(p *pipe, data []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return false
	}
	c.pipeBytes.Add(int64(len(data)))
	if p.stream == Stderr {
		c.stderrSpoke.Store(true)
	}
	c.opening = append(c.opening, data[:min(len(data), openingBytes-len(c.opening))]...)
	c.saved.write(data)
	p.lines.Write(data, func(lines []byte) { c.feed(p.stream, platform.ToUTF8(lines)) })
	if bytes.IndexByte(data, '\n') < 0 && !c.outOfTime.Load() {
		c.config.Sink(p.stream, nil)
	}
	return true
}

func (c *Capture) noteReadError(err error) {
	if err == nil || errors.Is(err, io.EOF) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.readErr = err
}

// drain returns when all that the dead tree wrote has been taken, however long that takes, and strangers have had a moment more.
func drain(pipes []*pipe) {
	const strangersGrace = 600 * time.Millisecond
	for _, p := range pipes {
		go p.markEnd()
	}
	for _, p := range pipes {
		<-p.drained
	}
	graceOver := time.After(strangersGrace)
	for _, p := range pipes {
		select {
		case <-p.done:
		case <-graceOver:
			return
		}
	}
}

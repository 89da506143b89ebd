package logfile

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// Followed is a log file that the command writes beside its pipes. It is read only in place of a pipe that is silent.
type Followed struct {
	Path string
	// Discard gives back the disk under the first bytes of the file. It is nil for a file of the user's.
	Discard func(file *os.File, size int64) error
}

const (
	// The pipes have this long to bring what the log has.
	pollInterval = 150 * time.Millisecond
	// So much of the pipes' output and of the log is compared, to see whether the pipes are silent.
	openingBytes = 64 << 10
	// A shorter line, such as "OK", may stand in both by chance.
	shortestEcho = 6
	discardEvery = 8 << 20
)

// follower reads a growing log. Only the goroutine of follow touches it.
type follower struct {
	Followed
	stale     fs.FileInfo // the file as an earlier run left it
	file      *os.File
	offset    int64
	discarded int64
	lines     Splitter
	isEchoed  bool // the pipes bring the same lines
	unshown   int  // bytes that were queued for a caller who is not reading
}

// follow reads the log until the pipes have been drained, and then to its end.
func (c *Capture) follow(f *follower) {
	for {
		size, _ := f.size() // a lasting failure shows at the end
		select {
		case <-time.After(pollInterval):
			c.readLog(f, size)
		case <-c.drained:
			size, err := f.size()
			c.noteReadError(err)
			c.readLog(f, size)
			f.lines.Flush(func(lines []byte) { c.takeFromLog(f, lines) })
			_ = f.file.Close()
			return
		}
	}
}

// size opens the file once this run has written to it, and is 0 until then.
func (f *follower) size() (int64, error) {
	isOurs := f.Discard != nil
	info, err := os.Stat(f.Path)
	switch {
	case !isOurs && errors.Is(err, fs.ErrNotExist): // ours was created before the start
		return 0, nil
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular(), f.stale != nil && info.ModTime().Equal(f.stale.ModTime()) && info.Size() == f.stale.Size():
		return 0, nil
	case f.file == nil && isOurs:
		f.file, err = os.OpenFile(f.Path, os.O_RDWR, 0)
	case f.file == nil:
		f.file, err = os.Open(f.Path)
	}
	if err != nil {
		return 0, err
	}
	if info.Size() < f.offset { // a second engine has started it anew
		f.offset = 0
		f.discarded = 0
	}
	return info.Size(), nil
}

// readLog takes the log up to size, unless both pipes speak for it.
func (c *Capture) readLog(f *follower, size int64) {
	for f.offset < size {
		if f.isEchoed && c.stderrSpoke.Load() {
			f.offset = size
			break
		}
		if c.outOfTime.Load() {
			c.noteReadError(ErrUnjudged)
			break
		}
		buffer := make([]byte, min(size-f.offset, pipeSize))
		n, err := f.file.ReadAt(buffer, f.offset)
		c.noteReadError(err)
		if n == 0 {
			break
		}
		if !f.isEchoed && f.offset < openingBytes {
			f.isEchoed = c.pipesBroughtAnyOf(buffer[:n])
		}
		f.offset += int64(n)
		f.lines.Write(buffer[:n], func(lines []byte) { c.takeFromLog(f, lines) })
	}
	if f.Discard != nil && f.offset-f.discarded >= discardEvery {
		f.discarded = f.offset
		_ = f.Discard(f.file, f.offset) // where the file system cannot, the file is still deleted at the end
	}
}

// pipesBroughtAnyOf tells pipes that carry the command's output from those with only a driver's or a child's words.
func (c *Capture) pipesBroughtAnyOf(logged []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	linesOf := func(text []byte) []string {
		return strings.FieldsFunc(string(Plain(text)), func(r rune) bool { return r == '\r' || r == '\n' })
	}
	piped := linesOf(c.opening)
	slices.Sort(piped)
	return slices.ContainsFunc(linesOf(logged), func(line string) bool {
		_, found := slices.BinarySearch(piped, line)
		return found && len(strings.TrimSpace(line)) >= shortestEcho
	})
}

// takeFromLog judges lines of the log. Those that no pipe brought are also saved, and shown on the caller's stderr.
func (c *Capture) takeFromLog(f *follower, lines []byte) {
	c.beginWork()
	if !f.isEchoed {
		c.stats.LogOnlyBytes += int64(len(lines))
		c.saved.write(lines)
		c.feed(FollowedLog, lines)
	} else if !c.stderrSpoke.Load() {
		c.feed(EchoedLog, lines)
	}
	c.endWork()

	stderr := c.config.Stderr
	if f.isEchoed || stderr == nil || stderr.Err() != nil {
		return
	}
	written := c.pass(stderr, quoted(lines))
	if c.awaitCaller(written) {
		return
	}
	// As much as a pipe would hold can wait for a late reader. The rest of a long log cannot.
	if f.unshown += len(lines); f.unshown > mostLeftInPipe {
		select {
		case <-written:
			f.unshown = 0
		case <-time.After(readerGrace):
			stderr.fail(ErrStalled)
		}
	}
}

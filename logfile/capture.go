// Package logfile takes a command's pipes and its growing log file, and gives its output three ways:
// unchanged to the caller, to a saved log of bounded size, and as bounded lines to a Sink.
package logfile

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"boundrun/platform"
)

// Stream is where a line came from.
type Stream int

// The streams.
const (
	Stdout Stream = iota
	Stderr
	// FollowedLog is the log of a command whose pipes are silent.
	FollowedLog
	// EchoedLog is the log while only stderr is silent. Its lines have come on stdout too, unless they were meant for stderr.
	EchoedLog
	// Streams is how many there are.
	Streams
)

// Sink gets blocks of whole lines, each ending in a newline, one call at a time. It must not keep them.
// An empty block is output that has not finished a line.
type Sink func(stream Stream, lines []byte)

// Config says where a command's output goes.
type Config struct {
	Sink           Sink
	Stdout, Stderr *AsyncWriter // nil passes nothing on
	SaveTo         string       // a new file of a Store; empty saves nothing
	Followed       *Followed    // nil follows nothing
}

// Stats is what became of the output.
type Stats struct {
	PipeBytes, LogOnlyBytes int64
	SavedBytes              int64
	ReadErr                 error // some output may not have reached the Sink
	SaveErr                 error
}

// ErrUnjudged is the ReadErr of a capture whose time ran out before the Sink had all of the output.
var ErrUnjudged = errors.New("time ran out before all of it was judged; fewer or simpler patterns, a faster disk or a longer --timeout would help")

// Capture carries the output of one command. A slow Sink, disk or caller holds up
// the command, but of the methods here only Close waits for them.
type Capture struct {
	config   Config
	pipes    [2]*pipe  // by Stream
	follower *follower // nil follows nothing

	pumps, following sync.WaitGroup
	ended            chan struct{} // closed when the tree is dead
	drained          chan struct{} // closed when the pipes have been read

	stderrSpoke    atomic.Bool
	outOfTime      atomic.Bool               // the Sink is called no more
	workingSince   atomic.Pointer[time.Time] // nil unless output is being saved or judged
	awaitingCaller atomic.Int32              // goroutines that wait for the caller to read
	muted          atomic.Bool

	mu      sync.Mutex // held while the output is saved and judged, so perhaps for long
	saved   saved
	opening []byte // the start of what the pipes brought
	stats   Stats
}

// NewCapture returns a capture, on which the caller must call either Start and Close, or Discard.
func NewCapture(config Config) (*Capture, error) {
	stdout, err := newPipe(Stdout, config.Stdout)
	if err != nil {
		return nil, err
	}
	stderr, err := newPipe(Stderr, config.Stderr)
	if err != nil {
		stdout.discard()
		return nil, err
	}
	c := &Capture{
		config:  config,
		pipes:   [...]*pipe{Stdout: stdout, Stderr: stderr},
		drained: make(chan struct{}),
		ended:   make(chan struct{}),
		saved:   saved{path: config.SaveTo},
	}
	if config.Followed != nil {
		c.follower = &follower{Followed: *config.Followed}
		c.follower.stale, _ = os.Stat(config.Followed.Path)
	}
	return c, nil
}

// WriteEnds gives the files that the command must write to. Close and Discard close them.
func (c *Capture) WriteEnds() (stdout, stderr *os.File) {
	return c.pipes[Stdout].writer, c.pipes[Stderr].writer
}

// Discard is for a command that could not be started.
func (c *Capture) Discard() {
	for _, p := range c.pipes {
		p.discard()
	}
}

// Start begins to read, once the command has been started.
func (c *Capture) Start() {
	for _, p := range c.pipes {
		c.pumps.Go(func() { c.noteReadError(c.pump(p)) })
	}
	if c.follower != nil {
		c.following.Go(func() { c.follow(c.follower) })
	}
	go func() { // so that the log is there while a silent command runs
		c.mu.Lock()
		defer c.mu.Unlock()
		c.saved.open()
	}()
}

// Output that waits this long is held up.
const usualWait = 100 * time.Millisecond

// Stalled reports whether output is held up on its way, by the caller, the Sink or the disk.
func (c *Capture) Stalled() bool {
	since := c.workingSince.Load()
	return (since != nil && time.Since(*since) > usualWait) || c.awaitingCaller.Load() > 0
}

// SetMuted keeps the output from the caller, or lets it pass again. It is saved and judged all the same.
func (c *Capture) SetMuted(muted bool) {
	c.muted.Store(muted)
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// pass queues data for the caller, and gives nil if it is not to be passed on.
func (c *Capture) pass(to *AsyncWriter, data []byte) (written <-chan struct{}) {
	if to == nil || c.muted.Load() {
		return nil
	}
	return to.Send(data)
}

// awaitCaller reports whether what pass queued has been written. It does not wait once the tree is dead
// or muted, since those last words must be judged whether or not anybody reads them.
func (c *Capture) awaitCaller(written <-chan struct{}) bool {
	if written == nil {
		return true
	}
	c.awaitingCaller.Add(1)
	defer c.awaitingCaller.Add(-1)
	for !c.muted.Load() {
		select {
		case <-written:
			return true
		case <-c.ended:
			return false
		case <-time.After(usualWait):
		}
	}
	return false
}

// Close saves, judges and queues for the caller what is left once the tree is dead. If ctx ends first,
// the rest is not judged, which Stats.ReadErr then says, and Close returns within a moment.
func (c *Capture) Close(ctx context.Context) Stats {
	const moment = 500 * time.Millisecond
	close(c.ended)
	finished := make(chan Stats, 2)
	stop := context.AfterFunc(ctx, func() {
		c.outOfTime.Store(true)
		time.Sleep(moment)
		finished <- Stats{ReadErr: ErrUnjudged}
	})
	defer stop()
	go func() { finished <- c.finish() }()
	return <-finished
}

func (c *Capture) finish() Stats {
	for _, p := range c.pipes {
		go p.markEnd()
	}
	c.pumps.Wait()
	close(c.drained)
	c.following.Wait()

	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.pipes {
		p.lines.Flush(func(lines []byte) { c.feed(p.stream, platform.ToUTF8(lines)) })
	}
	c.stats.SavedBytes = min(c.saved.total, 2*keptBytes)
	c.stats.SaveErr = c.saved.close()
	return c.stats
}

// beginWork takes c.mu, and has Stalled time the work until endWork.
func (c *Capture) beginWork() {
	c.mu.Lock()
	c.workingSince.Store(new(time.Now()))
}

func (c *Capture) endWork() {
	c.workingSince.Store(nil)
	c.mu.Unlock()
}

// feed calls the Sink with a block of the Splitter's, which is so small that the call is short. The caller holds c.mu.
func (c *Capture) feed(stream Stream, lines []byte) {
	if c.outOfTime.Load() {
		c.stats.ReadErr = ErrUnjudged
		return
	}
	c.config.Sink(stream, lines)
}

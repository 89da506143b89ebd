package logfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// A reader always has this long before it is given up.
const readerGrace = time.Second

// ErrStalled means that output was dropped because its reader had stopped reading.
var ErrStalled = errors.New("its reader stopped reading")

// AsyncWriter writes to stdout or stderr in order, on other goroutines, so that a stalled reader blocks only
// those who choose to wait. After a failed write it drops the rest.
type AsyncWriter struct {
	writer io.Writer

	midLine atomic.Bool
	err     atomic.Pointer[error] // the first

	mu   sync.Mutex
	last chan struct{} // closed when the newest write is over
}

// NewAsyncWriter returns an AsyncWriter that writes to writer.
func NewAsyncWriter(writer io.Writer) *AsyncWriter {
	idle := make(chan struct{})
	close(idle)
	return &AsyncWriter{writer: writer, last: idle}
}

// Send queues data, which must stay unchanged until the returned channel closes.
func (w *AsyncWriter) Send(data []byte) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(data) == 0 {
		return w.last
	}
	previous := w.last
	done := make(chan struct{})
	w.last = done
	w.midLine.Store(data[len(data)-1] != '\n')
	go func() {
		defer close(done)
		<-previous
		if w.Err() != nil {
			return
		}
		if _, err := w.writer.Write(data); err != nil {
			w.fail(err)
		}
	}()
	return done
}

// MidLine reports whether the last thing sent had no line end.
func (w *AsyncWriter) MidLine() bool {
	return w.midLine.Load()
}

// EndLine records that the last line has been ended by other means.
func (w *AsyncWriter) EndLine() {
	w.midLine.Store(false)
}

// Flush waits until all that was sent is written. After the deadline, which may be zero for none,
// or once ctx has ended, it waits only briefly, and then gives the reader up as stalled.
func (w *AsyncWriter) Flush(ctx context.Context, deadline time.Time) {
	if w.Err() != nil {
		return
	}
	done := w.Send(nil)
	select {
	case <-done:
		return
	case <-time.After(readerGrace):
	}
	if !deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	select {
	case <-done:
	case <-ctx.Done():
		w.fail(ErrStalled)
	}
}

// Err is the first failure to write.
func (w *AsyncWriter) Err() error {
	return *cmp.Or(w.err.Load(), new(error))
}

func (w *AsyncWriter) fail(err error) {
	w.err.CompareAndSwap(nil, &err)
}

package supervise

import (
	"time"
)

// signal wakes the loop, and never blocks its sender. Signals that have not been received count as one.
type signal chan struct{}

func newSignal() signal {
	return make(signal, 1)
}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// background does work that may block, one call at a time, on a goroutine of its own.
// If it falls behind, it skips to the newest value. Only one goroutine may call its methods.
type background[T any] struct {
	pending chan T
	ended   chan struct{}
}

func startBackground[T any](work func(T)) background[T] {
	b := background[T]{pending: make(chan T, 1), ended: make(chan struct{})}
	go func() {
		defer close(b.ended)
		for value := range b.pending {
			work(value)
		}
	}()
	return b
}

// post never waits for the work.
func (b background[T]) post(value T) {
	b.dropPending()
	b.pending <- value
}

func (b background[T]) dropPending() {
	select {
	case <-b.pending:
	default:
	}
}

// stop drops the work that has not begun, and waits a little for the call that has.
func (b background[T]) stop() {
	const patience = 250 * time.Millisecond
	b.dropPending()
	close(b.pending)
	select {
	case <-b.ended:
	case <-time.After(patience):
	}
}

//go:build !linux

package keeper

// WithUsualTimers calls start. Only on Linux does the keeper have timers of its own.
func WithUsualTimers(start func()) {
	start()
}

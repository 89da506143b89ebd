package guard

import (
	"context"
	"slices"
	"time"

	"boundrun/limits"
	"boundrun/platform"
)

const (
	// A process that waits for a dead disk or share can outlast its kill for ever.
	goneWithin = 30 * time.Second
	// Memory comes back slowly after a kill; judging it sooner takes bystanders too.
	freeingStep = time.Second
	freedWithin = 10 * time.Second
	stillRising = 16 * limits.MB // in one step
)

// awaitGone reports whether the process ended in time.
func awaitGone(ctx context.Context, machine Machine, id identity) bool {
	for began := time.Now(); time.Since(began) < goneWithin && sleep(ctx, shortestPause); {
		snapshot, err := machine.Processes()
		if err == nil && !slices.ContainsFunc(snapshot.Programs, func(p platform.Program) bool { return identify(p) == id }) {
			return true
		}
	}
	return false
}

// awaitFreedMemory returns when free memory has stopped rising. A process leaves the list before its pages are free.
func awaitFreedMemory(ctx context.Context, machine Machine) {
	before, _ := machine.Memory() // a failure costs one more step
	for began := time.Now(); time.Since(began) < freedWithin && sleep(ctx, freeingStep); {
		now, err := machine.Memory()
		if err != nil || now.Free < before.Free+stillRising {
			return
		}
		before = now
	}
}

// sleep reports false, at once, if the context ends.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

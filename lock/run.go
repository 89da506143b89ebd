package lock

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"boundrun/platform"
)

// Run is what a run tells others about itself. Other users of its project can read all of it but Files.
type Run struct {
	ID          string    `json:"id"` // a pid would not do: containers reuse each other's
	PID         int       `json:"pid"`
	Birth       uint64    `json:"birth"`     // tells the process from another with its pid
	PIDSpace    string    `json:"pid_space"` // where PID and Birth have their meaning
	Command     []string  `json:"command"`
	Project     string    `json:"project,omitempty"` // empty when there is none to lock
	HasProject  bool      `json:"has_project"`       // it may still wait for a slot
	Arrived     time.Time `json:"arrived"`
	Started     time.Time `json:"started,omitzero"`  // zero while it waits
	Deadline    time.Time `json:"deadline,omitzero"` // zero without a time limit
	MemoryBytes uint64    `json:"memory_bytes"`
	Files       []string  `json:"files,omitempty"` // logs in use, which must not be pruned
}

const idBits = 48

func newRun(command []string, project string) Run {
	self := platform.Self()
	return Run{
		ID:       fmt.Sprintf("%0*x", idBits/4, rand.Uint64N(1<<idBits)),
		PID:      self.PID,
		Birth:    self.Start,
		PIDSpace: platform.PIDSpace(),
		Command:  command,
		Project:  project,
		Arrived:  time.Now().UTC(),
	}
}

// isID reports whether text could be a run's ID, and so is fit for a file's name.
func isID(text string) bool {
	_, err := strconv.ParseUint(text, 16, idBits)
	return err == nil
}

// UnderWay reports whether the run has started, and waits no longer.
func (r Run) UnderWay() bool {
	return !r.Started.IsZero()
}

// Local reports whether the run's pid means anything here, as it does not if the run is in another container.
func (r Run) Local() bool {
	return r.PIDSpace == platform.PIDSpace()
}

func (r Run) process() platform.Process {
	return platform.Process{PID: r.PID, Start: r.Birth}
}

func (r Run) isAncestor() bool {
	return r.Local() && slices.ContainsFunc(platform.Ancestors(platform.Self()), r.process().Is)
}

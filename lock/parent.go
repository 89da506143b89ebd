package lock

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"boundrun/internal/disk"
	"boundrun/platform"
)

// ParentVariable is how a run tells the boundruns inside it what they inherit.
const ParentVariable = "BOUNDRUN_PARENT"

// Parent is the run that this one is nested in. The zero Parent is none.
type Parent struct {
	Deadline time.Time // zero without a time limit
	family   string    // the ID of the outermost run
	projects []string
	sections []string // the names of the tickets by which ancestors are in sections
}

// FindParent reads the value of ParentVariable. A run that has ended leaves nothing to inherit,
// and neither does one that this process is known not to descend from.
func FindParent(value string) Parent {
	parent, run := readParent(value)
	// Where an orphan loses its ancestors, and across containers, the variable is all the proof there is.
	canTell := platform.OrphansKeepAncestor && run.PID != 0 && run.Local()
	if canTell && !run.isAncestor() {
		return Parent{}
	}
	return parent
}

func readParent(value string) (Parent, Run) {
	fields, _ := url.ParseQuery(value)
	family := fields.Get("family")
	if !isID(family) {
		return Parent{}, Run{}
	}
	for _, path := range fields["ticket"] {
		e := entry(path)
		if e.isRunTicket() && e.alive() {
			run := e.read()
			return Parent{Deadline: run.Deadline, family: family, projects: fields["project"], sections: fields["section"]}, run
		}
	}
	return Parent{}, Run{}
}

func (p Parent) holds(dir string) bool {
	return slices.ContainsFunc(p.projects, func(held string) bool { return disk.SameFile(held, dir) })
}

// Inheritance gives the environment entry for the commands that this turn starts now.
func (t *Turn) Inheritance() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	fields := url.Values{
		"family":  {cmp.Or(t.request.Parent.family, t.run.ID)},
		"project": slices.Clone(t.request.Parent.projects),
		"section": t.sectionTickets(),
	}
	if t.run.Project != "" {
		fields.Add("project", t.run.Project)
	}
	for _, own := range []*ticket{t.slot, t.place} {
		if own.onDisk() {
			fields.Add("ticket", string(own.entry))
		}
	}
	return ParentVariable + "=" + fields.Encode()
}

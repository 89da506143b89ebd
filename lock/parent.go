package lock

import (
	"net/url"
	"slices"
	"time"
)

// ParentVariable is how a run tells the boundruns inside it what they inherit.
const ParentVariable = "BOUNDRUN_PARENT"

// Parent is the run that this one is nested in. The zero Parent is none.
type Parent struct {
	Deadline time.Time // zero without a time limit
	alive    bool
	projects []string
}

// FindParent reads the value of ParentVariable. A run that has ended leaves nothing to inherit.
func FindParent(value string) Parent {
	fields, _ := url.ParseQuery(value)
	for _, path := range fields["ticket"] {
		if e := entry(path); e.isTicket() && e.alive() {
			run, _ := e.read()
			return Parent{Deadline: run.Deadline, alive: true, projects: fields["project"]}
		}
	}
	return Parent{}
}

func (p Parent) holds(dir string) bool {
	return slices.ContainsFunc(p.projects, func(held string) bool { return sameFolder(held, dir) })
}

// Inheritance gives the environment entry for the commands of this turn.
func (t *Turn) Inheritance() string {
	fields := url.Values{"project": slices.Clone(t.request.Parent.projects)}
	if dir := t.request.Run.Project; dir != "" {
		fields.Add("project", dir)
	}
	for _, own := range []*ticket{t.slot, t.place} {
		if own != nil {
			fields.Add("ticket", string(own.entry))
		}
	}
	return ParentVariable + "=" + fields.Encode()
}

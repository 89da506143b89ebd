package lock

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

// Section is work that only one run may do at a time, even among runs whose turns overlap.
type Section string

// A run that needs several sections enters MachineServers first, and MachineExport last.
const (
	// ProjectCache is the use of one project's cache. It excludes all who use the project's folder.
	ProjectCache Section = "cache"
	// MachineExport is an export of any project. It excludes the runs that share the state folder.
	MachineExport Section = "export"
	// MachineServers is the use of ports that the checkouts of a project have in common. It excludes the same runs.
	MachineServers Section = "servers"
	// MachineSlot is never entered. In an Obstacle, it stands for the slot that comes with a turn.
	MachineSlot Section = "slot"
)

// Enter waits until the section is free, as Acquire waits for a turn. A section that this
// turn or an ancestor is in already is entered at once.
func (t *Turn) Enter(ctx context.Context, section Section, project string) (leave func(), err error) {
	defer t.obstacle.Store(nil)
	var taken []*ticket
	leave = func() { t.leaveSection(taken) }
	for _, q := range sectionQueues(section, project, t.request.StateDir) {
		own, err := t.queueForSection(q, t.waitWithin(ctx))
		if err != nil {
			leave()
			return nil, err
		}
		taken = append(taken, own)
	}
	return leave, nil
}

func sectionQueues(section Section, project, stateDir string) []queue {
	if section != ProjectCache {
		return []queue{{dir: stateDir, prefix: string(section) + ".", section: section}}
	}
	if project == "" {
		return nil
	}
	// The second queue is there even if the project is read-only or is cleaned.
	return []queue{
		{dir: project, prefix: FileName + ".cache.", section: section, public: true},
		{dir: stateDir, prefix: "cache-" + folderKey(project) + ".", section: section},
	}
}

// queueForSection gives no ticket and no error if the section is inherited.
func (t *Turn) queueForSection(q queue, wait waitFunc) (*ticket, error) {
	t.mu.Lock()
	held := t.sectionTickets()
	run := t.run
	t.mu.Unlock()
	if slices.ContainsFunc(held, q.hasLive) {
		return nil, nil
	}

	run.Started = time.Time{} // in a queue, this marks those who still wait
	run.Deadline = time.Time{}
	own, err := q.join(claim{kind: exclusive}, run)
	if err != nil && q.section != ProjectCache {
		return nil, fmt.Errorf("cannot take turns with other runs: %w", err)
	}
	if err := own.await(0, wait.unless(q.heldByAncestor)); err != nil {
		own.leave()
		if errors.Is(err, errInherited) {
			return nil, nil
		}
		return nil, err
	}

	run.Started = time.Now().UTC()
	own.write(run)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sections = append(t.sections, own)
	return own, nil
}

// sectionTickets names the tickets by which this turn and its ancestors are in sections. The caller holds t.mu.
func (t *Turn) sectionTickets() []string {
	names := slices.Clone(t.request.Parent.sections)
	for _, own := range t.sections {
		names = append(names, filepath.Base(string(own.entry)))
	}
	return names
}

func (t *Turn) leaveSection(taken []*ticket) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, own := range slices.Backward(taken) {
		own.leave()
	}
	t.sections = slices.DeleteFunc(t.sections, func(own *ticket) bool { return slices.Contains(taken, own) })
}

package lock

import (
	"slices"
)

// await returns when no earlier ticket stands in the way. With slots above 0, that many others do.
func (t *ticket) await(slots int, wait waitFunc) error {
	ready := make(chan struct{}, 1)
	awaited := make(map[entry]bool)
	for {
		blockers := t.blockers(slots)
		for _, blocker := range blockers {
			if !awaited[blocker] {
				awaited[blocker] = true
				go blocker.signalEnd(ready)
			}
		}
		if len(blockers) > 0 {
			if err := wait(ready, t.obstacle); err != nil {
				return err
			}
		}
		// Siblings move up to each other, so one may have come before t just as the last known one left.
		known := t.earlier
		if len(known) > 0 {
			_ = t.relist() // if that fails, the old list only costs more probes
		}
		if len(blockers) == 0 && !slices.ContainsFunc(t.earlier, func(e entry) bool { return !slices.Contains(known, e) }) {
			return nil
		}
	}
}

// relist reads anew which tickets come before t.
func (t *ticket) relist() error {
	entries, err := t.queue.list()
	if err == nil {
		t.earlier = slices.DeleteFunc(entries, func(e entry) bool { return e >= t.entry })
	}
	return err
}

// blockers returns live tickets of which one must end before t may go. It takes the nearest,
// so that the end of a run wakes its successor and not the whole queue.
func (t *ticket) blockers(slots int) []entry {
	var inSlots []entry
	for _, e := range slices.Backward(t.earlier) {
		conflicts := t.entry.conflictsWith(e)
		fillsSlot := slots > 0 && e.kind() != guest
		if !conflicts && !fillsSlot {
			continue
		}
		if !e.alive() {
			continue
		}
		if conflicts {
			return []entry{e}
		}
		inSlots = append(inSlots, e)
		if len(inSlots) == slots {
			return inSlots
		}
	}
	if slots == 0 {
		return nil
	}
	inSlots = append(inSlots, t.overtakers()...)
	if len(inSlots) < slots {
		return nil
	}
	return inSlots[:slots]
}

// overtakers came later and have started, as runs do that have no limit of slots. They fill slots all the same.
func (t *ticket) overtakers() []entry {
	return slices.DeleteFunc(t.queue.live(), func(e entry) bool { return e <= t.entry || e.kind() == guest || !e.read().UnderWay() })
}

// obstacle names the first run that is under way, or else the first that waits.
func (t *ticket) obstacle() Obstacle {
	obstacle := Obstacle{Section: t.queue.section}
	for _, e := range t.queue.live() {
		run := e.read()
		isAhead := e < t.entry || (e > t.entry && run.UnderWay())
		if !isAhead || run.ID == "" || e.kind() == guest {
			continue
		}
		obstacle.Ahead++
		if obstacle.Holder == nil || (run.UnderWay() && !obstacle.Holder.UnderWay()) {
			obstacle.Holder = &run
		}
	}
	return obstacle
}

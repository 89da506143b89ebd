package platform

import "os"

func listProcesses() ([]Process, error) {
	pids, err := listPIDs()
	return readProcesses(pids), err
}

// processTable remembers which processes are older than this one, and so no descendants of it.
// To read them all for each sample would cost 5% of a core.
type processTable struct {
	older map[int]bool
}

// snapshot returns every process that may be a member, as it is now.
func (t *processTable) snapshot([]Process, []int) ([]Process, error) {
	pids, err := listPIDs()
	self, _ := readProcess(os.Getpid())
	older := make(map[int]bool, len(pids))
	var snapshot []Process
	for _, pid := range pids {
		if t.older[pid] {
			older[pid] = true
		} else if p, err := readProcess(pid); err == nil {
			older[pid] = p.Start < self.Start
			snapshot = append(snapshot, p)
		}
	}
	t.older = older
	return snapshot, err
}

package platform

const maxrssUnit = 1024

// RecordExit has nothing to do: orphans come to the reaper.
func (t *Tree) RecordExit(Process) {}

func addRecordedExits(map[int]int) {}

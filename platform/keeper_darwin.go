package platform

import (
	"math"
	"os"
)

func ownExecutable() (string, error) {
	return os.Executable()
}

// nameKeeper does nothing: a process cannot rename itself here.
func nameKeeper() {}

// processLimit is no limit: macOS does not count threads as processes.
func processLimit() uint64 {
	return math.MaxUint64
}

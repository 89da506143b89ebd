package keeper

import (
	"os"
	"path"
	"syscall"
)

// Self names the running binary, even after an upgrade has replaced its file.
const Self = "/proc/self/exe"

// Under another name this may be a shim, which first has to see whether it opens an editor.
// If the early start fails, Start tries again and reports.
func init() {
	if len(os.Args) > 0 && path.Base(os.Args[0]) == "boundrun" && os.Getenv(Variable) == "" && AdoptOrphans() == nil {
		relaxTimers()
		early, _ = Start(Self, os.Environ())
	}
}

// AdoptOrphans makes this process the parent of every descendant that loses its own.
func AdoptOrphans() error {
	const setChildSubreaper = 36 // PR_SET_CHILD_SUBREAPER
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0); errno != 0 {
		return os.NewSyscallError("cannot become a subreaper", errno)
	}
	return nil
}

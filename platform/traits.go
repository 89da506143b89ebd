package platform

import (
	"errors"
	"os"
	"runtime"
	"syscall"

	"boundrun/internal/disk"
)

// What a system allows.
const (
	// FoldersCanBeLocked is true where a folder takes a lock as a file does.
	FoldersCanBeLocked = runtime.GOOS != "windows"
	// OpenFilesCanBeDeleted is true where a file can lose its name while it is locked.
	OpenFilesCanBeDeleted = runtime.GOOS != "windows"
	// OrphansKeepAncestor is true where every process of a Tree stays a descendant of the process that made it.
	OrphansKeepAncestor = runtime.GOOS == "linux"
)

// IsSharingViolation recognises the failure to open a file that another program on Windows
// has open without sharing, which is how PowerShell locks and how virus scanners read.
func IsSharingViolation(err error) bool {
	const sharingViolation = syscall.Errno(32)
	return runtime.GOOS == "windows" && errors.Is(err, sharingViolation)
}

// InWSL reports whether this is Linux under Windows, where a .exe runs outside of all that Linux can see.
// The kernel's name would not tell: Docker Desktop's containers have the same one.
func InWSL() bool {
	const interop = "/proc/sys/fs/binfmt_misc/WSLInterop" // sudo and ssh drop the variable
	return runtime.GOOS == "linux" && (os.Getenv("WSL_DISTRO_NAME") != "" || disk.Exists(interop) || disk.Exists(interop+"-late"))
}

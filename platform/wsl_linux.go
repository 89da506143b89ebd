package platform

import (
	"os"
	"strings"

	"boundrun/internal/disk"

	"golang.org/x/sys/unix"
)

// InWSL reports whether this is Linux under Windows, where a .exe runs outside of all that Linux can see.
func InWSL() bool {
	if os.Getenv("WSL_DISTRO_NAME") != "" || os.Getenv("WSL_INTEROP") != "" {
		return true
	}
	// sudo and ssh drop the variables.
	var system unix.Utsname
	_ = unix.Uname(&system)
	release := strings.ToLower(unix.ByteSliceToString(system.Release[:]))
	return strings.Contains(release, "microsoft") || disk.Exists("/proc/sys/fs/binfmt_misc/WSLInterop")
}

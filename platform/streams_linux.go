package platform

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Discard gives the disk back for the first size bytes of a file that another process is still writing.
func Discard(file *os.File, size int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, 0, size)
}

// LineBufferVariables gives the environment entries that have programs write each line of C's stdout at once,
// as to a terminal. They load the library of coreutils' stdbuf, where that is installed.
func LineBufferVariables() []string {
	stdbuf, _ := exec.LookPath("stdbuf")
	stdbuf, _ = filepath.EvalSymlinks(stdbuf)
	for _, dir := range []string{"/usr/lib*/*coreutils", "/usr/lib/*/coreutils", filepath.Join("/", stdbuf, "../../libexec/coreutils")} {
		if found, _ := filepath.Glob(dir + "/libstdbuf.so"); len(found) > 0 {
			return []string{"_STDBUF_O=L", "LD_PRELOAD=" + strings.TrimSpace(os.Getenv("LD_PRELOAD")+" "+found[0])}
		}
	}
	return nil
}

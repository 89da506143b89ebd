package userdir

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"boundrun/internal/disk"
	"boundrun/lock"
	"boundrun/platform"
)

// exportFolders lie in an engine's folder, and hold what exports need.
var exportFolders = []string{"export_templates", "templates", "keystores"}

// makeExportFolders gives the links something to lead to, and lists the real folders that it has made.
// A script may yet install templates, and a debug key for Android that an export makes must sign the next build too.
func (r root) makeExportFolders() (made []string) {
	for _, name := range append([]string{"."}, exportFolders...) {
		path := filepath.Join(r.dir, engineDir(r.data), name)
		if !disk.Exists(path) && os.MkdirAll(path, 0o755) == nil { // a sandbox may refuse
			made = append(made, path)
		}
	}
	return made
}

// removeIfUnused takes back the folders that have stayed empty, unless another run may have links to them.
func removeIfUnused(made []string) {
	if made != nil && len(lock.Runs(platform.StateDirs(), "")) <= 1 {
		for _, path := range slices.Backward(made) {
			_ = syscall.Rmdir(path)
		}
	}
}

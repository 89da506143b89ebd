package platform

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"boundrun/internal/disk"
)

// StateDirs lists where boundrun keeps its logs and turns: the user's cache, then, for sandboxes, the temp folder.
func StateDirs() []string {
	if cache, err := os.UserCacheDir(); err == nil && filepath.IsAbs(cache) {
		return []string{filepath.Join(cache, "boundrun"), tempStateDir()}
	}
	return []string{tempStateDir()}
}

func tempStateDir() string {
	name := "boundrun"
	if uid := os.Getuid(); uid >= 0 {
		name = fmt.Sprintf("boundrun-%d", uid)
	}
	dir, _ := filepath.Abs(filepath.Join(os.TempDir(), name))
	return dir
}

// LastingDir gives the folder for files that the user's next command must find. Some sandboxes have a new temp folder
// for each command, so in place of that one it makes a hidden folder in workDir, which may be empty.
func LastingDir(stateDir, workDir string) string {
	dir := filepath.Join(workDir, "."+filepath.Base(stateDir))
	if stateDir != tempStateDir() || workDir == "" || claimDir(dir) != nil {
		return stateDir
	}
	_ = os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
	return dir
}

// StateDir returns the first of StateDirs that is this user's own and can be written, creating it if need be.
func StateDir() (string, error) {
	var failures []error
	for _, dir := range StateDirs() {
		err := claimDir(dir)
		if err == nil {
			return dir, nil
		}
		failures = append(failures, err)
	}
	return "", fmt.Errorf("no folder for logs can be written; point TMPDIR (on Windows, TMP) at one: %w", errors.Join(failures...))
}

func claimDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if info, err := os.Lstat(dir); err != nil || !OwnedByUser(info) { // anyone can plant a name in the temp folder
		return fmt.Errorf("%s belongs to another user", dir)
	}
	// A sandbox that refuses new files refuses this too, and it is cheaper than to make and delete one.
	marker, err := os.OpenFile(filepath.Join(dir, "writable"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return marker.Close()
}

// CheckWritable tries to create a file in dir or, if dir does not exist yet, where it would be made.
// Permissions alone do not tell: sandboxes refuse writes that they allow.
func CheckWritable(dir string) error {
	probe, err := os.CreateTemp(dir, ".boundrun-*")
	parent := filepath.Dir(dir)
	if errors.Is(err, fs.ErrNotExist) && !disk.Exists(dir) && parent != dir {
		return CheckWritable(parent)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

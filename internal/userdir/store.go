package userdir

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"boundrun/internal/disk"
)

// keptFor is how long a home outlasts its last run.
const keptFor = 30 * 24 * time.Hour

// Store holds a lasting home for each project.
type Store struct {
	dir string
}

// NewStore gives the store in boundrun's state folder.
func NewStore(stateDir string) Store {
	return Store{filepath.Join(stateDir, "saves")}
}

// Home gives the home of the project in a folder, by whatever path it is reached. Each worktree has its own.
func (s Store) Home(project string) string {
	project = disk.RealPath(project)
	label := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(filepath.Base(project), "_")
	sum := fnv.New32a()
	_, _ = sum.Write([]byte(project))
	return filepath.Join(s.dir, fmt.Sprintf("%.24s-%08x", label, sum.Sum32()))
}

// Keep moves files and folders out of a home that is thrown away, and gives their new folder. No run is led there.
// It removes the oldest of a project's such folders, since a tool may fetch the same data in each run.
func (s Store) Keep(project, home string, paths []string) string {
	const maxFolders = 10
	parent := s.Home(project) + "-kept"
	earlier, _ := os.ReadDir(parent)
	for _, entry := range earlier[:max(len(earlier)+1-maxFolders, 0)] {
		_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
	}
	dir := filepath.Join(parent, time.Now().UTC().Format("20060102-150405.000000"))
	for _, path := range paths {
		move(filepath.Join(home, path), filepath.Join(dir, path))
	}
	return dir
}

// Prune removes the homes that no run has used for 30 days, but for that of the given project. It follows no link.
func (s Store) Prune(spared string) {
	if info, err := os.Lstat(s.dir); err != nil || isLink(info.Mode()) {
		return
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		path := filepath.Join(s.dir, entry.Name())
		if err == nil && time.Since(info.ModTime()) > keptFor && !strings.HasPrefix(path, s.Home(spared)) {
			_ = os.RemoveAll(path) // another run may be pruning too
		}
	}
}

// IsMovedBelow reports whether an environment puts user:// somewhere in dir.
func IsMovedBelow(dir string, entries []string) bool {
	prefix := environment{}.roots()[0].variable + "=" + dir + string(filepath.Separator)
	return slices.ContainsFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, prefix) })
}

package userdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"boundrun/internal/disk"
)

// handOver moves to the root what other programs have made in a folder, or have put in a link's place, since a time.
func (m *mirror) handOver(folder string, since int64) {
	if disk.StampOf(filepath.Join(m.copy, folder)).Modified < since {
		return
	}
	for name, mode := range list(filepath.Join(m.copy, folder)) {
		path := filepath.Join(folder, name)
		original, mirrored := filepath.Join(m.dir, path), filepath.Join(m.copy, path)
		if _, isOurs := m.linkTarget(path, mode); isOurs || m.treat(path) != shared {
			continue
		}
		_, err := os.Lstat(original)
		replacesLink := mode.IsRegular() && disk.IsFile(original) && disk.StampOf(mirrored).Touched >= since
		if errors.Is(err, fs.ErrNotExist) || replacesLink {
			move(mirrored, original)
			m.link(path)
		}
	}
}

// Leftovers lists, by their paths in the home, what programs have written that is neither an engine's, nor the project's
// user://, nor a cache, and has not been handed over. It may be a tool's or another game's.
func (h Home) Leftovers() (paths []string) {
	for _, m := range h.mirrors {
		for _, folder := range m.opened {
			if folder == m.caches || m.isEngineFolder(folder) {
				continue
			}
			for name, mode := range list(filepath.Join(m.copy, folder)) {
				path := filepath.Join(m.copy, folder, name)
				_, holdsUserDir := disk.Inside(path, h.UserDir)
				hasContent := mode.IsRegular() || (mode.IsDir() && len(list(path)) > 0)
				if hasContent && !holdsUserDir && name != ownFolder && m.treat(filepath.Join(folder, name)) != opened {
					paths = append(paths, filepath.Join(m.inHome, folder, name))
				}
			}
		}
	}
	slices.Sort(paths)
	return paths
}

// move is best effort: where a sandbox refuses it, the program could not have written there either.
func move(from, to string) {
	_ = os.MkdirAll(filepath.Dir(to), 0o700)
	if errors.Is(os.Rename(from, to), syscall.EXDEV) && copyPrivately(from, to) == nil {
		_ = os.RemoveAll(from)
	}
}

func copyPrivately(from, to string) error {
	if disk.IsDir(from) {
		return errors.Join(os.Mkdir(to, 0o700), os.CopyFS(to, os.DirFS(from)))
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

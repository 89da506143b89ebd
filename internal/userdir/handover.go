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

// UnknownData lists what programs have written to the home's data folder that is neither the project's user://,
// nor an engine's, nor handed over. It may be a tool's or another game's.
func (h Home) UnknownData() (paths []string) {
	if !h.HoldsUserDir || h.mirrors == nil {
		return nil
	}
	m := h.mirrors[0]
	for name, mode := range list(filepath.Join(m.copy, m.data)) {
		path := filepath.Join(m.copy, m.data, name)
		_, holdsUserDir := disk.Inside(path, h.UserDir)
		hasContent := mode.IsRegular() || (mode.IsDir() && len(list(path)) > 0)
		if hasContent && !holdsUserDir && name != ownFolder && m.treat(filepath.Join(m.data, name)) == hidden {
			paths = append(paths, path)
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

package userdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"boundrun/internal/disk"
	"boundrun/internal/textfile"
	"boundrun/platform"
)

const (
	gamesFolder = "app_userdata" // in an engine's folder, with a user:// for each game
	ownFolder   = ".boundrun"    // in a Home, for the mirrors of all roots but the first
	// sweptMark is missing from a home that an earlier boundrun made, with links below any folder.
	sweptMark = ".boundrun/swept"
)

var engineFolders = []string{"godot", "redot", "summer", "summerengine", "summer engine"}

// mirror is a folder that stands in for a root. Paths are the way from the top of either.
type mirror struct {
	root
	copy      string
	tools     []string
	ownsCache bool // the engine's real cache cannot be written
	isUnswept bool // it may hold links at any depth

	opened     []string // the folders that update has gone through
	lacksLinks bool
}

// treatment is what a mirror makes of one entry of its root.
type treatment int

const (
	hidden treatment = iota // the mirror has its own, or none
	opened                  // a folder of the mirror's own, whose entries are treated one by one
	copied                  // the editor's settings
	lent                    // what exports need
	shared                  // another program's
)

// treat holds the rule: where a user:// can lie, only what is listed shows.
func (m *mirror) treat(path string) treatment {
	parent, name := filepath.Dir(path), filepath.Base(path)
	isAtOrAbove := func(place string) bool {
		return place == path || strings.HasPrefix(place, path+string(filepath.Separator))
	}
	switch {
	case isAtOrAbove(m.data) || isAtOrAbove(m.caches) || m.isEngineFolder(path):
		return opened
	case m.isEngineFolder(parent) && strings.HasPrefix(name, "editor_settings"):
		return copied
	case m.isEngineFolder(parent) && slices.Contains(exportFolders, name):
		return lent
	case m.isEngineFolder(parent) || path == ownFolder || (m.ownsCache && path == engineDir(m.caches)):
		return hidden
	case parent == m.data && (!slices.Contains(m.tools, name) || m.holdsEnginesLog(path)):
		return hidden
	case parent != "." && m.treat(parent) != opened:
		return hidden
	default:
		return shared
	}
}

// holdsEnginesLog tells a game's user:// from the tool whose name it has.
func (m *mirror) holdsEnginesLog(path string) bool {
	return disk.IsFile(filepath.Join(m.dir, path, "logs", "godot.log"))
}

func (m *mirror) isEngineFolder(path string) bool {
	parent := filepath.Dir(path)
	return (parent == m.data || parent == m.config) && slices.Contains(engineFolders, strings.ToLower(filepath.Base(path)))
}

// update brings a folder up to date. Only hiding must succeed: a program that misses a file says so itself.
func (m *mirror) update(folder string) error {
	if err := os.MkdirAll(filepath.Join(m.copy, folder), 0o700); err != nil {
		return err
	}
	m.opened = append(m.opened, folder)
	originals := list(filepath.Join(m.dir, folder))
	kept, err := m.removeStaleLinks(folder, originals)
	for name, original := range originals {
		path := filepath.Join(folder, name)
		own, isPresent := kept[name]
		switch treatment := m.treat(path); {
		case treatment == opened:
			err = errors.Join(err, m.update(path))
		case isLink(own):
		case treatment == copied:
			m.copyIfNewer(path)
		case treatment == lent:
			m.lend(path)
		case treatment == shared && own.IsDir() && folder == m.data: // it was not known for a tool's before
			_ = os.Rename(filepath.Join(m.copy, path), filepath.Join(m.copy, path+".earlier"))
			fallthrough
		case treatment == shared && !isPresent:
			m.lacksLinks = !m.link(path) || m.lacksLinks
		case treatment == hidden && !isPresent && folder == m.data && !original.IsRegular():
			_ = os.Mkdir(filepath.Join(m.copy, path), 0o700) // the engine makes no user:// that a game chooses while it runs
		}
	}
	return err
}

// removeStaleLinks removes each link of a mirror's making that the rule would not make now, and lists what stays.
func (m *mirror) removeStaleLinks(folder string, originals map[string]fs.FileMode) (kept map[string]fs.FileMode, err error) {
	kept = list(filepath.Join(m.copy, folder))
	for name, mode := range kept {
		path := filepath.Join(folder, name)
		target, isOurs := m.linkTarget(path, mode)
		_, exists := originals[name]
		works := exists && target == filepath.Join(m.dir, path) && (runtime.GOOS != "windows" || m.shows(path))
		switch treatment := m.treat(path); {
		case isLink(mode) && treatment == opened, isOurs && (!works || (treatment != shared && treatment != lent)):
			err = errors.Join(err, os.RemoveAll(filepath.Join(m.copy, path))) // which follows no link
			delete(kept, name)
		case m.isUnswept && mode.IsDir() && treatment != shared && path != ownFolder:
			_, below := m.removeStaleLinks(path, nil)
			err = errors.Join(err, below)
		}
	}
	return kept, err
}

// linkTarget tells a mirror's links, which lead to the same path in some root, from those that a program has made.
func (m *mirror) linkTarget(path string, mode fs.FileMode) (target string, isOurs bool) {
	if isLink(mode) {
		target, _ = os.Readlink(filepath.Join(m.copy, path))
	}
	return target, filepath.IsAbs(target) && strings.HasSuffix(target, string(filepath.Separator)+path)
}

func (m *mirror) shows(path string) bool {
	return disk.SameFile(filepath.Join(m.dir, path), filepath.Join(m.copy, path))
}

// link reports false where Windows refuses to follow a junction that was made without elevation, as over SSH.
func (m *mirror) link(path string) bool {
	mirrored := filepath.Join(m.copy, path)
	_ = syscall.Rmdir(mirrored) // an empty folder gives way
	if platform.LinkDir(filepath.Join(m.dir, path), mirrored) == nil && runtime.GOOS == "windows" && !m.shows(path) {
		_ = os.Remove(mirrored)
		return false
	}
	return true
}

// lend links a folder or, where that cannot be done, gives each of its files a second name.
func (m *mirror) lend(folder string) {
	if m.link(folder) && m.shows(folder) {
		return
	}
	inside, err := os.OpenRoot(m.copy) // so that no removal follows a link
	if err != nil {
		return
	}
	defer func() { _ = inside.Close() }()
	_ = fs.WalkDir(os.DirFS(m.dir), filepath.ToSlash(folder), func(path string, entry fs.DirEntry, err error) error {
		mirrored := filepath.Join(m.copy, path)
		if err == nil && entry.Type().IsRegular() && !m.shows(path) {
			_ = os.MkdirAll(filepath.Dir(mirrored), 0o700)
			_ = inside.Remove(path)
			_ = os.Link(filepath.Join(m.dir, path), mirrored)
		}
		return nil
	})
}

// copyIfNewer keeps what a script has changed in the copy, until the original changes again.
func (m *mirror) copyIfNewer(path string) {
	original, mirrored := filepath.Join(m.dir, path), filepath.Join(m.copy, path)
	if disk.StampOf(original).Touched < disk.StampOf(mirrored).Modified {
		return
	}
	if content, err := textfile.ReadBytes(original); err == nil {
		_ = textfile.Replace(mirrored, content)
	}
}

// list gives the types of a folder's entries by name. What cannot be read, an engine could not use.
func list(dir string) map[string]fs.FileMode {
	entries, _ := os.ReadDir(dir)
	types := make(map[string]fs.FileMode, len(entries))
	for _, entry := range entries {
		types[entry.Name()] = entry.Type()
	}
	return types
}

// isLink knows Windows's junctions too, which Go calls irregular.
func isLink(mode fs.FileMode) bool {
	return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0
}

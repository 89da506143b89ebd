package godot

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"boundrun/internal/disk"

	"golang.org/x/text/unicode/norm"
)

// Listing is what the engine sees in a project, and what it skips, by slash-separated paths from its folder, in order.
type Listing struct {
	Files      []string // only from List
	Folders    []Folder
	Ignored    []IgnoredDir
	Unreadable []string // folders that this user may not open
}

// Has reports whether the file is listed.
func (l Listing) Has(file string) bool {
	_, found := slices.BinarySearch(l.Files, file)
	return found
}

// IgnoredDir is a folder that the engine skips because of a file in it.
type IgnoredDir struct {
	Path, Marker string
}

// Folder holds its files in no particular order.
type Folder struct {
	Prefix string // of its files' paths: empty for the project's own folder, and otherwise ending in a slash
	Files  []disk.Entry
}

// List is Walk, with the paths of all files.
func (p Project) List() (Listing, error) {
	listing, err := p.Walk()
	for _, folder := range listing.Folders {
		for _, file := range folder.Files {
			listing.Files = append(listing.Files, folder.Prefix+file.Name)
		}
	}
	slices.Sort(listing.Files)
	return listing, err
}

// Walk reads the project as the engine does: through links, but not into hidden folders,
// those with a .gdignore, or other projects. Only an unreadable project is an error.
func (p Project) Walk() (Listing, error) {
	entries, err := disk.ReadFolder(p.Dir)
	if err != nil {
		return Listing{}, err
	}
	const readers = 8 // the walk comes before every run
	w := walker{root: p.Dir, dataDir: filepath.Base(p.DataDir(p.Major())), readers: make(chan struct{}, readers)}
	w.add("", entries, []visited{{stamp: disk.StampOf(p.Dir)}})
	w.running.Wait()
	slices.SortFunc(w.Folders, func(a, b Folder) int { return cmp.Compare(a.Prefix, b.Prefix) })
	slices.SortFunc(w.Ignored, func(a, b IgnoredDir) int { return cmp.Compare(a.Path, b.Path) })
	slices.Sort(w.Unreadable)
	return w.Listing, nil
}

type walker struct {
	root    string
	dataDir string        // which a setting may keep from being hidden
	readers chan struct{} // holds a token for each folder that is being read
	running sync.WaitGroup

	mu sync.Mutex
	Listing
}

// visited is a folder on the way from the project's own.
type visited struct {
	dir   string
	stamp disk.Stamp
}

// add keeps a folder's files, and visits the folders in it.
func (w *walker) add(prefix string, entries []disk.Entry, way []visited) {
	entries = slices.DeleteFunc(entries, func(e disk.Entry) bool { return strings.HasPrefix(e.Name, ".") })
	for i := range entries {
		entries[i].Name = nameInEngine(runtime.GOOS, entries[i].Name)
		if entry := entries[i]; entry.IsDir && prefix+entry.Name != w.dataDir {
			w.running.Go(func() { w.visit(visited{prefix + entry.Name, entry.Stamp}, way) })
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Folders = append(w.Folders, Folder{prefix, slices.DeleteFunc(entries, func(e disk.Entry) bool { return e.IsDir })})
}

// nameInEngine composes a name on macOS, as the engine does there: é may lie on disk as e and an accent. Either opens the file.
func nameInEngine(goos, name string) string {
	if goos == "darwin" {
		return norm.NFC.String(name)
	}
	return name
}

func (w *walker) visit(next visited, way []visited) {
	path := filepath.Join(w.root, next.dir)
	isSame := func(v visited) bool {
		return v.stamp.Modified == next.stamp.Modified && disk.SameFile(filepath.Join(w.root, v.dir), path)
	}
	if slices.ContainsFunc(way, isSame) { // a link that leads back up
		return
	}
	w.readers <- struct{}{}
	entries, err := disk.ReadFolder(path)
	<-w.readers
	marker := slices.IndexFunc(entries, func(e disk.Entry) bool { return e.Name == ".gdignore" || e.Name == ProjectFile })
	if err == nil && marker < 0 {
		w.add(next.dir+"/", entries, append(slices.Clip(way), next))
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if marker >= 0 {
		w.Ignored = append(w.Ignored, IgnoredDir{Path: next.dir, Marker: entries[marker].Name})
	} else if !os.IsNotExist(err) {
		w.Unreadable = append(w.Unreadable, next.dir)
	}
}

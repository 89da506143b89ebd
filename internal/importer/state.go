// Package importer tells whether a project has to be imported, and readies the engine's cache for that. It starts no engine.
//
// There is one rule. After an import, the fingerprint of what went into it and came out of it is recorded,
// and an import is due when the fingerprint differs. The record lies in the engine's cache, and is deleted with it.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// State is a project as an import would find it.
type State struct {
	// Changes is how the fingerprint differs from the record. With none, no import is due.
	Changes []Change
	// Last is what the record says of the last import. It is zero if there is no record.
	Last Record

	unreadable []string // folders
	project    godot.Project
	version    godot.Version
	cache      string // the engine's folder, as a prefix of paths
	now        fingerprint
	restamped  []*file // those that are new, or whose stamps are not as recorded
}

// Change is one thing that is not as the last import left it.
type Change struct {
	path  string
	event string
	kind  kind
}

const altered = "has changed"

func (c Change) String() string {
	if c.kind == circumstance {
		return c.path + " " + c.event
	}
	return "res://" + c.path + " " + c.event
}

// Describe says why an import is due: it gives the first change, and counts the others.
func Describe(changes []Change) string {
	switch len(changes) {
	case 0:
		return "no import has passed yet"
	case 1:
		return changes[0].String()
	default:
		return fmt.Sprintf("%s (and %s)", changes[0], phrase.Count(len(changes)-1, "other change"))
	}
}

// The record takes in new stamps, as after a checkout, once that spares the next run enough. Effort is counted in bytes.
const (
	effortOfOpening   = 8 << 10
	effortWorthSaving = 512 << 10
)

// Read compares a project with the record of its last import. It reads only the files whose stamps have changed.
func Read(ctx context.Context, project godot.Project, version godot.Version) (*State, error) {
	return read(ctx, project, version, false)
}

// Glance is the quick look before every run. Its state tells whether an import is due, and cannot begin one.
func Glance(ctx context.Context, project godot.Project, version godot.Version) (*State, error) {
	return read(ctx, project, version, true)
}

func read(ctx context.Context, project godot.Project, version godot.Version, atAGlance bool) (*State, error) {
	project, err := project.Refreshed()
	if err != nil {
		return nil, err
	}
	version.Major = cmp.Or(version.Major, project.Major(), 4)
	s := &State{now: fingerprint{}, project: project, version: version, cache: filepath.Base(project.DataDir(version.Major)) + "/"}
	if err := s.listFiles(atAGlance); err != nil {
		return nil, err
	}
	var effort int64
	for _, f := range s.restamped {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		s.readMeaning(f)
		effort += f.size + effortOfOpening
	}
	s.compare()
	if s.Last.Exists && len(s.Changes) == 0 && effort > effortWorthSaving {
		if atAGlance {
			return Read(ctx, project, version)
		}
		_ = s.save(s.Last) // a read-only project is read each time
	}
	return s, nil
}

// compare takes a file that means nothing to an import, such as a script without a class, for one that is not there.
func (s *State) compare() {
	for _, now := range s.restamped {
		switch old := now.recorded; {
		case old == nil && now.meaning != "":
			s.Changes = append(s.Changes, Change{now.path, "is new", now.kind})
		case old != nil && old.meaning != now.meaning:
			s.Changes = append(s.Changes, Change{now.path, altered, min(now.kind, old.kind)})
		}
	}
	maps.DeleteFunc(s.now, func(path string, f *file) bool {
		if !f.isSeen && f.meaning != "" {
			s.Changes = append(s.Changes, Change{path, "is gone", f.kind})
		}
		return !f.isSeen
	})
	if s.Last.Exists && s.Last.Engine != s.version.Text {
		s.Changes = append(s.Changes, Change{"the engine", altered, circumstance})
	}
	if s.Last.Addons != 0 && s.Last.Addons != s.sumOfAddons(s.Last.Needed) {
		s.Changes = append(s.Changes, Change{"a script of a plugin or importer", altered, circumstance})
	}
	slices.SortFunc(s.Changes, func(a, b Change) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.path, b.path)) })
}

// Unseen gives the changes that came after any editor last looked at the project.
func (s *State) Unseen() []Change {
	looked := s.LastScan()
	if s.version.Major == 3 { // which keeps its notes outside the project
		looked = disk.StampOf(s.onDisk(s.cache)).Modified
	}
	return slices.DeleteFunc(slices.Clone(s.Changes), func(change Change) bool {
		file := s.onDisk(change.path)
		touched := cmp.Or(disk.StampOf(file), disk.StampOf(filepath.Dir(file))).Touched // a file that goes touches its folder
		return touched != 0 && touched <= looked
	})
}

// paths gives those of a kind that fit, in order.
func (s *State) paths(k kind, fits func(path string) bool) []string {
	var paths []string
	for path, file := range s.now {
		if file.kind == k && fits(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func anyPath(string) bool {
	return true
}

func (s *State) hasChanged(kinds ...kind) bool {
	return slices.ContainsFunc(s.Changes, func(change Change) bool { return slices.Contains(kinds, change.kind) })
}

func (s *State) onDisk(path string) string {
	return filepath.Join(s.project.Dir, path)
}

// Package stage builds a throw-away folder that stands in for a project: links to all that it holds, and other settings.
//
// An engine that starts there keeps it as its working directory. So the folders above it stand in for those above
// the project, and what is written beside the links is brought home afterwards. os.RemoveAll follows none of the links.
package stage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/platform"
)

const mostNeighbours = 1000 // a folder above the project that holds more gets no links

// Stage is a stand-in for a project's folder.
type Stage struct {
	// Dir is where the engine starts.
	Dir string
	// Moves are the renames after which Dir leads to the project itself, with its own settings.
	Moves [][2]string

	top, realTop string // the top of the project's disk
	aside        string // where the links lie after the moves
	builtAt      time.Time
}

// New builds a stage in the new folder root.
func New(root, project string, settings []byte) (*Stage, error) {
	project = disk.RealPath(project)
	s := &Stage{top: filepath.Join(root, "above"), realTop: filepath.VolumeName(project) + string(filepath.Separator)}
	way, _ := disk.Inside(s.realTop, project)
	s.Dir = filepath.Join(s.top, way)
	s.aside = s.Dir + ".boundrun"
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	for above := way; above != "."; {
		above = filepath.Dir(above)
		if entries, _ := os.ReadDir(filepath.Join(s.realTop, above)); len(entries) <= mostNeighbours {
			for _, entry := range entries {
				Link(filepath.Join(s.realTop, above, entry.Name()), filepath.Join(s.top, above, entry.Name()))
			}
		}
	}

	ours, theirs, toProject := filepath.Join(s.Dir, godot.ProjectFile), filepath.Join(root, "settings"), filepath.Join(root, "project")
	s.Moves = [][2]string{{theirs, ours}}
	switch {
	case !Link(project, toProject): // the game plays on copies
	case runtime.GOOS == "windows": // a working directory cannot be moved there, but a junction to it can
		if err := errors.Join(os.Rename(s.Dir, s.aside), platform.LinkDir(s.aside, s.Dir)); err != nil {
			return nil, err
		}
		s.Moves = append(s.Moves, [2]string{s.Dir, filepath.Join(root, "used")}, [2]string{toProject, s.Dir})
	default:
		s.Moves = append(s.Moves, [2]string{s.Dir, s.aside}, [2]string{toProject, s.Dir})
	}
	entries, err := os.ReadDir(project)
	for _, entry := range entries {
		if entry.Name() != godot.ProjectFile {
			linkOrCopy(filepath.Join(project, entry.Name()), filepath.Join(s.Dir, entry.Name()))
		}
	}
	linkOrCopy(filepath.Join(project, godot.ProjectFile), theirs)
	_ = os.Remove(ours) // it is a link, if the project is the top of its disk
	err = errors.Join(err, os.WriteFile(ours, settings, 0o600))
	s.builtAt = time.Now()
	return s, err
}

// Link reports whether it has made a link at path. Windows makes some that it then refuses to follow, and Wine only pretends to.
func Link(target, path string) bool {
	if runtime.GOOS != "windows" { // it never looks at the target, which may be a dead mount
		return os.Symlink(target, path) == nil
	}
	makeLink := os.Symlink
	if disk.IsDir(target) {
		makeLink = platform.LinkDir
	}
	if makeLink(target, path) != nil {
		return false
	}
	if disk.Exists(target) && !disk.Exists(path) {
		_ = os.Remove(path)
	}
	_, err := os.Lstat(path)
	return err == nil
}

// linkOrCopy leaves out what cannot be read, which the engine could not read either.
func linkOrCopy(target, path string) {
	_ = os.Remove(path) // a copy must never be written through a link that lies there
	_, holdsStage := disk.Inside(target, path)
	switch {
	case Link(target, path) || holdsStage || filepath.Base(target) == ".git":
	case disk.IsDir(target):
		_ = os.CopyFS(path, os.DirFS(target))
	case os.Link(target, path) != nil:
		_ = disk.CopyFile(target, path)
	}
}

// BringHome moves the files that were written into the stage itself to the real folders.
// What was renamed there comes home as a copy, which is made first, since a new file may take its old name.
func (s *Stage) BringHome() error {
	if err := s.visit(copyIfRenamed); err != nil {
		return err
	}
	return s.visit(s.moveIfNew)
}

// visit takes a step for each entry of the stage, with the real path that it stands for.
func (s *Stage) visit(step func(path, home string) error) (failures error) {
	_ = filepath.WalkDir(filepath.Dir(s.top), func(path string, _ fs.DirEntry, _ error) error {
		if way, isInside := disk.Inside(s.top, strings.Replace(path, s.aside, s.Dir, 1)); isInside {
			failures = errors.Join(failures, step(path, filepath.Join(s.realTop, way)))
		}
		return nil
	})
	return failures
}

func copyIfRenamed(path, home string) error {
	target, _ := os.Readlink(path)
	if !filepath.IsAbs(target) || target == home || !disk.Exists(target) || disk.SameFile(target, home) {
		return nil
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	if disk.IsDir(target) {
		return os.CopyFS(path, os.DirFS(target))
	}
	return disk.CopyFile(target, path)
}

func (s *Stage) moveIfNew(path, home string) error {
	info, err := os.Lstat(path)
	isNew := err == nil && info.Mode().IsRegular() && info.ModTime().After(s.builtAt) && !disk.SameFile(path, home)
	if isNew && (os.MkdirAll(filepath.Dir(home), 0o777) != nil || os.Rename(path, home) != nil) {
		return disk.CopyFile(path, home)
	}
	return nil
}

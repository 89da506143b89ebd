package judge

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/lock"
	"boundrun/platform"
	"boundrun/supervise"
)

// wroteWithin reports whether the run has a file open for writing, or has lately changed one. Logs do not count.
func (j *Judge) wroteWithin(prospect prospect, activity supervise.Activity) bool {
	p := &j.progress
	within := prospect.patience
	if prospect == entryAborted { // a coroutine may still be writing, with pauses
		within = max(within, min(fullPatience, activity.Elapsed))
	}
	if p.writtenFile != "" && activity.Elapsed-p.writeAt < within {
		return true
	}
	file, age := j.subject.findOpenFile(activity.Members), time.Duration(0)
	if file == "" {
		file, age = j.subject.findChange(within, prospect.patience)
	}
	p.writtenFile = file
	p.writeAt = activity.Elapsed - age
	return file != ""
}

// HasFileOpen reports whether one of the processes has a file open for writing. Logs do not count.
func (j *Judge) HasFileOpen(members []platform.Process) bool {
	return j.subject.findOpenFile(members) != ""
}

func (s Subject) findOpenFile(members []platform.Process) string {
	open, err := platform.FilesOpenForWriting(members)
	if err != nil {
		return "a file that this system does not name"
	}
	if i := slices.IndexFunc(open, s.isWork); i >= 0 {
		return open[i]
	}
	return ""
}

// isWork spares logs, locks and boundrun's own files: its output, and whatever its caller has handed down.
func (s Subject) isWork(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if filepath.Ext(name) == ".log" || name == "log.txt" || strings.HasPrefix(name, lock.FileName) {
		return false
	}
	own, _ := platform.FilesOpenForWriting([]platform.Process{{PID: os.Getpid()}})
	return !slices.ContainsFunc(append(own, s.Args.LogFile), func(other string) bool { return disk.SameFile(path, other) })
}

// findChange gives a file or folder that has lately changed, and how long ago. It is empty if there is none.
// A script that opens and closes a file for each row is hardly ever seen with it open.
func (s Subject) findChange(filesWithin, foldersWithin time.Duration) (file string, age time.Duration) {
	for root, isSearchedWhole := range s.placesToWatch() {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || file != "" || (entry.IsDir() && slices.Contains([]string{".git", "node_modules", "shader_cache"}, entry.Name())) {
				return fs.SkipDir
			}
			within := filesWithin
			if entry.IsDir() {
				within = foldersWithin
			}
			isStored := entry.IsDir() || entry.Type().IsRegular() // as opposed to a terminal or a pipe
			if info, err := entry.Info(); err == nil && isStored && time.Since(info.ModTime()).Abs() < within && s.isWork(path) {
				file, age = path, max(time.Since(info.ModTime()), 0)
			}
			if entry.IsDir() && path != root && !isSearchedWhole {
				return fs.SkipDir
			}
			return nil
		})
	}
	return file, age
}

// placesToWatch gives the project, user://, and whatever a word of the command may name. The last may be as large as a disk,
// so those are not searched whole.
func (s Subject) placesToWatch() map[string]bool {
	places := map[string]bool{}
	for _, word := range s.Words {
		places[disk.RealPath(godot.FilePath(word[strings.IndexByte(word, '=')+1:], s.Project.Dir))] = false
	}
	for _, dir := range []string{s.Project.Dir, s.UserDir} {
		if dir != "" {
			places[disk.RealPath(dir)] = true
		}
	}
	return places
}

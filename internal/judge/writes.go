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
func (j *Judge) wroteWithin(patience time.Duration, activity supervise.Activity) bool {
	p := &j.progress
	if p.writtenFile != "" && activity.Elapsed-p.writeAt < patience {
		return true
	}
	file, age := j.subject.findWrite(activity.Members, patience)
	p.writtenFile = file
	p.writeAt = activity.Elapsed - age
	return file != ""
}

// findWrite gives a file that is being written, and how long ago that was last seen. It is empty if there is none.
func (s Subject) findWrite(members []platform.Process, within time.Duration) (file string, age time.Duration) {
	// boundrun's own are its output, if that goes to a file, and whatever its caller has handed down.
	own, _ := platform.FilesOpenForWriting([]platform.Process{{PID: os.Getpid()}})
	own = append(own, s.Args.LogFile)
	counts := func(path string) bool {
		isLock := strings.HasPrefix(filepath.Base(path), lock.FileName)
		return !isLock && !isLog(path) && !slices.ContainsFunc(own, func(other string) bool { return disk.SameFile(path, other) })
	}
	open, err := platform.FilesOpenForWriting(members)
	if err != nil {
		return "files that this system does not name", 0
	}
	if i := slices.IndexFunc(open, counts); i >= 0 {
		return open[i], 0
	}

	// A script that opens and closes a file for each row is hardly ever seen with it open.
	for root, isSearchedWhole := range s.placesToWatch() {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || file != "" || (entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules")) {
				return fs.SkipDir
			}
			isStored := entry.IsDir() || entry.Type().IsRegular() // as opposed to a terminal or a pipe
			if info, err := entry.Info(); err == nil && isStored && time.Since(info.ModTime()).Abs() < within && counts(path) {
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

func isLog(path string) bool {
	path = strings.ToLower(path)
	return filepath.Ext(path) == ".log" || filepath.Base(path) == "log.txt" || filepath.Base(filepath.Dir(path)) == "logs"
}

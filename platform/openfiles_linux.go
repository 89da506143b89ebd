package platform

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// FilesOpenForWriting gives the paths of the regular files that the processes have open for writing.
func FilesOpenForWriting(processes []Process) (paths []string, err error) {
	for _, p := range processes {
		dir := procDir(p.PID) + "/fd/"
		descriptors, err := os.ReadDir(dir)
		if errors.Is(err, fs.ErrPermission) { // otherwise it has just ended
			return nil, err
		}
		for _, descriptor := range descriptors {
			link, linkErr := descriptor.Info() // its permissions are the mode in which the file was opened
			file, fileErr := os.Stat(dir + descriptor.Name())
			if linkErr != nil || fileErr != nil || link.Mode()&0o200 == 0 || !file.Mode().IsRegular() {
				continue
			}
			// Shared memory shows as a file that was deleted, and an event as one without a path.
			if path, _ := os.Readlink(dir + descriptor.Name()); strings.HasPrefix(path, "/") && !strings.HasSuffix(path, " (deleted)") {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

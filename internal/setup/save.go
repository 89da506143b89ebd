package setup

import (
	"errors"
	"os"
	"path/filepath"

	"boundrun/internal/disk"
	"boundrun/internal/textfile"
	"boundrun/platform"
)

// save gives a file its new text, or leaves it as it was.
func (w workspace) save(file userFile, text string) error {
	switch data := []byte(file.mark + text); {
	case file.info == nil:
		return w.create(file.path, data)
	case file.info.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only")
	default:
		return file.grow(data)
	}
}

func (w workspace) create(path string, data []byte) error {
	if folder := filepath.Dir(path); os.Mkdir(folder, 0o777) == nil { // if it is still missing, the write says so
		if made, err := os.Open(folder); err == nil {
			_ = errors.Join(w.handToOwner(made), made.Close())
		}
	}
	return textfile.WriteWhole(path, data, w.handToOwner)
}

// handToOwner gives what root has made in a user's checkout, as from a container, to that user.
func (w workspace) handToOwner(made *os.File) error {
	_, isInside := disk.Inside(w.dir, disk.RealPath(made.Name()))
	checkout, err := os.Stat(w.dir)
	if err == nil && os.Geteuid() == 0 && isInside {
		_ = platform.CopyOwner(checkout, made) // a share or a rootless container may refuse, and then sets the owner itself
	}
	return err
}

// grow writes longer data into the file itself, which so keeps its mode, its owner and its links.
// The new end goes first, so that a full disk shows before any of the user's bytes has moved.
func (f userFile) grow(data []byte) error {
	file, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	oldSize := int64(len(f.mark + f.text))
	if _, err := file.WriteAt(data[oldSize:], oldSize); err != nil {
		return errors.Join(err, file.Truncate(oldSize))
	}
	if _, err := file.WriteAt(data[:oldSize], 0); err != nil {
		return err
	}
	return file.Close()
}

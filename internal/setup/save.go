package setup

import (
	"errors"
	"os"
	"path/filepath"

	"boundrun/internal/disk"
	"boundrun/platform"
)

// save writes a longer text into the file itself, which so keeps its mode, its owner and its links.
// The new end goes first, so that a full disk shows before any of the user's bytes has moved.
func (w workspace) save(file userFile, text string) error {
	if file.info != nil && file.info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	if folder := filepath.Dir(file.path); os.Mkdir(folder, 0o777) == nil { // if it is still missing, the write says so
		if made, err := os.Open(folder); err == nil {
			w.handToOwner(made)
			_ = made.Close()
		}
	}
	out, err := os.OpenFile(file.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if file.info == nil {
		w.handToOwner(out)
	}
	data, oldSize := []byte(file.mark+text), int64(len(file.mark+file.text))
	if _, err = out.WriteAt(data[oldSize:], oldSize); err == nil {
		_, err = out.WriteAt(data[:oldSize], 0)
	} else {
		_ = out.Truncate(oldSize)
	}
	if err = errors.Join(err, out.Close()); err != nil && file.info == nil {
		_ = os.Remove(file.path)
	}
	return err
}

// handToOwner gives what root has made in a user's checkout, as from a container, to that user.
func (w workspace) handToOwner(made *os.File) {
	_, isInside := disk.Inside(w.dir, disk.RealPath(made.Name()))
	if checkout, err := os.Stat(w.dir); err == nil && os.Geteuid() == 0 && isInside {
		_ = platform.CopyOwner(checkout, made) // a share or a rootless container may refuse, and then sets the owner itself
	}
}

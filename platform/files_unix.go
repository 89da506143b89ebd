//go:build unix

package platform

import (
	"io/fs"
	"os"
	"syscall"
)

// LinkDir makes link a symbolic link to the folder target.
func LinkDir(target, link string) error {
	return os.Symlink(target, link)
}

// Rename is os.Rename.
func Rename(oldPath, newPath string) error {
	return os.Rename(oldPath, newPath)
}

// CopyOwner gives a new file the owner and group of the file that it will replace.
func CopyOwner(from fs.FileInfo, to *os.File) error {
	owner, ok := from.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	var now syscall.Stat_t
	if err := syscall.Fstat(int(to.Fd()), &now); err != nil {
		return err
	}
	if now.Uid == owner.Uid && now.Gid == owner.Gid {
		return nil // some file systems refuse even a change to the same owner
	}
	return to.Chown(int(owner.Uid), int(owner.Gid))
}

// OwnedByUser reports whether the file belongs to the user that this process runs as.
func OwnedByUser(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

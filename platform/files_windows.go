package platform

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// LinkDir makes link a junction to the folder target. Unlike a symbolic link, that needs no Developer Mode.
func LinkDir(target, link string) error {
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	target, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	if err := os.Mkdir(link, 0o700); err != nil {
		return err
	}
	if err := setJunction(link, target); err != nil {
		_ = os.Remove(link)
		return &os.LinkError{Op: "junction", Old: target, New: link, Err: err}
	}
	return nil
}

func setJunction(emptyDir, target string) error {
	dir, err := os.OpenFile(emptyDir, os.O_WRONLY|windows.O_FILE_FLAG_BACKUP_SEMANTICS|windows.O_FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return err
	}
	defer dir.Close()
	data, err := junctionData(target)
	if err != nil {
		return err
	}
	var returned uint32
	return windows.DeviceIoControl(windows.Handle(dir.Fd()), windows.FSCTL_SET_REPARSE_POINT, &data[0], uint32(len(data)), nil, 0, &returned, nil)
}

// junctionData encodes a REPARSE_DATA_BUFFER: a header, then the kernel's and the user's name for the target.
func junctionData(target string) ([]byte, error) {
	kernelName := utf16.Encode([]rune(`\??\` + target + "\x00"))
	shownName := utf16.Encode([]rune(target + "\x00"))
	const unit, offsetsAndLengths = 2, 8 // in bytes
	kernelBytes := uint16(unit * len(kernelName))
	shownBytes := uint16(unit * len(shownName))
	header := []uint16{
		offsetsAndLengths + kernelBytes + shownBytes, 0,
		0, kernelBytes - unit,
		kernelBytes, shownBytes - unit,
	}
	tag := binary.LittleEndian.AppendUint32(nil, windows.IO_REPARSE_TAG_MOUNT_POINT)
	return binary.Append(tag, binary.LittleEndian, slices.Concat(header, kernelName, shownName))
}

// Rename is os.Rename, tried again for up to two seconds while a virus scanner or an indexer holds either file.
func Rename(oldPath, newPath string) error {
	deadline := time.Now().Add(2 * time.Second)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := os.Rename(oldPath, newPath)
		held := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !held || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// CopyOwner does nothing: a new file inherits its folder's access list, whoever makes it.
func CopyOwner(fs.FileInfo, *os.File) error {
	return nil
}

// OwnedByUser is true: the folders that boundrun uses lie in the user's own profile.
func OwnedByUser(fs.FileInfo) bool {
	return true
}

// LockedByAncestor is false: Windows gives a child no share in its parent's lock.
func LockedByAncestor(string) bool {
	return false
}

package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// projectLock is what keeps other runs out of a project.
type projectLock struct {
	path   string
	shared bool
	folder *flock.Flock // no clean-up deletes it; nil on Windows, where an open file cannot be deleted
	file   *flock.Flock // nil in a project that cannot be written and has no lock file
}

func lockProject(dir string, shared bool, wait func(ready <-chan struct{}) error) (*projectLock, error) {
	p := &projectLock{path: filepath.Join(dir, FileName), shared: shared}
	var folderErr, fileErr error
	if runtime.GOOS != "windows" {
		if p.folder, folderErr = p.take(dir, wait); gaveUp(folderErr) {
			return nil, folderErr
		}
	}
	for {
		createErr := p.create()
		p.file, fileErr = p.take(p.path, wait)
		if fileErr == nil && !p.current() { // deleted during the wait
			_ = p.file.Unlock()
			continue
		}
		// Either lock will do: network shares refuse to lock folders, and read-only projects have no file.
		if gaveUp(fileErr) || (p.file == nil && p.folder == nil) {
			p.unlock()
			return nil, fmt.Errorf("cannot lock %s: %w", p.path, errors.Join(fileErr, createErr))
		}
		return p, nil
	}
}

func gaveUp(err error) bool {
	_, busy := errors.AsType[*BusyError](err)
	return busy || errors.Is(err, errInherited)
}

// create makes the file writable for all, since the perl wrapper of another user opens it for writing.
func (p *projectLock) create() error {
	file, err := os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o666), file.Close())
}

// take locks path, waiting for as long as wait allows.
func (p *projectLock) take(path string, wait func(ready <-chan struct{}) error) (*flock.Flock, error) {
	l, err := p.try(path)
	if l != nil || err != nil {
		return l, err
	}
	l = flock.New(path, flock.SetFlag(os.O_RDONLY))
	block := l.Lock
	if p.shared {
		block = l.RLock
	}
	// A blocked lock cannot be called off, so a wait that was given up lets go as soon as it has won.
	ready, abandoned := make(chan struct{}), make(chan struct{})
	var lockErr error
	go func() {
		for lockErr = block(); heldByOpening(lockErr); lockErr = block() {
			select {
			case <-abandoned:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
		select {
		case ready <- struct{}{}:
		case <-abandoned:
			_ = l.Unlock()
		}
	}()
	if err := wait(ready); err != nil {
		close(abandoned)
		return nil, err
	}
	if lockErr != nil {
		return nil, lockErr
	}
	return l, nil
}

// try gives no lock and no error when somebody else holds path.
func (p *projectLock) try(path string) (*flock.Flock, error) {
	l := flock.New(path, flock.SetFlag(os.O_RDONLY))
	try := l.TryLock
	if p.shared {
		try = l.TryRLock
	}
	locked, err := try()
	switch {
	case locked:
		return l, nil
	case heldByOpening(err):
		return nil, nil
	default:
		return nil, err
	}
}

// heldByOpening recognises PowerShell's way to lock, which is to open the file with FileShare.None.
func heldByOpening(err error) bool {
	const sharingViolation = syscall.Errno(32)
	return runtime.GOOS == "windows" && errors.Is(err, sharingViolation)
}

// current reports whether the locked file is still the one that others find.
func (p *projectLock) current() bool {
	if runtime.GOOS == "windows" {
		return true
	}
	held, heldErr := p.file.Stat()
	found, foundErr := os.Stat(p.path)
	return heldErr == nil && foundErr == nil && os.SameFile(held, found)
}

func (p *projectLock) mend() {
	if p.file == nil || p.current() || p.create() != nil {
		return
	}
	if fresh, _ := p.try(p.path); fresh != nil {
		_ = p.file.Unlock()
		p.file = fresh
	}
}

func (p *projectLock) unlock() {
	for _, l := range []*flock.Flock{p.file, p.folder} {
		if l != nil {
			_ = l.Unlock() // the exit of this process unlocks in any case
		}
	}
}

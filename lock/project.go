package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"boundrun/platform"

	"github.com/gofrs/flock"
)

// projectLock is what keeps other runs out of a project.
type projectLock struct {
	path   string
	shared bool
	folder *flock.Flock // no clean-up deletes it; nil on Windows, where an open file cannot be deleted
	file   *flock.Flock // nil in a project that cannot be written and has no lock file
}

func takeProjectLock(dir string, shared bool, wait func(ready <-chan struct{}) error) (*projectLock, error) {
	p := &projectLock{path: filepath.Join(dir, FileName), shared: shared}
	var err error
	if platform.FoldersCanBeLocked {
		p.folder, err = p.take(dir, wait)
		if gaveUp(err) {
			return nil, err
		}
	}
	err = p.lockFile(wait)
	// Either lock will do: network shares refuse to lock folders, and read-only projects have no file.
	if gaveUp(err) || (p.file == nil && p.folder == nil) {
		p.unlock()
		return nil, fmt.Errorf("cannot lock %s: %w", p.path, err)
	}
	return p, nil
}

func (p *projectLock) lockFile(wait func(ready <-chan struct{}) error) error {
	for {
		createErr := p.create()
		var err error
		p.file, err = p.take(p.path, wait)
		if err != nil {
			return errors.Join(err, createErr)
		}
		if !p.fileDeleted() {
			return nil
		}
		_ = p.file.Unlock()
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
	}
	if err != nil {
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
	ready := make(chan struct{})
	var lockErr error
	go func() {
		defer close(ready)
		for lockErr = block(); platform.IsSharingViolation(lockErr); lockErr = block() {
			time.Sleep(retryEvery)
		}
	}()
	if err := wait(ready); err != nil {
		go func() { // a blocked lock cannot be called off, so it lets go as soon as it has won
			<-ready
			_ = l.Unlock()
		}()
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
	case platform.IsSharingViolation(err):
		return nil, nil
	default:
		return nil, err
	}
}

// fileDeleted reports whether the locked file is no longer the one that others find.
func (p *projectLock) fileDeleted() bool {
	if !platform.OpenFilesCanBeDeleted {
		return false
	}
	held, heldErr := p.file.Stat()
	found, foundErr := os.Stat(p.path)
	return heldErr != nil || foundErr != nil || !os.SameFile(held, found)
}

func (p *projectLock) relockIfDeleted() {
	if p.file == nil || !p.fileDeleted() || p.create() != nil {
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

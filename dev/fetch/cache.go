// Package fetch gets Godot engines for the demo, the tests and the benchmark, and keeps them in a cache folder.
// It needs no rights, and changes nothing outside that folder.
package fetch

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Cache is a folder of engines, which any number of processes may fill and use at once.
type Cache struct {
	Dir      string    // an absolute path
	Progress io.Writer // is told of each step that takes a while
}

const unfinishedPrefix = "unfinished-"

// entry gives the path of the named entry. If that is missing, fill makes it as the folder content, and may use the
// folder scratch. The entry appears in one step, so one that exists is whole.
func (c Cache) entry(ctx context.Context, name string, fill func(content, scratch string) error) (string, error) {
	path := filepath.Join(c.Dir, name)
	if exists(path) {
		return path, nil
	}
	lock, err := c.lock(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if exists(path) {
		return path, nil
	}

	// Each attempt has a folder of its own, since the children of one that was killed may still write to theirs.
	c.removeUnfinished()
	defer c.removeUnfinished()
	scratch, err := os.MkdirTemp(c.Dir, unfinishedPrefix)
	if err != nil {
		return "", err
	}
	content := filepath.Join(scratch, "content")
	if err := os.Mkdir(content, 0o777); err != nil {
		return "", err
	}
	if err := fill(content, scratch); err != nil {
		return "", err
	}
	return path, os.Rename(content, path)
}

func (c Cache) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.Dir, "lock"))
	if locked, err := lock.TryLock(); locked || err != nil {
		return lock, err
	}
	fmt.Fprintf(c.Progress, "Waiting for another process that is filling %s\n", c.Dir)
	_, err := lock.TryLockContext(ctx, 100*time.Millisecond)
	return lock, err
}

func (c Cache) removeUnfinished() {
	entries, _ := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), unfinishedPrefix) {
			_ = os.RemoveAll(filepath.Join(c.Dir, entry.Name())) // the next attempt tries again
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

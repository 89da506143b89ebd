package logfile

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// The bounds of a Store. Pruning goes a quarter below them, so that few runs pay for it.
const (
	maxFiles = 200
	maxBytes = 256 << 20
	// SmallLog is the size up to which the count alone keeps the store below maxBytes.
	SmallLog = maxBytes / maxFiles
)

// Store is a private folder of logs. Whatever begins with a log's stem belongs to its run, and is pruned likewise.
type Store struct {
	Dir string
}

// NewStem gives a new path, without an extension, that is named after the label and the time in UTC.
func (s Store) NewStem(label string) string {
	label = strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, label)
	when := time.Now().UTC().Format("0102-150405")
	return filepath.Join(s.Dir, fmt.Sprintf("%.24s-%s-%08x", label, when, rand.Uint32()))
}

// Create opens a private file in a Store, and makes it and the folder if need be.
func Create(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
}

// Crowded reports whether the store holds too many files.
func (s Store) Crowded() bool {
	entries, _ := os.ReadDir(s.Dir)
	return len(entries) > maxFiles
}

// Trim deletes the oldest files until the store is well within its bounds. It spares those that begin with a stem in use.
func (s Store) Trim(inUse []string) {
	var files []fs.FileInfo
	entries, _ := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(b.Name(), a.Name()))
	})
	var bytes int64
	for i, file := range files {
		path := filepath.Join(s.Dir, file.Name())
		if slices.ContainsFunc(inUse, func(stem string) bool { return strings.HasPrefix(path, stem+".") }) {
			continue
		}
		bytes += file.Size()
		if i >= maxFiles*3/4 || bytes > maxBytes*3/4 {
			_ = os.RemoveAll(path) // another run may be pruning too
		}
	}
}

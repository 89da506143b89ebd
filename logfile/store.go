package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	// While every log is smaller than this, the count alone keeps the store below maxBytes.
	smallLog = maxBytes / maxFiles
)

// Store is a private folder of logs. Whatever begins with a log's stem belongs to its run, and is pruned likewise.
type Store struct {
	Dir string
}

// Create makes an empty file that is named after the time and the label, and gives its path without the extension.
func (s Store) Create(label, extension string) (file *os.File, stem string, err error) {
	label = strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, label)
	madeDir := false
	for attempt := os.Getpid(); ; attempt++ {
		stem = filepath.Join(s.Dir, fmt.Sprintf("%.24s-%s-%d", label, time.Now().Format("0102-150405"), attempt))
		file, err = os.OpenFile(stem+extension, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		switch {
		case errors.Is(err, fs.ErrExist):
		case errors.Is(err, fs.ErrNotExist) && !madeDir:
			madeDir = true
			_ = os.MkdirAll(s.Dir, 0o700) // the next attempt reports what is wrong
		default:
			return file, stem, err
		}
	}
}

// Prune deletes the oldest files if there are too many or, after a log of newBytes, too much.
// It spares those that begin with a stem in use.
func (s Store) Prune(newBytes int64, inUse func() []string) {
	dir, err := os.Open(s.Dir)
	if err != nil {
		return
	}
	names, _ := dir.Readdirnames(0)
	_ = dir.Close()
	if len(names) <= maxFiles && newBytes <= smallLog {
		return
	}
	var files []fs.FileInfo
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(s.Dir, name)); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(b.Name(), a.Name()))
	})
	spared := inUse()
	var bytes int64
	for i, file := range files {
		path := filepath.Join(s.Dir, file.Name())
		if slices.ContainsFunc(spared, func(stem string) bool { return strings.HasPrefix(path, stem+".") }) {
			continue
		}
		if bytes += file.Size(); i >= maxFiles*3/4 || bytes > maxBytes*3/4 {
			_ = os.RemoveAll(path) // another run may be pruning too
		}
	}
}

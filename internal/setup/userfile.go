package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/phrase"
	"boundrun/internal/textfile"
)

const byteOrderMark = "\ufeff"

// userFile is a file that text is added to. Every byte that it holds is written back.
type userFile struct {
	path string
	info fs.FileInfo // nil if there is no such file yet
	mark string      // its byte-order mark, if any
	text string      // what follows that; bytes that are no UTF-8 stay as they are
}

// read gives an empty file for one that does not exist.
func (w workspace) read(path string) (userFile, error) {
	info, err := os.Stat(path)
	// Shared notes and settings may lie anywhere, but a cloned link must not get ~/.bashrc written to.
	target := disk.RealPath(path)
	_, isInside := disk.Inside(w.dir, target)
	isSameKind := strings.HasSuffix(strings.ToLower(target), strings.TrimPrefix(filepath.Ext(path), "."))
	switch {
	case !hasEntry(path):
		return userFile{path: path}, nil
	case errors.Is(err, fs.ErrNotExist):
		return userFile{}, errors.New("it is a link to a file that does not exist")
	case err == nil && !info.Mode().IsRegular():
		return userFile{}, errors.New("it is not a regular file")
	case !isInside && !isSameKind:
		return userFile{}, fmt.Errorf("it is a link to %s, another kind of file outside the project", target)
	}
	data, err := textfile.ReadBytes(path)
	text := strings.TrimPrefix(string(data), byteOrderMark)
	if strings.Contains(text, "\x00") || phrase.HasAnyPrefix(text, "\xff\xfe", "\xfe\xff") {
		return userFile{}, errors.New("it is UTF-16 or binary, which git and coding agents do not read; save it as UTF-8")
	}
	return userFile{path, info, strings.TrimSuffix(string(data), text), text}, disk.Reason(err)
}

// withLineEnds gives added text the line ends that most of the existing text has.
func withLineEnds(existing, added string) string {
	if 2*strings.Count(existing, "\r\n") > strings.Count(existing, "\n") {
		return strings.ReplaceAll(added, "\n", "\r\n")
	}
	return added
}

// appendParagraph adds lines at the end, after an empty one.
func appendParagraph(text, paragraph string) string {
	plain := strings.ReplaceAll(text, "\r\n", "\n")
	if content := strings.TrimRight(plain, "\n"); content != "" {
		lineEnds := len(plain) - len(content)
		paragraph = strings.Repeat("\n", max(2-lineEnds, 0)) + paragraph
	}
	return text + withLineEnds(text, paragraph)
}

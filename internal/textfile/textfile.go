// Package textfile reads the files that people write, and replaces files without ever leaving half of one.
package textfile

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"boundrun/internal/disk"
	"boundrun/platform"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limit is the size of the largest file that is read.
const Limit = 8 << 20

// ReadBytes reads a file of at most Limit bytes.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, Limit+1))
	if len(data) > Limit {
		return nil, fmt.Errorf("%s is larger than the limit of %dMB", path, Limit>>20)
	}
	return data, err
}

// Read gives the text of a file of at most Limit bytes.
func Read(path string) (string, error) {
	data, err := ReadBytes(path)
	return Decode(data), err
}

// Decode reads UTF-8, or the UTF-16 that a byte-order mark announces. Other bytes become U+FFFD.
func Decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // these decoders replace, and never fail
	return string(text)
}

// Replace writes a file so that a reader finds the old content or the new. It keeps the file's
// mode, writes through a link, and writes straight into what is no regular file, such as /dev/stdout.
func Replace(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	path = disk.RealPath(path)
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%08x.tmp", filepath.Base(path), rand.Uint32()))
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		if old != nil {
			_ = temp.Chmod(old.Mode().Perm()) // some file systems have no modes
		}
		_, err = temp.Write(data)
		if err = cmp.Or(err, temp.Close()); err == nil {
			err = platform.Rename(name, path)
		}
	}
	if err != nil {
		_ = os.Remove(name)
		return fmt.Errorf("cannot write %s: %w", path, disk.Reason(err))
	}
	return nil
}

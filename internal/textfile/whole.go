package textfile

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"boundrun/platform"
)

// WriteWhole writes a file under another name and then renames it, so that nobody finds half of it.
// prepare gets the file while it is empty, to set its mode or owner.
func WriteWhole(path string, data []byte, prepare func(*os.File) error) error {
	name := fmt.Sprintf(".%s.%08x.tmp", filepath.Base(path), rand.Uint32())
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = prepare(temp); err == nil {
		_, err = temp.Write(data)
	}
	if err = cmp.Or(err, temp.Close()); err == nil {
		err = platform.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

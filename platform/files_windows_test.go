package platform

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func TestRenameWaitsForAScanner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report")
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, os.WriteFile(path+".new", nil, 0o600))
	scanner, err := os.Open(path)
	must(t, err)
	if os.Rename(path+".new", path) == nil {
		t.Skip("an open file can be replaced here")
	}
	time.AfterFunc(50*time.Millisecond, func() { _ = scanner.Close() })
	must(t, Rename(path+".new", path))
}

func TestToUTF8ConvertsOnlyTheLinesThatNeedIt(t *testing.T) {
	const western = 1252
	if page := windows.GetACP(); page != western {
		t.Skipf("the code page is %d", page)
	}
	for _, lines := range []string{"caf\xe9 \x80\r\nend \xe9", "café €\r\nend é"} {
		if have := string(ToUTF8([]byte(lines))); have != "café €\r\nend é" {
			t.Errorf("%q gives %q", lines, have)
		}
	}
}

package platform

import (
	"os"
	"path/filepath"
	"testing"

	"boundrun/internal/disk"
)

func TestLinkDirLeadsToAFolderThatOutlivesIt(t *testing.T) {
	target := filepath.Join(t.TempDir(), "tärget folder")
	must(t, os.Mkdir(target, 0o700))
	must(t, os.WriteFile(filepath.Join(target, "kept"), nil, 0o600))
	holder := t.TempDir()
	link := filepath.Join(holder, "link")
	if err := LinkDir(target, link); err != nil {
		if disk.Exists(link) {
			t.Error("a failed link left something behind")
		}
		if os.Getenv("WINEPREFIX") != "" {
			t.Skipf("this Wine makes no junction: %v", err)
		}
		t.Fatal(err)
	}
	if !disk.Exists(filepath.Join(link, "kept")) {
		t.Error("the link leads nowhere")
	}
	if LinkDir(target, link) == nil {
		t.Error("a name that is taken was linked")
	}
	must(t, os.RemoveAll(holder))
	if !disk.Exists(filepath.Join(target, "kept")) {
		t.Error("removing the link emptied its target")
	}
}

package platform

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinkDirLeadsToAFolderThatOutlivesIt(t *testing.T) {
	target := filepath.Join(t.TempDir(), "tärget folder")
	must(t, os.Mkdir(target, 0o700))
	must(t, os.WriteFile(filepath.Join(target, "kept"), nil, 0o600))
	holder := t.TempDir()
	link := filepath.Join(holder, "link")
	if err := LinkDir(target, link); err != nil {
		if fileExists(link) {
			t.Error("a failed link left something behind")
		}
		if os.Getenv("WINEPREFIX") != "" {
			t.Skipf("this Wine makes no junction: %v", err)
		}
		t.Fatal(err)
	}
	if !fileExists(filepath.Join(link, "kept")) {
		t.Error("the link leads nowhere")
	}
	if LinkDir(target, link) == nil {
		t.Error("a name that is taken was linked")
	}
	must(t, os.RemoveAll(holder))
	if !fileExists(filepath.Join(target, "kept")) {
		t.Error("removing the link emptied its target")
	}
}

package platform

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyFilesThatAreOpenForWritingAreListed(t *testing.T) {
	dir := t.TempDir()
	flags := map[string]int{"read": os.O_RDONLY, "written": os.O_WRONLY, "both": os.O_RDWR, "appended": os.O_WRONLY | os.O_APPEND}
	for name, flag := range flags {
		path := filepath.Join(dir, name+".data")
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := os.OpenFile(path, flag, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })

	paths, err := FilesOpenForWriting([]Process{{PID: os.Getpid()}})
	var names []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			t.Errorf("%s is no regular file", path)
		}
		if filepath.Ext(path) == ".data" { // the test's own output may go to a file too
			names = append(names, filepath.Base(path))
		}
	}
	if slices.Sort(names); err != nil || !slices.Equal(names, []string{"appended.data", "both.data", "written.data"}) {
		t.Errorf("have %q, %v", paths, err)
	}
}

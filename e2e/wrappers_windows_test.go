package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/windows"
)

func TestFileShareNoneAndBoundrunExcludeEachOther(t *testing.T) {
	w := newWorld(t)
	path, err := windows.UTF16PtrFromString(w.path(".engine.lock"))
	must(t, err)
	open := func() (windows.Handle, error) {
		return windows.CreateFile(path, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, 0, 0)
	}
	held, err := open()
	must(t, err)
	w.wantBusy().says(".engine.lock")
	waiter := w.start("actor", "print=my turn", "hang").says("waiting for")
	must(t, windows.CloseHandle(held))
	waiter.says("my turn")
	if _, err := open(); err == nil {
		t.Error("the PowerShell wrapper got in")
	}
}

func TestBatchFileGetsItsArgumentsAsText(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.bin, "npx.cmd"), "@actor args %*\r\n")
	want := []string{"args", "print=two words", "print=a&echo injected", "print=(x)"}
	if have := w.run(append([]string{"npx"}, want[1:]...)...).passes().engineArgs(); !slices.Equal(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
}

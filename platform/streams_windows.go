package platform

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Output gives stdout and stderr.
func Output() (stdout, stderr io.Writer) {
	return os.Stdout, os.Stderr
}

// Discard gives the disk back for the first size bytes of a file that another process is still writing.
func Discard(file *os.File, size int64) error {
	handle := windows.Handle(file.Fd())
	var returned uint32
	if err := windows.DeviceIoControl(handle, windows.FSCTL_SET_SPARSE, nil, 0, nil, 0, &returned, nil); err != nil {
		return err
	}
	span := [2]int64{0, size}
	return windows.DeviceIoControl(handle, windows.FSCTL_SET_ZERO_DATA,
		(*byte)(unsafe.Pointer(&span)), uint32(unsafe.Sizeof(span)), nil, 0, &returned, nil)
}

// ReaderLeft reports whether a write failed because nobody is listening any more, or nobody ever was.
func ReaderLeft(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA) ||
		errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED) || errors.Is(err, windows.ERROR_INVALID_HANDLE)
}

// ShowsColor prepares a terminal for colour codes, and reports whether it takes them.
func ShowsColor(terminal *os.File) bool {
	handle := windows.Handle(terminal.Fd())
	var mode uint32
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// LineBufferVariables is empty: here only a program itself decides how it buffers its output.
func LineBufferVariables() []string {
	return nil
}

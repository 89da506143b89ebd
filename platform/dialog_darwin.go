package platform

import (
	"slices"
	"sync"

	"github.com/ebitengine/purego"
)

// Dialog gives a message if one of the processes shows a modal panel or, if they are to be windowless, any window:
// the panel of a program that is not in front may lie among the ordinary ones. macOS keeps the text to itself.
func Dialog(members []Process, windowless bool) string {
	const onScreenOnly, ordinaryLayer, modalLayer = 1, 0, 8
	windows := callGraphics("CGWindowListCopyWindowInfo", onScreenOnly, 0)
	if windows == 0 { // a sandbox, or a login with no screen
		return ""
	}
	defer callGraphics("CFRelease", windows)
	for i := range callGraphics("CFArrayGetCount", windows) {
		window := callGraphics("CFArrayGetValueAtIndex", windows, i)
		layer := windowNumber(window, "kCGWindowLayer")
		isDialog := layer == modalLayer || (windowless && layer == ordinaryLayer)
		if isDialog && slices.Contains(pidsOf(members), windowNumber(window, "kCGWindowOwnerPID")) {
			return "a dialog opened, and waited for a click; run with --watch to read it"
		}
	}
	return ""
}

// windowNumber reads a number from the description of a window, or gives -1.
func windowNumber(window uintptr, name string) int {
	const utf8, int64Type = 0x08000100, 4
	key := callGraphics("CFStringCreateWithCString", 0, name, utf8)
	defer callGraphics("CFRelease", key)
	number := -1
	if value := callGraphics("CFDictionaryGetValue", window, key); value != 0 {
		callGraphics("CFNumberGetValue", value, int64Type, &number)
	}
	return number
}

var coreGraphics = sync.OnceValues(func() (uintptr, error) {
	return purego.Dlopen("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics", purego.RTLD_LAZY)
})

// callGraphics calls a function of CoreGraphics, or of CoreFoundation below it. It gives 0 if there is none.
func callGraphics(name string, args ...any) uintptr {
	library, loadErr := coreGraphics()
	address, err := purego.Dlsym(library, name)
	if loadErr != nil || err != nil {
		return 0
	}
	var function func(...any) uintptr
	purego.RegisterFunc(&function, address)
	return function(args...)
}

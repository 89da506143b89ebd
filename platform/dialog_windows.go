package platform

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32       = windows.NewLazySystemDLL("user32.dll")
	findWindowEx = user32.NewProc("FindWindowExW")
	// Unlike other ways to read a window's text, this one sends no message, and so cannot block.
	internalGetWindowText = user32.NewProc("InternalGetWindowText")
)

// Dialog gives the message, or else the title, of a dialog box that one of the processes shows. It is empty for none.
func Dialog(members []Process, _ bool) string {
	if findWindowEx.Find() != nil { // Nano Server has no windows
		return ""
	}
	const desktop, dialogClass = 0, "#32770"
	for _, dialog := range childWindows(desktop, dialogClass) {
		var owner uint32
		_, _ = windows.GetWindowThreadProcessId(dialog, &owner)
		if windows.IsWindowVisible(dialog) && slices.Contains(pidsOf(members), int(owner)) {
			return cmp.Or(dialogMessage(dialog), windowText(dialog), "a dialog opened")
		}
	}
	return ""
}

func dialogMessage(dialog windows.HWND) string {
	var labels []string
	for _, label := range childWindows(dialog, "Static") {
		// An icon's text is a resource number behind U+FFFF.
		if text := windowText(label); text != "" && !strings.HasPrefix(text, "\uffff") {
			labels = append(labels, text)
		}
	}
	return strings.Join(labels, "\n")
}

func childWindows(parent windows.HWND, class string) []windows.HWND {
	const most = 256 // windows that change their order meanwhile could be listed for ever
	className, _ := windows.UTF16PtrFromString(class)
	var found []windows.HWND
	var window uintptr
	for len(found) < most {
		window, _, _ = findWindowEx.Call(uintptr(parent), window, uintptr(unsafe.Pointer(className)), 0)
		if window == 0 {
			break
		}
		found = append(found, windows.HWND(window))
	}
	return found
}

func windowText(window windows.HWND) string {
	var text [2048]uint16
	_, _, _ = internalGetWindowText.Call(uintptr(window), uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))
	return strings.TrimSpace(windows.UTF16ToString(text[:]))
}

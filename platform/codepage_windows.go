package platform

import (
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/sys/windows"
)

// ToUTF8 takes lines that are not UTF-8 to be in the system's code page, which is what a C runtime's wide
// functions write to a pipe. Text that is UTF-8 already is returned as it is, without a copy.
func ToUTF8(lines []byte) []byte {
	if utf8.Valid(lines) {
		return lines
	}
	const systemCodePage = 0 // CP_ACP
	wide := make([]uint16, len(lines))
	length, err := windows.MultiByteToWideChar(systemCodePage, 0, &lines[0], int32(len(lines)), &wide[0], int32(len(wide)))
	if err != nil {
		return lines
	}
	return []byte(string(utf16.Decode(wide[:length])))
}

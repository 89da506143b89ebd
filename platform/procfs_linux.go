package platform

import (
	"strconv"
	"strings"
	"syscall"
)

// readKernelFile takes three system calls, where os.ReadFile takes ten. A file that cannot be read is empty.
func readKernelFile(path string) string {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = syscall.Close(fd) }()
	var text strings.Builder
	var block [2048]byte
	for n := len(block); n == len(block); {
		n, _ = syscall.Read(fd, block[:])
		text.Write(block[:max(n, 0)])
	}
	return text.String()
}

// readList reads a file of strings that each end in a zero byte.
func readList(path string) []string {
	text := readKernelFile(path)
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
}

// wordsAfter finds the line that starts with label, and gives the rest of it.
func wordsAfter(text, label string) []string {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, label); found {
			return strings.Fields(rest)
		}
	}
	return nil
}

// readNumber finds the line of a kernel file that starts with label, and gives the number that follows.
func readNumber(path, label string) (number uint64, found bool) {
	return numberAfter(readKernelFile(path), label)
}

func numberAfter(text, label string) (number uint64, found bool) {
	words := wordsAfter(text, label)
	if len(words) == 0 {
		return 0, false
	}
	number, err := strconv.ParseUint(words[0], 10, 64)
	return number, err == nil
}

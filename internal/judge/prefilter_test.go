package judge

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzPrefilterFindsTheFirstLineWithATrigger(f *testing.F) {
	for _, trigger := range triggers() {
		for padding := range 21 {
			f.Add([]byte("ERROR\n" + strings.Repeat("x", padding) + trigger))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		first := -1
		for _, trigger := range triggers() {
			if at := bytes.Index(text, []byte(trigger)); at >= 0 && (first < 0 || at < first) {
				first = at
			}
		}
		found := findTrigger(text)
		if (found < 0) != (first < 0) || (found >= 0 && bytes.Contains(text[first:found], []byte("\n"))) {
			t.Fatalf("found %d; the first trigger is at %d", found, first)
		}
	})
}

func BenchmarkPrefilter(b *testing.B) {
	text := bytes.Repeat([]byte("frame 1234: the player is running at (12.5, 7.25), no errors\n"), 4096)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		findTrigger(text)
	}
}

package logfile

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "stranger" {
		actAsStranger(os.Args[2])
		return
	}
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func split(data []byte, sizes []int) (lines []byte) {
	var s Splitter
	keep := func(block []byte) { lines = append(lines, block...) }
	for i := 0; len(data) > 0; i++ {
		size := min(sizes[i%len(sizes)], len(data))
		s.Write(data[:size], keep)
		data = data[size:]
	}
	s.Flush(keep)
	return lines
}

func TestLinesAreBoundedAndDependOnNoCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var data []byte
		lengths := rapid.OneOf(rapid.IntRange(0, 50), rapid.IntRange(MaxLine-20, MaxLine+5), rapid.IntRange(0, 3*MaxLine))
		for _, length := range rapid.SliceOfN(lengths, 1, 6).Draw(t, "lengths") {
			data = append(append(data, bytes.Repeat([]byte("x"), length)...), "a phrase\n"...)
		}
		whole := split(data, []int{len(data)})
		if cut := split(data, rapid.SliceOfN(rapid.IntRange(1, 2*MaxLine), 1, 5).Draw(t, "sizes")); !bytes.Equal(cut, whole) {
			t.Fatal("the lines differ")
		}
		for line := range bytes.Lines(whole) {
			if len(line) > MaxLine+1 {
				t.Fatalf("a line has %d bytes", len(line))
			}
		}
		if bytes.Count(whole, []byte("a phrase")) < bytes.Count(data, []byte("a phrase")) {
			t.Fatal("a phrase was lost in a cut")
		}
	})
}

func TestSavedLogKeepsHeadAndTail(t *testing.T) {
	data := make([]byte, 3*keptBytes+77)
	for i := range data {
		data[i] = byte(i % 251)
	}
	for _, size := range []int{10, keptBytes, keptBytes + 10, 2 * keptBytes, 2*keptBytes + 1, len(data)} {
		s := saved{path: filepath.Join(t.TempDir(), "log")}
		for chunk := range slices.Chunk(data[:size], 300_001) {
			s.write(chunk)
		}
		err := s.close()
		log, _ := os.ReadFile(s.path)
		whole := bytes.Equal(log, data[:size])
		ends := size > 2*keptBytes && bytes.HasPrefix(log, data[:keptBytes]) && bytes.HasSuffix(log, data[size-keptBytes:size]) && len(log) < 2*keptBytes+100
		if err != nil || (!whole && !ends) {
			t.Errorf("of %d bytes, %d were saved: %v", size, len(log), err)
		}
	}
}

func FuzzPrintable(f *testing.F) {
	f.Add("a\x1b[31mb\x1b]0;t\x07\r\n\u009b\xff#\x1b[m#[error]###[[\u202e")
	f.Fuzz(func(t *testing.T, text string) {
		if have := Printable(text); !utf8.ValidString(have) || strings.ContainsFunc(have, unicode.IsControl) || strings.Contains(have, "##[") {
			t.Fatalf("%q", have)
		}
	})
}

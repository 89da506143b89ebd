package judge

import (
	"encoding/binary"
	"sync"

	"boundrun/internal/godot"
	"boundrun/internal/testoutput"
)

// triggers has a phrase from every line that can matter while no record is open and no test framework runs.
// Each has at least prefilterWindow bytes, the first of which should be rare in ordinary output.
func triggers() []string {
	return append([]string{
		"ERROR: ", "WARNING: ", "   at: ", "   At: ", "Unhandled Exception:", "Debugger Break", ": Program crashed", "Engine v",
		"Error: Can't run", "Error: Couldn't load", "Uncaught ", "Godot projects on the Web", "SUMMER_LOCAL", "): error ", godot.HelperPrefix,
	}, testoutput.FirstLines...)
}

const (
	wordBytes = 4
	// Any prefilterWindow bytes hold one whole word that starts at a multiple of wordBytes.
	prefilterWindow = 2*wordBytes - 1
	hashBits        = 14
)

// prefilter knows, by the hash of a word, the triggers that have such a word in their window.
type prefilter struct {
	isKnown    [1 << hashBits]uint8 // 1 or 0; it answers for most words, and is faster than the map
	candidates map[uint32][]candidate
}

type candidate struct {
	trigger string
	offset  int // of the word in the trigger
}

var triggerFilter = sync.OnceValue(func() *prefilter {
	filter := &prefilter{candidates: map[uint32][]candidate{}}
	for _, trigger := range triggers() {
		for offset := range wordBytes {
			hash := hashWord([]byte(trigger[offset:prefilterWindow]))
			filter.isKnown[hash] = 1
			filter.candidates[hash] = append(filter.candidates[hash], candidate{trigger, offset})
		}
	}
	return filter
})

func hashWord(text []byte) uint32 {
	return binary.LittleEndian.Uint32(text) * 0x9E3779B1 >> (32 - hashBits)
}

// findTrigger gives the position of a trigger on the first line that has one, or -1.
// It looks at a quarter of the positions once, where a search for each phrase would read all of them many times.
func findTrigger(text []byte) int {
	filter := triggerFilter()
	for at := filter.nextKnownWord(text, 0); at+wordBytes <= len(text); at = filter.nextKnownWord(text, at+wordBytes) {
		for _, c := range filter.candidates[hashWord(text[at:])] {
			start := at - c.offset
			if start >= 0 && hasPrefix(text[start:], c.trigger) {
				return start
			}
		}
	}
	return -1
}

// nextKnownWord steps over the words that no trigger has, four at a time while it can. Ordinary output costs little else.
func (f *prefilter) nextKnownWord(text []byte, at int) int {
	rest := text[at:]
	for len(rest) > 4*wordBytes && f.isKnown[hashWord(rest)]|f.isKnown[hashWord(rest[4:])]|f.isKnown[hashWord(rest[8:])]|f.isKnown[hashWord(rest[12:])] == 0 {
		rest = rest[4*wordBytes:]
	}
	for len(rest) > wordBytes && f.isKnown[hashWord(rest)] == 0 {
		rest = rest[wordBytes:]
	}
	return len(text) - len(rest)
}

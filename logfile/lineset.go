package logfile

import (
	"bytes"
	"hash/maphash"
)

// Some lines are never taken out, such as those of other programs, so the older half is dropped at this size.
const linesPerGeneration = 50_000

// lineSet counts lines by their hashes.
type lineSet struct {
	newer, older map[uint64]int32
	seed         maphash.Seed
	scratch      []byte
}

func (s *lineSet) empty() bool {
	return len(s.newer)+len(s.older) == 0
}

func (s *lineSet) add(line []byte) {
	if s.newer == nil {
		s.newer, s.older, s.seed = map[uint64]int32{}, map[uint64]int32{}, maphash.MakeSeed()
	} else if len(s.newer) >= linesPerGeneration {
		clear(s.older)
		s.newer, s.older = s.older, s.newer
	}
	s.newer[s.hash(line)]++
}

// take removes one copy of the line, and reports whether there was one.
func (s *lineSet) take(line []byte) bool {
	if s.empty() {
		return false
	}
	key := s.hash(line)
	for _, generation := range [...]map[uint64]int32{s.older, s.newer} {
		if count := generation[key]; count > 1 {
			generation[key]--
			return true
		} else if count == 1 {
			delete(generation, key)
			return true
		}
	}
	return false
}

// hash leaves out what differs between a pipe and the log: colour, indentation, line ends and Godot 4.3's "USER ".
func (s *lineSet) hash(line []byte) uint64 {
	return maphash.Bytes(s.seed, bytes.TrimPrefix(bytes.TrimSpace(Plain(line, &s.scratch)), []byte("USER ")))
}

package logfile

import (
	"bytes"
	"hash/maphash"
)

// echoes recognises the lines of the engine's log that also came through a pipe.
//
// The log is mostly a copy of stdout, so it is first compared with what the pipes brought, byte for byte.
// Only where that fails are lines hashed, which allows for colour codes, other orders and missing lines.
type echoes struct {
	unread  [2]bytes.Buffer // by Stream
	credits [2]map[uint64]int32
	seed    maphash.Seed
	scratch []byte
}

// Credits are kept in two generations of this size, since lines of other programs are never claimed.
const creditsPerGeneration = 100_000

func (e *echoes) hear(stream Stream, lines []byte) {
	e.unread[stream].Write(lines)
}

func (e *echoes) unreadBytes() int {
	return e.unread[Stdout].Len() + e.unread[Stderr].Len()
}

// forget drops the older half of what the log has not repeated.
func (e *echoes) forget() {
	for stream := range e.unread {
		unread := &e.unread[stream]
		unread.Next(bytes.LastIndexByte(unread.Bytes()[:unread.Len()/2], '\n') + 1)
	}
}

// skip gives the length of the leading lines that are echoes.
func (e *echoes) skip(lines []byte) int {
	length := 0
	for length < len(lines) {
		rest := lines[length:]
		line := rest[:bytes.IndexByte(rest, '\n')+1]
		if e.claim(line) {
			length += len(line)
		} else if same := e.sameStart(rest); same > 0 {
			length += same
		} else if e.unreadBytes() > 0 {
			e.credit()
		} else {
			break
		}
	}
	return length
}

// sameStart takes the whole lines with which both lines and one pipe's unread output begin.
func (e *echoes) sameStart(lines []byte) int {
	for stream := range e.unread {
		unread := e.unread[stream].Bytes()
		same, most := 0, min(len(unread), len(lines))
		for _, step := range [...]int{4096, 64, 1} {
			for same+step <= most && bytes.Equal(unread[same:same+step], lines[same:same+step]) {
				same += step
			}
		}
		if same = bytes.LastIndexByte(lines[:same], '\n') + 1; same > 0 {
			e.unread[stream].Next(same)
			return same
		}
	}
	return 0
}

func (e *echoes) credit() {
	if e.credits[0] == nil {
		e.credits[0], e.seed = make(map[uint64]int32), maphash.MakeSeed()
	}
	for stream := range e.unread {
		for line := range bytes.Lines(e.unread[stream].Bytes()) {
			if len(e.credits[0]) >= creditsPerGeneration {
				e.credits[0], e.credits[1] = make(map[uint64]int32), e.credits[0]
			}
			e.credits[0][e.hash(line)]++
		}
		e.unread[stream].Reset()
	}
}

func (e *echoes) claim(line []byte) bool {
	if e.credits[0] == nil {
		return false
	}
	key := e.hash(line)
	for _, generation := range [...]map[uint64]int32{e.credits[1], e.credits[0]} {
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

// hash leaves out what differs between the two copies: colour, indentation, line ends and Godot 4.3's "USER ".
func (e *echoes) hash(line []byte) uint64 {
	return maphash.Bytes(e.seed, bytes.TrimPrefix(bytes.TrimSpace(Plain(line, &e.scratch)), []byte("USER ")))
}

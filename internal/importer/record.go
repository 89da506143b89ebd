package importer

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/textfile"
	"boundrun/platform"
)

// Outcome is how an import ended. No verdict is taken from it: it only says what to try again.
type Outcome struct {
	Failed bool
	// Suspects are the assets that may have caused its errors. The engine would not mention them again by itself.
	Suspects []string
	// PluginFailed is set if an editor plugin could not load, which fails nothing.
	PluginFailed bool
	// Needed are the scripts outside addons/ that plugins and importers name, if the import went wrong.
	Needed []string
	// Ignored stands for the user's patterns, if they have excused an error.
	Ignored string
}

// Record is the first line of the record, in JSON. Then comes a line for each folder: its path, a zero, the sum of its
// files' stamps, and after further zeros each file's name, kind, stamp and meaning. A line ends in a zero and a line feed.
type Record struct {
	Outcome
	Exists bool
	Engine string
	// Addons is set after an import that went wrong, so that mending a plugin makes another due.
	Addons uint64
	// EditorsPart sums up those entries of the engine's lists that only the editor can work out.
	EditorsPart string
}

func (s *State) recordPath() string {
	return s.cache + "boundrun/fingerprint1" // the number is that of its format
}

func (s *State) useAllCoresIfLarge() {
	const sizeForAFewHundredFiles = 16 << 10
	if disk.StampOf(s.onDisk(s.recordPath())).Size > sizeForAFewHundredFiles {
		platform.RestoreThreads()
	}
}

// readRecord takes what it can from a damaged record. What that lacks is new.
// It gives the folders that remain to be compared, which at a glance are only those whose sums differ.
func (s *State) readRecord(folders []godot.Folder, atAGlance bool) []godot.Folder {
	head, rest, _ := strings.Cut(s.text(s.recordPath(), largestText), "\n")
	if json.Unmarshal([]byte(head), &s.Last) != nil {
		s.Last = Record{}
	}
	sums, same := map[string]string{}, map[string]bool{}
	if atAGlance && !s.Last.Failed && !s.Last.PluginFailed {
		for _, folder := range folders {
			var sum uint64
			for _, entry := range folder.Files {
				sum += hashStamp(entry.Name, entry.Stamp)
			}
			sums[folder.Prefix] = strconv.FormatUint(sum, 36)
		}
	}
	for line := range strings.SplitSeq(rest, "\x00\n") {
		prefix, line, _ := strings.Cut(line, "\x00")
		sum, line, _ := strings.Cut(line, "\x00")
		if sum != "" && sums[prefix] == sum {
			same[prefix] = true
			continue
		}
		for fields := strings.Split(line, "\x00"); len(fields) >= 4; fields = fields[4:] {
			k, _ := strconv.Atoi(fields[1])
			stamp, _ := strconv.ParseUint(fields[2], 36, 64)
			s.now[prefix+fields[0]] = &file{path: prefix + fields[0], kind: kind(k), stamp: stamp, meaning: fields[3]}
		}
	}
	return slices.DeleteFunc(folders, func(folder godot.Folder) bool { return same[folder.Prefix] })
}

// record notes that the import which began at the state before has ended in this one.
// What somebody has changed meanwhile is recorded as it was before, and so is still due.
func (s *State) record(before *State, outcome Outcome) error {
	if len(before.Changes) > 0 { // an update of the lists has left none, and must stay quick
		for _, path := range s.namedBy(s.paths(importScript, anyPath), isTool) {
			s.now[path].kind, s.now[path].meaning = importScript, s.sumOfFile(path)
		}
	}
	var edited []string
	for path, f := range s.now {
		if s.isEditedSince(before, f) {
			edited = append(edited, path)
		} else if f.meaning == unread {
			f.meaning = s.sumOfFile(path)
		}
	}
	record := Record{Outcome: outcome, Exists: true, Engine: s.version.Text, EditorsPart: s.readLists().editorsPart}
	if outcome.Failed || outcome.PluginFailed {
		record.Addons = before.sumOfAddons(outcome.Needed)
	}
	for _, path := range edited {
		delete(s.now, path)
	}
	for path, old := range before.now {
		if s.now[path] == nil && old.kind != result && old.kind != list {
			s.now[path] = old
		}
	}
	return s.save(record)
}

// isEditedSince reports whether a file has changed, and the import has neither written it nor taken it in.
func (s *State) isEditedSince(before *State, f *file) bool {
	switch {
	case f.kind == uidFile:
		return s.isRestampedSince(before, strings.TrimSuffix(f.path, ".uid"))
	case f.kind == result, f.kind == list, f.path == classesOfGodot3, !s.isRestampedSince(before, f.path):
		return false
	default:
		checksum := s.checksumOf(strings.TrimSuffix(f.path, ".import")) // which the engine writes last
		return disk.StampOf(s.onDisk(f.path)).Touched > disk.StampOf(s.onDisk(checksum)).Touched || f.kind == circumstance
	}
}

func (s *State) isRestampedSince(before *State, path string) bool {
	now, old := s.now[path], before.now[path]
	return now != nil && (old == nil || old.stamp != now.stamp)
}

func isInAddons(path string) bool {
	return strings.HasPrefix(path, "addons/") && strings.HasSuffix(path, ".gd")
}

func (s *State) neededByAddons() []string {
	scripts := slices.Concat(s.paths(importScript, anyPath), s.paths(plainScript, isInAddons), s.paths(unusualScript, isInAddons))
	return slices.DeleteFunc(s.namedBy(scripts, func(string) bool { return true }), isInAddons)
}

func (s *State) sumOfAddons(needed []string) uint64 {
	sum := uint64(1)
	for path, f := range s.now {
		if isInAddons(path) || slices.Contains(needed, path) {
			sum += f.stamp
		}
	}
	return sum
}

func (s *State) save(record Record) error {
	sums, lines := map[string]uint64{}, map[string][]byte{}
	for _, f := range s.now {
		prefix, name := path.Split(f.path)
		stamp := f.stamp
		if f.mayChangeUnseen {
			stamp = 0
		}
		sums[prefix] += stamp
		if f.kind != unrelated {
			lines[prefix] = fmt.Appendf(lines[prefix], "\x00%s\x00%d\x00%s\x00%s", name, f.kind, strconv.FormatUint(stamp, 36), f.meaning)
		}
	}
	data, _ := json.Marshal(record) // these are plain values
	data = append(data, '\n')
	for prefix, sum := range sums {
		data = fmt.Appendf(data, "%s\x00%s%s\x00\n", prefix, strconv.FormatUint(sum, 36), lines[prefix])
	}
	return s.write(s.recordPath(), string(data))
}

func (s *State) writeIfOther(path, text string) (holdsText bool) {
	return s.text(path, largestText) == text || s.write(path, text) == nil
}

func (s *State) write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(s.onDisk(path)), 0o777); err != nil {
		return err
	}
	return textfile.Replace(s.onDisk(path), []byte(text))
}

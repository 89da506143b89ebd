package importer

import (
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/bits"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// fingerprint holds files by their paths from the project's folder.
type fingerprint map[string]*file

type file struct {
	path string
	// meaning is all that counts of it, as its kind says. It is empty if nothing does.
	meaning string
	// stamp spares the reading of a file that has not been touched.
	stamp    uint64
	size     int64
	recorded *file // its earlier version, or nil
	kind     kind
	// mayChangeUnseen is set if the stamp does not vouch for the meaning, so that the next run must read the file again.
	mayChangeUnseen bool
	isSeen          bool // in the project, and not only in the record
}

// Some meanings, and the starts of others.
const (
	unread  = "unread"
	failed  = "failed "
	skipped = "skipped "
)

// listFiles takes the meanings from the record where the stamps agree.
func (s *State) listFiles(atAGlance bool) error {
	began := time.Now()
	results := godot.Folder{Prefix: s.resultsDir()}
	var reading sync.WaitGroup
	s.useAllCoresIfLarge()
	reading.Go(func() { results.Files, _ = disk.ReadFolder(s.onDisk(results.Prefix)) }) // without the folder, there are none
	listing, err := s.project.Walk()
	reading.Wait()
	if err != nil {
		return err
	}
	s.unreadable = listing.Unreadable
	folders := slices.DeleteFunc(listing.Folders, func(folder godot.Folder) bool { return isTestReport(s.project, folder) })
	kinds := newClassifier(s.project, folders)
	results.Files = slices.DeleteFunc(results.Files, func(entry disk.Entry) bool { return assetID(entry.Name) == "" })
	folders = s.readRecord(append(folders, results), atAGlance)

	for name, meaning := range s.circumstances() {
		s.see(&file{path: name, kind: circumstance, meaning: meaning, stamp: hashStamp(meaning, disk.Stamp{Size: 1})})
	}
	add := func(prefix, name string, k kind, stamp disk.Stamp) {
		s.see(&file{path: prefix + name, kind: k, stamp: hashStamp(name, stamp), size: stamp.Size, mayChangeUnseen: isFresh(stamp, began)})
	}
	for _, folder := range folders {
		slices.SortFunc(folder.Files, func(a, b disk.Entry) int { return strings.Compare(a.Name, b.Name) }) // so a .uid follows its file
		for _, entry := range folder.Files {
			k := kinds.kindOf(entry.Name)
			if folder.Prefix == results.Prefix {
				k = result
			}
			add(folder.Prefix, entry.Name, k, entry.Stamp)
		}
	}
	for _, name := range []string{classList, uidList, extensionList} {
		if stamp := disk.StampOf(s.onDisk(s.cache + name)); stamp != (disk.Stamp{}) {
			add(s.cache, name, list, stamp)
		}
	}
	return nil
}

// see puts a file in the place of the recorded one.
func (s *State) see(f *file) {
	if owner := s.now[strings.TrimSuffix(f.path, ".uid")]; f.kind == uidFile && (owner == nil || !owner.isSeen) {
		f.kind = unrelated
	}
	old := s.now[f.path]
	switch {
	case old != nil && f.kind == unrelated: // to an import, it is gone
		return
	case old != nil && old.stamp == f.stamp && (old.kind == asset) == (f.kind == asset):
		f.kind, f.meaning = old.kind, old.meaning
	case f.kind != unrelated:
		s.restamped = append(s.restamped, f)
	}
	f.isSeen, f.recorded = true, old
	s.now[f.path] = f
}

// circumstances are what an import depends on beside files.
func (s *State) circumstances() map[string]string {
	settings := s.project.EditorPlugins()
	for _, key := range slices.Sorted(maps.Keys(s.project.Settings)) {
		if phrase.HasAnyPrefix(key, "filesystem/import/", "editor/import/", "importer_defaults/") || strings.Contains(key, "vram_compression/") {
			settings += key + s.project.Settings[key]
		}
	}
	built := ""
	if at := s.project.LastCSharpBuild(); at != 0 && s.version.Major != 3 { // the editor reads C#'s classes from it
		built = fmt.Sprint(at)
	}
	classes := ""
	if text := s.project.Settings[classesSetting]; strings.Contains(text, `"class"`) {
		classes = text
	}
	return map[string]string{godot.ProjectFile: settings, "the C# assembly": built, classesOfGodot3: classes}
}

// readMeaning finds a file's meaning. A large one that is new needs none until it is recorded.
func (s *State) readMeaning(f *file) {
	switch f.kind {
	case circumstance:
	case opaque:
		f.meaning = s.readOpaque(f.path)
	case plainScript:
		s.readScript(f)
	case textResource, uidFile:
		f.meaning = declaredUID(s.text(f.path, 8<<10))
	case sidecar:
		text := s.text(f.path, largestText)
		f.meaning = sidecarMark(text) + sumOfText(text)
	default:
		f.meaning = unread
		if f.recorded != nil {
			f.meaning = s.sumOfFile(f.path)
		}
	}
}

// readOpaque gives a meaning that changes with a binary resource's uid. Of other files, only their existence counts.
func (s *State) readOpaque(path string) string {
	const lengthOfTypeAt, uidAfterType = 24, 4 + 8 + 4
	head := s.text(path, 256)
	if strings.HasPrefix(head, "RSCC") { // compressed
		return s.sumOfFile(path)
	}
	if strings.HasPrefix(head, "RSRC") && len(head) > lengthOfTypeAt {
		return sumOfText(head[:min(len(head), lengthOfTypeAt+int(head[lengthOfTypeAt])+uidAfterType+8)])
	}
	return "exists"
}

func sidecarMark(text string) string {
	settings := godot.ParseConfigFile(text)
	switch importer := settings.Text("remap/importer"); {
	case importer == "keep" || importer == "skip":
		return skipped
	case settings["remap/valid"] == "false":
		return failed
	default:
		return ""
	}
}

// isMarked reports whether an asset's sidecar says failed, or skipped.
func (s *State) isMarked(asset, mark string) bool {
	sidecar := s.now[asset+".import"]
	return sidecar != nil && strings.HasPrefix(sidecar.meaning, mark)
}

// largestText is enough for the lists of a million files.
const largestText = 256 << 20

// text gives the start of a file, or nothing if it cannot be read: to the engine too, that is a missing one.
func (s *State) text(path string, limit int64) string {
	source, err := os.Open(s.onDisk(path))
	if err != nil {
		return ""
	}
	defer source.Close()
	data := make([]byte, min(disk.StampOf(source.Name()).Size, limit))
	length, _ := io.ReadFull(source, data)
	return string(data[:length])
}

func (s *State) sumOfFile(path string) string {
	sum := crc32.NewIEEE()
	if source, err := os.Open(s.onDisk(path)); err == nil {
		_, _ = io.Copy(sum, source)
		_ = source.Close()
	}
	return fmt.Sprint(sum.Sum32())
}

func sumOfText(text string) string {
	return fmt.Sprint(crc32.ChecksumIEEE([]byte(text)))
}

func hashStamp(name string, stamp disk.Stamp) uint64 {
	const prime = 1099511628211
	var sum uint64
	for i := range len(name) {
		sum = (sum ^ uint64(name[i])) * prime
	}
	for _, number := range [...]int64{stamp.Size, stamp.Modified, stamp.Touched} {
		sum = bits.RotateLeft64((sum^uint64(number))*prime, 29)
	}
	return sum
}

// isFresh reports whether a file could still be written again without a change to its stamp.
func isFresh(stamp disk.Stamp, now time.Time) bool {
	tick := 20 * time.Millisecond
	if stamp.Touched%int64(time.Second) == 0 { // as on FAT and HFS+
		tick = 2 * time.Second
	}
	age := now.Sub(time.Unix(0, stamp.Touched))
	return age < tick && age > -time.Minute // a clock that is far off tells nothing
}

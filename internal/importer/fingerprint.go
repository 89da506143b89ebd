package importer

import (
	"fmt"
	"hash/crc32"
	"io"
	"maps"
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
	kind kind
	// meaning is all that counts of it, as its kind says. It is empty if nothing does.
	meaning string
	// stamp spares the reading of a file that has not been touched.
	stamp uint64
	size  int64
	// mayChangeUnseen is set if the stamp does not vouch for the meaning, so that the next run must read the file again.
	mayChangeUnseen bool
	isStillThere    bool // for a file of the record
}

// Some meanings, and the starts of others.
const (
	unread  = "unread"
	failed  = "failed "
	skipped = "skipped "
)

// listFiles reads the record, and takes the meanings from it where the stamps agree.
func (s *State) listFiles() error {
	began := time.Now()
	var results []disk.Entry
	var reading sync.WaitGroup
	s.useAllCoresIfLarge()
	reading.Go(s.readRecord)
	reading.Go(func() { results, _ = disk.ReadFolder(s.onDisk(s.resultsDir())) }) // without the folder, there are none
	tree, err := s.project.Walk()
	reading.Wait()
	if err != nil {
		return err
	}
	s.unreadable = tree.Unreadable
	folders := slices.DeleteFunc(tree.Folders, func(folder godot.Folder) bool { return isTestReport(s.project, folder) })
	kinds := newClassifier(s.project, folders)

	s.now = make(fingerprint, len(s.recorded))
	var files []*file
	add := func(path string, k kind, stamp disk.Stamp) {
		f := &file{path: path, kind: k, stamp: hashStamp(stamp), size: stamp.Size, mayChangeUnseen: isFresh(stamp, began)}
		s.now[path] = f
		files = append(files, f)
	}
	for _, folder := range folders {
		for _, entry := range folder.Files {
			add(folder.Prefix+entry.Name, kinds.kindOf(entry.Name), entry.Stamp)
		}
	}
	for _, entry := range results {
		if assetID(entry.Name) != "" {
			add(s.resultsDir()+entry.Name, result, entry.Stamp)
		}
	}
	for _, name := range []string{classList, uidList, extensionList} {
		if stamp := disk.StampOf(s.onDisk(s.cache + name)); stamp != (disk.Stamp{}) {
			add(s.cache+name, list, stamp)
		}
	}
	for _, f := range slices.Concat(files, s.circumstances()) {
		s.match(f)
	}
	return nil
}

func (s *State) match(f *file) {
	if f.kind == uidFile && s.now[strings.TrimSuffix(f.path, ".uid")] == nil {
		f.kind = unrelated
	}
	if f.kind == unrelated {
		return
	}
	s.now[f.path] = f
	old := s.recorded[f.path]
	if old != nil {
		old.isStillThere = true
	}
	if old != nil && old.stamp == f.stamp && (old.kind == asset) == (f.kind == asset) {
		f.kind = old.kind
		f.meaning = old.meaning
		return
	}
	s.restamped = append(s.restamped, f)
}

// circumstances are what an import depends on beside files.
func (s *State) circumstances() []*file {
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
	files := []*file{
		{path: godot.ProjectFile, meaning: settings}, {path: "the C# assembly", meaning: built}, {path: classesOfGodot3, meaning: classes},
	}
	for _, f := range files {
		f.kind = circumstance
		f.stamp = uint64(crc32.ChecksumIEEE([]byte(f.meaning))) + 1
	}
	return files
}

// read finds a file's meaning. A large one that is new needs none until it is recorded.
func (s *State) read(f *file) {
	switch f.kind {
	case circumstance:
	case opaque:
		f.meaning = "exists"
	case plainScript:
		s.readScript(f)
	case textResource, uidFile:
		f.meaning = declaredUID(s.text(f.path, 1024))
	case sidecar:
		text := s.text(f.path, largestText)
		f.meaning = sidecarMark(text) + sumOfText(text)
	default:
		f.meaning = unread
		if s.recorded[f.path] != nil {
			f.meaning = s.sumOfFile(f.path)
		}
	}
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
	var text strings.Builder
	s.copy(&text, path, limit)
	return text.String()
}

func (s *State) copy(to io.Writer, path string, limit int64) {
	if source, err := os.Open(s.onDisk(path)); err == nil {
		_, _ = io.CopyN(to, source, limit)
		_ = source.Close()
	}
}

func (s *State) sumOfFile(path string) string {
	sum := crc32.NewIEEE()
	s.copy(sum, path, 1<<62)
	return fmt.Sprint(sum.Sum32())
}

func sumOfText(text string) string {
	return fmt.Sprint(crc32.ChecksumIEEE([]byte(text)))
}

func hashStamp(stamp disk.Stamp) uint64 {
	const prime = 1099511628211
	return (uint64(stamp.Size)*prime+uint64(stamp.Modified))*prime + uint64(stamp.Touched)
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

package importer

import (
	"crypto/md5"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/platform"
)

// The engine's lists, in its cache.
const (
	classList     = "global_script_class_cache.cfg"
	uidList       = "uid_cache.bin"
	extensionList = "extension_list.cfg"
)

func (s *State) resultsDir() string {
	if s.version.Major == 3 {
		return s.cache
	}
	return s.cache + "imported/"
}

// checksumOf gives the file in which the engine notes what it has made of an asset. Without it, the asset is converted again.
func (s *State) checksumOf(asset string) string {
	return fmt.Sprintf("%s%s-%x.md5", s.resultsDir(), path.Base(asset), md5.Sum([]byte("res://"+asset)))
}

// assetID gives the hash by which the name of a result tells its asset, as in hero.png-HASH.ctex, or empty.
func assetID(result string) string {
	id, _, _ := strings.Cut(result[strings.LastIndexByte(result, '-')+1:], ".")
	if len(id) != 2*md5.Size {
		return ""
	}
	return id
}

// scanFiles hold the times at which the editor last saw each file. Each version of Godot 4 has its own.
func (s *State) scanFiles() []string {
	var files []string
	entries, _ := os.ReadDir(s.onDisk(s.cache + "editor"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "filesystem_cache") {
			files = append(files, s.cache+"editor/"+entry.Name())
		}
	}
	return files
}

// LastScan is when an editor of Godot 4 last came to the end of a scan, or 0. It looks anew at each call.
func (s *State) LastScan() (last int64) {
	for _, file := range s.scanFiles() {
		last = max(last, disk.StampOf(s.onDisk(file)).Touched)
	}
	return last
}

// Writable reports whether an import could write its results.
func (s *State) Writable() bool {
	return platform.CheckWritable(s.project.Dir) == nil && platform.CheckWritable(s.onDisk(s.cache)) == nil
}

// mend takes from the cache what a fresh clone would not have, so that the next import comes to the same result.
// Like all that readies the cache, it is best effort: what is not imported is found afterwards.
func (s *State) mend() {
	live := map[string]bool{}
	for _, path := range s.paths(asset, anyPath) {
		live[assetID(s.checksumOf(path))] = true
	}
	isLeftOver := func(path string) bool { return strings.HasPrefix(path, s.cache) && !live[assetID(path)] }
	for _, path := range slices.Concat(s.paths(result, isLeftOver), s.readLists().damaged) {
		_ = os.Remove(s.onDisk(path))
	}
	if s.version.Major != 3 && s.hasChanged(extension, list) {
		// An editor that finds an extension only in its scan has failed to load what needs it, and may wait for a restart.
		var listed strings.Builder
		for _, path := range s.paths(extension, anyPath) {
			listed.WriteString("res://" + path + "\n")
		}
		s.writeIfOther(s.cache+extensionList, listed.String())
	}
	stale, doubtful := s.staleAssets()
	s.convertAgain(slices.Concat(stale, s.Last.Suspects))
	s.forgetTimes(append(doubtful, s.changedPaths()...))
}

// staleAssets gives those that must be converted again, and those of which the engine's own checksums can tell.
// The second kind has been converted by another editor. Its errors were then lost, so a fair amount of it counts as stale too.
func (s *State) staleAssets() (stale, doubtful []string) {
	changed := map[string]bool{} // the paths, the ids of the results among them, and the folders in which a model may now find other files
	var sought []string          // the files that a model may look for from any folder
	for _, change := range s.Changes {
		changed[change.path] = true
		if strings.HasPrefix(change.path, s.cache) {
			changed[assetID(change.path)] = true
		} else if change.kind == ingredient || change.kind == result || (change.kind == asset && s.now[change.path] == nil) {
			changed[path.Dir(change.path)] = true
			sought = append(sought, path.Base(change.path))
		}
	}
	last, _ := godot.ParseVersion(s.Last.Engine)
	isOlderEngine := s.version.Text != "" && !s.version.AtLeast(last.Major, last.Minor) // which may not read what a later one made
	allInDoubt := s.Last.Engine != s.version.Text || changed[godot.ProjectFile] || s.hasChanged(importScript)
	importerWasEdited := slices.ContainsFunc(s.Changes, func(c Change) bool { return c.kind == importScript && c.event == altered })
	wholeChecksum := regexp.MustCompile(`^source_md5="\w*"\s+(dest_md5="\w*"\s+)?$`)
	fairAmount := int64(16 << 20)
	for _, name := range s.paths(asset, func(path string) bool { return !s.isMarked(path, skipped) }) {
		checksum := s.checksumOf(name)
		needsOthers := !isSelfContained(name)
		isTouched := changed[name] || changed[name+".import"] || changed[assetID(checksum)] || (needsOthers && changed[path.Dir(name)])
		switch {
		case isOlderEngine, s.isMarked(name, failed), s.now[checksum] == nil, isTouched && !changed[checksum],
			needsOthers && importerWasEdited && !needsMoreThanAnEditor(name),
			needsOthers && !changed[checksum] && s.mayName(name, sought),
			suffixOf(name) == ".fnt" && s.hasChanged(asset): // a bitmap font takes in its pictures
			stale = append(stale, name)
		case !isTouched && !allInDoubt:
		case !wholeChecksum.MatchString(s.text(checksum, 1024)):
			stale = append(stale, name)
		case needsOthers && !needsMoreThanAnEditor(name) && s.now[name].size <= fairAmount:
			fairAmount -= s.now[name].size
			stale = append(stale, name)
		default:
			doubtful = append(doubtful, name)
		}
	}
	return stale, doubtful
}

// mayName reports whether a model names one of the files. For a great many, converting it is quicker than searching it.
func (s *State) mayName(model string, files []string) bool {
	if len(files) == 0 || len(files) > 200 {
		return len(files) > 0
	}
	text := s.text(model, largestText)
	return slices.ContainsFunc(files, func(name string) bool { return phrase.ContainsAny(text, name, url.PathEscape(name)) })
}

// needsMoreThanAnEditor recognises what takes Blender, or on some versions a window.
func needsMoreThanAnEditor(asset string) bool {
	return suffixOf(asset) == ".blend" || suffixOf(asset) == ".glsl"
}

func (s *State) changedPaths() []string {
	var paths []string
	for _, change := range s.Changes {
		paths = append(paths, strings.TrimSuffix(change.path, ".uid"))
	}
	return paths
}

// convertAgain has the next import convert the assets. Their results stay until then, since autoloads may need them.
func (s *State) convertAgain(assets []string) {
	for _, name := range assets {
		if s.now[name] == nil {
			continue
		}
		_ = os.Remove(s.onDisk(s.checksumOf(name)))
		if s.isMarked(name, failed) { // the engine never tries those again
			_ = s.write(name+".import", strings.Replace(s.text(name+".import", largestText), "\nvalid=false", "", 1))
		}
	}
	s.forgetTimes(assets)
}

// forgetTimes has the editor look at files again, which it otherwise does only if their times differ by whole seconds.
// Its lines are "name::type::uid::time::...".
func (s *State) forgetTimes(paths []string) {
	names := map[string]bool{}
	for _, path := range paths {
		names[filepath.Base(path)] = true
	}
	for _, file := range s.scanFiles() {
		var text strings.Builder
		for line := range strings.Lines(s.text(file, largestText)) {
			fields := strings.SplitN(line, "::", 5)
			if len(fields) == 5 && names[fields[0]] {
				fields[3] = "0"
			}
			text.WriteString(strings.Join(fields, "::"))
		}
		s.writeIfOther(file, text.String())
	}
}

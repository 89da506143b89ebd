package export

import (
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/pack"
	"boundrun/internal/phrase"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
)

// target is what an export is for, in the tags of a .gdextension file.
type target struct {
	system, architecture string
	isDebug              bool
}

func (e exporter) target() target {
	presets, preset := e.Project().ExportPreset(e.Engine().Args.Preset)
	system, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(presets.Text(preset+"/platform")), "/", " "), " ")
	return target{system, presets.Text(preset + ".options/binary_format/architecture"), slices.Contains(e.Words, "--export-debug")}
}

// excuseForeignLibraries excuses what the editor says of the libraries that it would load itself, unless the game gets them too.
// Whether one is missing that the game needs is for checkLibraries to say.
func (t target) excuseForeignLibraries(facts *verdict.Facts) {
	isForThisSystem := t.system == strings.Replace(runtime.GOOS, "darwin", "macos", 1)
	facts.Excuse(verdict.ForeignLibrary, func(e verdict.Error) bool {
		isOfLibrary := strings.HasSuffix(e.Function, "open_dynamic_library") ||
			phrase.HasAnyPrefix(e.Message, "Can't open dynamic library", "Can't resolve symbol", "GDExtension entry point")
		return isOfLibrary && (!isForThisSystem || strings.Contains(e.Message, "FileAccess::exists"))
	})
}

// checkLibraries reports each extension in a pack that lists libraries for the target, of which none is there.
func (t target) checkLibraries(project godot.Project, opened *pack.Pack, facts *verdict.Facts) {
	for _, name := range opened.Names() {
		if path.Ext(name) != ".gdextension" {
			continue
		}
		file := filepath.Join(project.Dir, name)
		text, _ := textfile.Read(file) // the engine has read it
		var listed []string
		for key, value := range godot.ParseConfigFile(text) {
			if tags, isLibrary := strings.CutPrefix(key, "libraries/"); isLibrary && t.fits(strings.Split(tags, ".")) {
				listed = append(listed, strings.Trim(value, `"`))
			}
		}
		isThere := func(library string) bool {
			if strings.HasPrefix(library, "res://") {
				return hasContent(godot.FilePath(library, project.Dir))
			}
			return hasContent(godot.FilePath(library, filepath.Dir(file)))
		}
		if len(listed) > 0 && !slices.ContainsFunc(listed, isThere) {
			message := fmt.Sprintf("the export needs the library %s, which is missing or was not checked out", slices.Min(listed))
			facts.CheckErrors = append(facts.CheckErrors, verdict.Error{Message: message, File: "res://" + name, Count: 1})
		}
	}
}

func (t target) fits(tags []string) bool {
	return slices.Contains(tags, t.system) && !slices.ContainsFunc(tags, func(tag string) bool {
		isOtherArchitecture := phrase.HasAnyPrefix(tag, "x86_", "arm", "rv") && !slices.Contains([]string{tag, "", "universal"}, t.architecture)
		isOtherBuild := (strings.HasSuffix(tag, "debug") && !t.isDebug) || (strings.HasSuffix(tag, "release") && t.isDebug)
		return isOtherArchitecture || isOtherBuild || tag == "editor"
	})
}

// hasContent is false also for the note that Git LFS leaves in a file's place. A library for macOS may be a folder.
func hasContent(library string) bool {
	start := disk.ReadStart(library, 100)
	return disk.IsDir(library) || (len(start) > 0 && !strings.Contains(string(start), "git-lfs"))
}

package importer

import (
	"os"
	"path"
	"slices"
	"strings"

	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// FailedAssets gives an error for each that the engine has marked as not importable. It says so itself only at the first try.
func (s *State) FailedAssets() []verdict.Error {
	assets := s.paths(asset, func(path string) bool { return s.isMarked(path, failed) })
	return assetErrors(assets, "the engine could not import this asset", "repair or remove it; `boundrun import` shows the engine's reason")
}

// NoteUnreadable names the folders that could not be looked into.
func (s *State) NoteUnreadable(facts *verdict.Facts) {
	if len(s.unreadable) > 0 {
		facts.AddNotes("skipped what cannot be read: " + nameAFew(s.unreadable))
	}
}

// leftOut gives the assets that an import, which began at the state before, has not converted.
func (s *State) leftOut(before *State) []string {
	return s.paths(asset, func(path string) bool {
		isSettled := s.now[s.checksumOf(path)] != nil || s.isMarked(path, failed) || s.isMarked(path, skipped)
		return everyEditorImports(path) && !isSettled && !s.isRestampedSince(before, path)
	})
}

// suspects gives the assets that have been converted since the state before, and may have caused one of the errors.
// An importer seldom says which asset it was at.
func (s *State) suspects(before *State, errors []verdict.Error) []string {
	var messages strings.Builder
	for _, e := range errors {
		if !isAboutScript(e) && !isAboutAutoload(e) {
			messages.WriteString(e.Message + "\n")
		}
	}
	converted := s.paths(asset, func(name string) bool { return messages.Len() > 0 && s.isRestampedSince(before, s.checksumOf(name)) })
	suspects := slices.DeleteFunc(slices.Clone(converted), func(name string) bool {
		return isSelfContained(name) && !s.isMarked(name, failed) && !strings.Contains(messages.String(), "/"+path.Base(name)+"'")
	})
	if len(suspects) == 0 && slices.ContainsFunc(errors, isFromImporter) {
		return converted
	}
	return suspects
}

// HasSettingsOfGodot3 reports whether Godot 3 has written an asset's import settings, which Godot 4 would overwrite.
func (s *State) HasSettingsOfGodot3() bool {
	return len(s.paths(sidecar, func(path string) bool { return strings.Contains(s.text(path, largestText), `"res://.import/`) })) > 0
}

// MayAskForRestart reports whether the editor meets other GDExtensions than the last time.
func (s *State) MayAskForRestart() bool {
	return s.version.Major != 3 && s.hasChanged(extension)
}

// originals is what the project's files held before an import.
type originals struct {
	state *State
	sums  map[string]string // of the small ones, which an editor or a plugin may save again as they were
	glsl  map[string]string // the sidecars of .glsl files; empty where there is none
}

// readOriginals reads them.
func (s *State) readOriginals() originals {
	o := originals{state: s, sums: map[string]string{}, glsl: map[string]string{}}
	for path, f := range s.now {
		if f.kind != asset && f.kind < result && f.size <= 1<<20 {
			o.sums[path] = s.sumOfFile(path)
		}
		if suffixOf(path) == ".glsl" {
			o.glsl[path] = s.text(path+".import", largestText)
		}
	}
	return o
}

// changed gives the files that are no longer as they were, apart from project.godot and the import's results.
func (o originals) changed(after *State) []string {
	var changed []string
	for path, f := range o.state.now {
		differs := after.isRestampedSince(o.state, path) && o.sums[path] != after.sumOfFile(path)
		if f.kind < result && (differs || after.now[path] == nil) {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return changed
}

// restoreGLSL takes back what a headless editor before 4.6 does to .glsl files: it cannot import them,
// and marks them as failed, so that no other editor would try. It gives those files.
func (o originals) restoreGLSL() (shaders []string) {
	s := o.state
	for name, text := range o.glsl {
		if sidecarMark(s.text(name+".import", largestText)) != failed {
			continue
		}
		shaders = append(shaders, name)
		_ = os.Remove(s.onDisk(s.checksumOf(name)))
		_ = os.Remove(s.onDisk(name + ".import"))
		if text != "" {
			_ = s.write(name+".import", text)
		}
	}
	s.forgetTimes(shaders)
	slices.Sort(shaders)
	return shaders
}

// nameAFew gives the first few of a project's files, and counts the others.
func nameAFew(paths []string) string {
	const shown = 5
	names := "res://" + strings.Join(paths[:min(len(paths), shown)], ", res://")
	if len(paths) > shown {
		names += " and " + phrase.Count(len(paths)-shown, "more file")
	}
	return names
}

// Package artifact looks at the files that a run wrote or changed: pictures, exports and project.godot.
package artifact

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/lock"
)

// A browser holds a web export's whole pack in memory.
const largePack = 250 * limits.MB

// Outputs is the files that a run must write, and what lay there before it.
type Outputs struct {
	options config.Options
	project string
	wanted  []wantedFiles
	export  string
}

type wantedFiles struct {
	label    string
	pattern  string // absolute
	isExport bool
	before   map[string]fs.FileInfo
}

// ExpectOutputs notes what lies where a run is to write: at the globs of --produces, and at exportPath, which may be empty.
func ExpectOutputs(options config.Options, project, exportPath string) Outputs {
	o := Outputs{options: options, project: project, export: exportPath}
	for _, setting := range options.Produces {
		pattern, _ := setting.Path()
		if strings.HasPrefix(setting.Value, "res://") {
			pattern = godot.FilePath(setting.Value, project)
		}
		o.wanted = append(o.wanted, wantedFiles{label: setting.Value, pattern: pattern, before: matchFiles(pattern)})
	}
	if exportPath != "" {
		o.wanted = append(o.wanted, wantedFiles{label: exportPath, pattern: exportPath, isExport: true, before: matchFiles(exportPath)})
	}
	return o
}

// splitPattern takes as much of a pattern literally as exists, so that folders may have brackets in their names.
func splitPattern(pattern string) (base, glob string) {
	for base = pattern; !disk.Exists(base) && filepath.Dir(base) != base; base = filepath.Dir(base) {
		glob = filepath.Join(filepath.Base(base), glob)
	}
	return base, filepath.ToSlash(glob)
}

// matchFiles finds the files that a pattern names. A folder stands for the files in it.
func matchFiles(pattern string) map[string]fs.FileInfo {
	base, glob := splitPattern(pattern)
	files := map[string]fs.FileInfo{}
	if info, err := os.Stat(base); err == nil && glob == "" && !info.IsDir() {
		files[base] = info
		return files
	}
	names, _ := doublestar.Glob(os.DirFS(base), cmp.Or(glob, "**"), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for _, name := range names {
		path := filepath.Join(base, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !strings.HasPrefix(info.Name(), lock.FileName) {
			files[path] = info
		}
	}
	return files
}

// Check adds to the facts what the run wrote, and what it should have. It gives up when ctx ends.
func (o Outputs) Check(ctx context.Context, facts *verdict.Facts) {
	pictures := pictureCheck{allowFlat: o.options.AllowFlat, allowIdentical: o.options.AllowIdentical, seen: map[string]string{}}
	seen := map[string]bool{}
	for _, wanted := range o.wanted {
		written := wanted.written()
		if len(written) == 0 {
			facts.AddError(wanted.describeAbsence())
		}
		for _, path := range written {
			if seen[path] || ctx.Err() != nil {
				continue
			}
			seen[path] = true
			mayBeEmpty := wanted.isExport && path != o.export
			hasContent := addProduced(path, mayBeEmpty, facts)
			if hasContent && !wanted.isExport {
				facts.CheckErrors = append(facts.CheckErrors, pictures.checkUntil(ctx, path)...)
			}
			if dir := filepath.Dir(path); !wanted.isExport && len(facts.Hints) == 0 && engineSees(dir, o.project) {
				facts.Hints = append(facts.Hints, describeExposure(dir, o.project))
			}
		}
	}
	o.warnOfLargePacks(facts, seen)
}

// addProduced lists a file in the report, and reports whether it has content.
func addProduced(path string, mayBeEmpty bool, facts *verdict.Facts) bool {
	file, err := describeFile(path)
	if err != nil {
		facts.AddError(fmt.Sprintf("cannot read what the run wrote: %v", err), "")
		return false
	}
	facts.Evidence.Produced = append(facts.Evidence.Produced, file)
	if file.Bytes == 0 && !mayBeEmpty {
		facts.AddError(path+" is empty", "")
	}
	return file.Bytes > 0
}

func (w wantedFiles) describeAbsence() (message, hint string) {
	message = "the run wrote no file that matches " + w.label
	base, glob := splitPattern(w.pattern)
	folder, _ := doublestar.SplitPattern(glob)
	switch {
	case len(w.before) > 0:
		return message + "; what lies there is from before", ""
	case folder != ".":
		return fmt.Sprintf("%s, and the folder %s does not exist", message, filepath.Join(base, folder)),
			"the engine makes no folder for a file that it saves"
	default:
		return message, ""
	}
}

func (w wantedFiles) written() []string {
	now := matchFiles(w.pattern)
	maps.DeleteFunc(now, func(path string, info fs.FileInfo) bool {
		return disk.Unchanged(w.before[path], info)
	})
	return slices.Sorted(maps.Keys(now))
}

func (o Outputs) warnOfLargePacks(facts *verdict.Facts, written map[string]bool) {
	if o.export != "" {
		written[strings.TrimSuffix(o.export, filepath.Ext(o.export))+".pck"] = true
	}
	for _, path := range slices.Sorted(maps.Keys(written)) {
		if info, err := os.Stat(path); err == nil && filepath.Ext(path) == ".pck" && limits.Size(info.Size()) > largePack {
			facts.Evidence.Notes = append(facts.Evidence.Notes, fmt.Sprintf(
				"warning: %s is %v, above %v; a browser holds the whole pack in memory", path, limits.Size(info.Size()), largePack))
		}
	}
}

// engineSees reports whether the engine would import and export what lies in dir.
func engineSees(dir, project string) bool {
	inside, ok := disk.Inside(project, dir)
	if project == "" || !ok {
		return false
	}
	for ; inside != "."; inside = filepath.Dir(inside) {
		if strings.HasPrefix(filepath.Base(inside), ".") || disk.IsFile(filepath.Join(project, inside, ".gdignore")) {
			return false
		}
	}
	return true
}

func describeExposure(dir, project string) string {
	if dir == project {
		return "the engine will import what the run wrote into the project; write it to a folder that holds an empty .gdignore"
	}
	return "the engine will import what the run wrote; put an empty .gdignore in " + dir
}

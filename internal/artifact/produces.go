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
	wanted   []wantedFiles
	pictures pictureCheck
	export   string // its path, if that is all that is wanted
}

type wantedFiles struct {
	label   string
	pattern string // absolute
	before  map[string]fs.FileInfo
}

// ExpectOutputs notes what lies at the globs of --produces.
func ExpectOutputs(options config.Options, project string) Outputs {
	o := Outputs{pictures: pictureCheck{options.AllowFlat, options.AllowIdentical, map[string]string{}}}
	for _, setting := range options.Produces {
		pattern, _ := setting.Path()
		if strings.HasPrefix(setting.Value, "res://") {
			pattern = godot.FilePath(setting.Value, project)
		}
		o.wanted = append(o.wanted, wantedFiles{setting.Value, pattern, matchFiles(pattern)})
	}
	return o
}

// ExpectExport notes what lies where an export is to write, if that is known.
func ExpectExport(path string) Outputs {
	if path == "" {
		return Outputs{}
	}
	return Outputs{wanted: []wantedFiles{{path, path, matchFiles(path)}}, export: path}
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
	var all []string
	for _, wanted := range o.wanted {
		written := wanted.written()
		if len(written) == 0 {
			facts.AddError(wanted.describeAbsence())
		}
		all = append(all, written...)
	}
	slices.Sort(all)
	for _, path := range slices.Compact(all) {
		if ctx.Err() == nil {
			o.checkFile(path, facts)
		}
	}
}

func (o Outputs) checkFile(path string, facts *verdict.Facts) {
	file, err := describeFile(path)
	if err != nil {
		facts.AddError(fmt.Sprintf("cannot read what the run wrote: %v", err), "")
		return
	}
	facts.Evidence.Produced = append(facts.Evidence.Produced, file)
	if file.Bytes == 0 && (o.export == "" || path == o.export) { // an exported folder may hold empty files
		facts.AddError(path+" is empty", "")
	} else if o.export == "" {
		if message, hint := o.pictures.check(path); message != "" {
			facts.AddError(message, hint)
		}
	}
	pack := path
	if path == o.export {
		pack = strings.TrimSuffix(path, filepath.Ext(path)) + ".pck"
	}
	if info, err := os.Stat(pack); err == nil && filepath.Ext(pack) == ".pck" && limits.Size(info.Size()) > largePack {
		facts.Evidence.Notes = append(facts.Evidence.Notes, fmt.Sprintf(
			"warning: %s is %v, above %v; a browser holds the whole pack in memory", pack, limits.Size(info.Size()), largePack))
	}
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

package artifact

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// ProjectFile makes sure that nothing is lost when a run rewrites project.godot.
type ProjectFile struct {
	Backup string // the saved copy, once there is one
	before godot.Project
	store  logfile.Store
}

// SnapshotProjectFile remembers project.godot as it is before a run. Before an editor starts,
// it is saved at once, in case boundrun is killed.
func SnapshotProjectFile(project godot.Project, stateDir string, saveNow bool) *ProjectFile {
	f := &ProjectFile{before: project, store: logfile.Store{Dir: filepath.Join(stateDir, "backups")}}
	if saveNow && project.Raw != nil {
		_ = f.save() // Check tries again, and reports
	}
	return f
}

func (f *ProjectFile) save() error {
	if f.Backup != "" {
		return nil
	}
	file, err := logfile.Create(f.store.NewStem(filepath.Base(f.before.Dir)) + "." + godot.ProjectFile)
	if err != nil {
		return err
	}
	f.Backup = file.Name()
	_, err = file.Write(f.before.Raw)
	return errors.Join(err, file.Close())
}

// texts gives the file as it was and as it is, without Godot 3's list of classes, which every import writes.
func (f *ProjectFile) texts() (before, after string) {
	after, _ = textfile.Read(filepath.Join(f.before.Dir, godot.ProjectFile)) // one that is gone has lost everything
	return godot.WithClassesOf("", textfile.Decode(f.before.Raw)), godot.WithClassesOf("", after)
}

// Check notes how the file has changed.
func (f *ProjectFile) Check(facts *verdict.Facts) {
	if f.before.Raw == nil {
		return
	}
	before, after := f.texts()
	if before == after {
		f.Discard()
		return
	}
	if err := f.save(); err != nil {
		facts.AddError(fmt.Sprintf("project.godot changed, and the earlier file could not be saved: %v", err), "")
	}
	if f.store.Crowded() {
		f.store.Trim(nil)
	}
	const shown = 12
	lines := slices.Concat(linesOnlyIn(before, after, "- "), linesOnlyIn(after, before, "+ "))
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+ ;") })
	if more := len(lines) - shown; more > 0 {
		lines = append(lines[:shown], "and "+phrase.Count(more, "more line"))
	}
	facts.AddNotes(strings.Join(slices.Insert(lines, 0, "project.godot changed during the run; the earlier file is "+f.Backup), "\n"))
}

// Discard removes the saved copy, which has turned out to be of no use.
func (f *ProjectFile) Discard() {
	if f.Backup != "" {
		_ = os.Remove(f.Backup) // what stays is pruned
		f.Backup = ""
	}
}

// Dropped gives the settings that the file has lost, and those that it has now.
func (f *ProjectFile) Dropped() (dropped, kept godot.ConfigFile) {
	before, after := f.texts()
	dropped, kept = godot.ParseConfigFile(before), godot.ParseConfigFile(after)
	// Godot 3 saves what override.cfg says in place of the project's own value.
	maps.DeleteFunc(kept, func(key, value string) bool { return value != dropped[key] && value == f.before.Settings[key] })
	maps.DeleteFunc(dropped, func(key, _ string) bool { return kept[key] != "" })
	return dropped, kept
}

// linesOnlyIn gives the lines that another text lacks, each behind a sign. The engine reorders freely, so order is ignored.
func linesOnlyIn(text, other, sign string) []string {
	unmatched := map[string]int{}
	for line := range strings.Lines(other) {
		unmatched[strings.TrimSpace(line)]++
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if unmatched[line]--; unmatched[line] < 0 && line != "" {
			lines = append(lines, sign+line)
		}
	}
	return lines
}

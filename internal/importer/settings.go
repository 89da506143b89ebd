package importer

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/textfile"
)

// Godot 3 keeps its list of classes among the settings.
const (
	classesSetting  = "_global_script_classes"
	classesOfGodot3 = "the list of classes in project.godot"
)

// mark is a setting that the helper script gives the editor, and that so stands in every project.godot which that editor saves.
const mark = "\nsaved_by_boundruns_import="

// GuardSettings undoes each save of project.godot by an editor that has the mark, until stop is called.
// The editor writes the file from what it read at its start, so this keeps both the settings and anybody's later edits.
func GuardSettings(project godot.Project) (stop func()) {
	path := filepath.Join(project.Dir, godot.ProjectFile)
	kept := string(project.Raw)
	var seen disk.Stamp
	look := func() {
		stamp := disk.StampOf(path)
		if stamp == seen && !isFresh(stamp, time.Now()) {
			return
		}
		data, _ := os.ReadFile(path) // it is gone or empty while somebody replaces it
		switch text := string(data); {
		case strings.Contains(text, mark):
			_ = textfile.Replace(path, []byte(godot.WithClassesOf(text, kept))) // the next look tries again
		case text != "":
			kept = text
			seen = stamp
		}
	}
	// An edit that the editor writes over within this time is lost.
	ticker := time.NewTicker(2 * time.Millisecond)
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for {
			select {
			case <-ticker.C:
				look()
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		watching.Wait()
		look()
	}
}

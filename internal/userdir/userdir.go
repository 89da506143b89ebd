package userdir

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

// UserDir is where a project's settings put user:// in a home or, without a project, the folder that holds most games'.
// A game may choose another, so no save depends on it.
func UserDir(home string, project godot.Project) string {
	return filepath.Join(home, environment{}.roots()[0].data, userFolder(project))
}

// RealUserDir is UserDir without boundrun.
func RealUserDir(project godot.Project) string {
	return UserDir(OuterRun().Real.roots()[0].dir, project)
}

func userFolder(project godot.Project) string {
	games := filepath.Join(engineDir("."), gamesFolder)
	if project.Raw == nil {
		return games
	}
	text := func(key string, forbidden ...string) string {
		name := strings.TrimSpace(project.Settings.Text("application/config/" + key))
		for _, part := range append(forbidden, ":", "*", "?", `"`, "<", ">", "|") {
			name = strings.ReplaceAll(name, part, "-")
		}
		if project.Major() != 3 {
			name = strings.TrimRight(name, ".")
		}
		return strings.Trim(strings.ReplaceAll(name, `\`, "/"), "/")
	}
	name := text("name", "/", `\`)
	if name != "" && project.Settings.Bool("application/config/use_custom_user_dir", false) {
		return filepath.Clean(cmp.Or(text("custom_user_dir_name", ".."), name))
	}
	return filepath.Join(games, cmp.Or(name, "[unnamed project]"))
}

// CountWritten counts the files that a game has written to a user:// since Prepare.
func (h Home) CountWritten(userDir string) int {
	const maxFiles = 5000 // bounds the work for a user:// that holds a great many
	enginesOwn := []string{"logs", "shader_cache", "vulkan", "objectdb_snapshots", ".recovery_mode_lock"}
	var seen, written int
	_ = filepath.WalkDir(disk.RealPath(userDir), func(_ string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > maxFiles {
			return fs.SkipAll
		}
		isEngines := seen > 1 && slices.Contains(enginesOwn, entry.Name())
		if isEngines && entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !isEngines && !entry.IsDir() && info.ModTime().UnixNano() >= h.began {
			written++
		}
		return nil
	})
	return written
}

package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// failForLostSettings fails an import for each setting that project.godot has lost, unless it was at its default
// or has a new name. The engine is asked, since only it knows both.
func (j *Job) failForLostSettings(ctx context.Context, t *tree, facts *verdict.Facts) {
	dropped, kept := t.projectFile.Dropped()
	if len(dropped) == 0 {
		return
	}
	if saved, err := j.resave(ctx, t.primary(), dropped); err == nil {
		dropped = saved.Settings
	}
	for _, key := range slices.Sorted(maps.Keys(dropped)) {
		if kept[key] == "" && key != "config_version" {
			facts.CheckErrors = append(facts.CheckErrors, verdict.Error{
				Message: fmt.Sprintf("the import dropped the setting %s=%.200s", key, dropped[key]),
				File:    "res://" + godot.ProjectFile, Count: 1, Hint: "put it back from " + t.projectFile.Backup,
			})
		}
	}
}

// resave has the engine load and save the settings in a throw-away project.
func (j *Job) resave(ctx context.Context, editor *start, settings godot.ConfigFile) (godot.Project, error) {
	dir, err := editor.scratchDir("settings")
	if err != nil {
		return godot.Project{}, err
	}
	text := fmt.Sprintf("config_version=%d\n", cmp.Or(editor.engine.version.Major, 4)+1)
	for key, value := range settings {
		text += fmt.Sprintf("%q=%s\n", key, value)
	}
	if err := os.WriteFile(filepath.Join(dir, godot.ProjectFile), []byte(text), 0o600); err != nil {
		return godot.Project{}, err
	}
	base := *editor.program
	if base.project, err = godot.OpenProject(dir); err != nil {
		return godot.Project{}, err
	}
	saver := base.withArgs()
	saver.helper = &godot.Helper{Script: "boundrun_save.gd", OnlyLoads: true}
	j.runPrograms(ctx, saver) // if that fails, the settings are as they were
	return godot.OpenProject(dir)
}

package run

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"boundrun/internal/artifact"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// snapshotProjectFile keeps project.godot as it is before a run.
func (j *Job) snapshotProjectFile(p *program) *artifact.ProjectFile {
	file := artifact.SnapshotProjectFile(p.project, j.lastingDir)
	if p.kind.usesEditor() {
		file.BackUp() // now, in case boundrun is killed
	}
	return file
}

// inspectProjectFile notes a change to project.godot, and fails an import that lost a setting.
func (j *Job) inspectProjectFile(ctx context.Context, t *tree, facts *verdict.Facts) {
	primary := t.primary()
	dropped, kept := t.projectFile.Check(facts)
	imported := primary.kind == importing && facts.Result.Ending.Completed()
	if len(dropped) == 0 || !imported {
		return
	}
	lost := j.lostSettings(ctx, primary, dropped, kept)
	for _, key := range slices.Sorted(maps.Keys(lost)) {
		facts.CheckErrors = append(facts.CheckErrors, verdict.Error{
			Message: fmt.Sprintf("the import dropped the setting %s=%.200s", key, lost[key]),
			File:    "res://" + godot.ProjectFile, Count: 1, Hint: "put it back from " + t.projectFile.Backup,
		})
	}
}

// lostSettings gives the dropped settings that were not at their defaults, and were not kept under a new name.
// The engine is asked, since only it knows both.
func (j *Job) lostSettings(ctx context.Context, importer *start, dropped, kept godot.Settings) godot.Settings {
	lost := j.resave(ctx, importer, dropped)
	maps.DeleteFunc(lost, func(key, _ string) bool { return kept[key] != "" })
	if len(lost) > 0 {
		alwaysSaved := j.resave(ctx, importer, nil)
		maps.DeleteFunc(lost, func(key, value string) bool { return alwaysSaved[key] == value })
	}
	return lost
}

// resave has the engine load and save the settings in a throw-away project. If that fails, they come back as they are.
func (j *Job) resave(ctx context.Context, importer *start, settings godot.Settings) godot.Settings {
	dir, err := importer.scratchDir("settings")
	if err != nil || importer.engine.isFlatpak {
		return settings
	}
	text := "config_version=5\n"
	if importer.engine.version.Major == 3 {
		text = "config_version=4\n"
	}
	for key, value := range settings {
		text += fmt.Sprintf("%q=%s\n", key, value)
	}
	if os.WriteFile(filepath.Join(dir, godot.ProjectFile), []byte(text), 0o600) != nil {
		return settings
	}
	base := *importer.program
	base.project, err = godot.OpenProject(dir)
	if err != nil {
		return settings
	}
	saver := base.withArgs()
	saver.helper = &godot.Helper{Script: "boundrun_save.gd", OnlyLoads: true}
	saver.options.Limits.Timeout = versionLimit
	t, err := j.prepare(saver)
	if err != nil {
		return settings
	}
	t.supervise(ctx)
	saved, err := godot.OpenProject(dir)
	if err != nil {
		return settings
	}
	return saved.Settings
}

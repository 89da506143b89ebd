package godot

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/phrase"
)

// HasCrashReporter reports whether the project in dir has an addon or settings that would report a crash.
func HasCrashReporter(dir string) bool {
	if dir == "" {
		return false
	}
	namesReporter := func(text string) bool {
		return phrase.ContainsAny(strings.ToLower(text), "sentry", "bugsplat", "bugsnag", "backtrace", "crashpad", "breakpad", "crashlytics",
			"crashreport", "crash_report", "crash-report", "crashhandler", "crash_handler")
	}
	project, _ := OpenProject(dir)
	for key, value := range project.Settings {
		isReportersKey := !strings.HasPrefix(key, "debug/") && namesReporter(key)
		if isReportersKey || (strings.HasPrefix(key, "autoload/") && namesReporter(value)) {
			return true
		}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".csproj" && namesReporter(string(disk.ReadStart(filepath.Join(dir, entry.Name()), 1<<20))) {
			return true
		}
	}
	extensions, _ := os.ReadFile(filepath.Join(project.DataDir(4), "extension_list.cfg"))
	addons, _ := os.ReadDir(filepath.Join(dir, "addons"))
	return namesReporter(string(extensions)) || slices.ContainsFunc(addons, func(addon fs.DirEntry) bool { return namesReporter(addon.Name()) })
}

package godot

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/phrase"
)

// HasCrashReporter reports whether the project in dir has an addon or settings that would report a crash.
func HasCrashReporter(dir string) bool {
	if dir == "" {
		return false
	}
	project, _ := OpenProject(dir)
	names, _ := fs.Glob(os.DirFS(dir), "addons/*")
	for key, value := range project.Settings {
		if strings.HasPrefix(key, "autoload/") {
			names = append(names, value)
		}
		if !strings.HasPrefix(key, "debug/") {
			names = append(names, key)
		}
	}
	csharp, _ := fs.Glob(os.DirFS(dir), "*.csproj")
	for _, file := range append(csharp, ".godot/extension_list.cfg", "godot/extension_list.cfg") {
		names = append(names, string(disk.ReadStart(filepath.Join(dir, file), 1<<20)))
	}
	return phrase.ContainsAny(strings.ToLower(strings.Join(names, " ")), "sentry", "bugsplat", "bugsnag", "backtrace", "crashpad", "breakpad",
		"crashlytics", "crashreport", "crash_report", "crash-report", "crashhandler", "crash_handler")
}

package render

import (
	"fmt"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// annotation gives the GitHub Actions command that shows an error or a warning on its line, or nothing outside a workspace.
func (s *summary) annotation(level string, e verdict.Error) string {
	if s.style.Workspace == "" {
		return ""
	}
	properties := ""
	if file, isInside := repositoryPath(e.File, s.report.Project, s.style.Workspace); isInside {
		properties = " file=" + strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(clipped(file, lineBytes))
		if e.Line > 0 {
			properties += fmt.Sprintf(",line=%d", e.Line)
		}
	}
	lines := strings.Split(phrase.Clip(e.Message, lineBytes/2), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(logfile.Printable(line), "%", "%25")
	}
	return "::" + level + properties + "::" + strings.Join(lines, "%0A") + "\n"
}

// repositoryPath gives a file's path from the top of the workspace, if it lies there.
func repositoryPath(file, project, workspace string) (path string, isInside bool) {
	file, _, _ = strings.Cut(file, "::") // a script that is built into a scene
	switch {
	case disk.IsFile(file): // as the user named it, such as an article
		file, _ = filepath.Abs(file)
		file = disk.RealPath(file)
	case file != "" && project != "":
		file = godot.FilePath(file, disk.RealPath(project))
	default:
		return "", false
	}
	inside, isInside := disk.Inside(disk.RealPath(workspace), file)
	return filepath.ToSlash(inside), isInside
}

package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

// A repository's game lies no deeper than this.
const maxProjectDepth = 3

// workspace is the folder that gets init's files, and the project that they are about. The folder is the
// project's own, unless init is run at the top of a repository: that is where agents are started.
type workspace struct {
	dir     string
	project godot.Project
}

func openWorkspace(workingDir, namedProject string) (workspace, error) {
	dir := disk.RealPath(workingDir)
	projectDir, err := FindProject(dir, namedProject)
	if err != nil {
		return workspace{}, err
	}
	project, err := godot.OpenProject(projectDir)
	if _, isBelow := disk.Inside(dir, projectDir); isBelow && isRepositoryTop(dir) {
		return workspace{dir, project}, err
	}
	return workspace{projectDir, project}, err
}

// FindProject takes the named project, or the one project of a repository at whose top it starts, or else the nearest above.
func FindProject(dir, named string) (string, error) {
	if named != "" {
		project := disk.RealPath(godot.FilePath(named, dir))
		if !godot.IsProject(project) {
			return "", fmt.Errorf("--project %s holds no %s; want the project's folder, as in --project game", named, godot.ProjectFile)
		}
		return project, nil
	}
	if isRepositoryTop(dir) && !godot.IsProject(dir) {
		below := projectsBelow(dir, "", maxProjectDepth)
		if len(below) > 1 {
			return "", fmt.Errorf("there are %d projects here; choose one, as in --project %s or --project %s", len(below), below[0], below[1])
		}
		if len(below) == 1 {
			return filepath.Join(dir, below[0]), nil
		}
	}
	project := godot.NearestProject(dir)
	if project == "" {
		return "", fmt.Errorf("no %s was found at or above %s; run this in a Godot project, or name one with --project DIR", godot.ProjectFile, dir)
	}
	return project, nil
}

// projectsBelow gives paths from top, of the projects at most depth folders below its folder dir.
func projectsBelow(top, dir string, depth int) (projects []string) {
	entries, _ := os.ReadDir(filepath.Join(top, dir)) // a folder that cannot be read holds no project for us
	for _, entry := range entries {
		name := entry.Name()
		holdsOthersCode := strings.HasPrefix(name, ".") || name == "node_modules" || name == "addons"
		if !entry.IsDir() || holdsOthersCode {
			continue
		}
		folder := filepath.Join(dir, name)
		if godot.IsProject(filepath.Join(top, folder)) {
			projects = append(projects, folder)
		} else if depth > 1 {
			projects = append(projects, projectsBelow(top, folder, depth-1)...)
		}
	}
	return projects
}

// relative gives the way from the workspace's folder to a path in it, with slashes.
func (w workspace) relative(path string) string {
	inside, _ := disk.Inside(w.dir, path)
	return filepath.ToSlash(inside)
}

func isRepositoryTop(dir string) bool {
	return hasEntry(filepath.Join(dir, ".git"))
}

// hasEntry holds for a link that leads nowhere, too.
func hasEntry(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

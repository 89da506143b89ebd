package run

import (
	"path/filepath"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

// configStart is the folder from which boundrun.toml is looked for: the project's, if the request names one.
func (r Request) configStart() string {
	if named := r.Resolve("project").Project; named != "" {
		return named
	}
	return r.workDir()
}

// workDir is where the request does its work: the folder that the engine moves to, or that holds the file that a subcommand names.
func (r Request) workDir() string {
	if r.engine != nil {
		return r.engine.parsed.Dir
	}
	if r.Task != config.Run && len(r.Words) > 0 {
		if project := godot.NearestProject(godot.FilePath(r.Words[0], r.Dir)); project != "" {
			return project
		}
	}
	return r.Dir
}

// ProjectDir is the project that the request is about, or empty.
func (r Request) ProjectDir() string {
	if options := r.Resolve("project"); options.Project != "" && !r.outranksProjectKey(options) {
		return options.Project
	}
	return godot.NearestProject(r.workDir())
}

// outranksProjectKey reports whether the request works in another project than boundrun.toml names at its top.
// That key is for those who stand outside every project of the repository.
func (r Request) outranksProjectKey(options config.Options) bool {
	if options.Origins["project"] != config.FromFile {
		return false
	}
	own := godot.NearestProject(r.workDir())
	_, inRepository := disk.Inside(filepath.Dir(r.File.Path), own)
	return own != "" && inRepository && disk.RealPath(own) != disk.RealPath(options.Project)
}

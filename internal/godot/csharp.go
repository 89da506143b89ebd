package godot

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/textfile"
)

// CSharpProjects gives the path of the .csproj whose assembly the engine plays, or of each that it might be.
// A solution would not do: it may hold servers and tools, or be missing from a fresh clone.
func (p Project) CSharpProjects() []string {
	if p.Dir == "" {
		return nil
	}
	beside := csharpProjectsIn(p.Dir)
	if len(beside) == 0 {
		return withGodotSDK(p.ownFiles(".csproj"))
	}
	assembly := cmp.Or(
		p.Settings.Text("dotnet/project/assembly_name"),
		p.Settings.Text("mono/project/assembly_name"),
		p.Settings.Text("application/config/name"),
	)
	for _, file := range beside {
		if strings.EqualFold(filepath.Base(file), assembly+".csproj") {
			return []string{file}
		}
	}
	if games := withGodotSDK(beside); len(games) > 0 {
		return games
	}
	return beside
}

// HasOwnCSharp reports whether the project holds C# outside its addons.
func (p Project) HasOwnCSharp() bool {
	return len(p.ownFiles(".cs")) > 0
}

// ownFiles gives the paths of the files with that extension outside the addons.
func (p Project) ownFiles(extension string) (files []string) {
	listing, _ := p.List() // what cannot be read cannot be built either
	for _, name := range listing.Files {
		if strings.EqualFold(filepath.Ext(name), extension) && !strings.HasPrefix(name, "addons/") {
			files = append(files, filepath.Join(p.Dir, name))
		}
	}
	return files
}

// LacksCSharp reports whether the engine is known to be a build without C#.
func (v Version) LacksCSharp() bool {
	return v.Known() && !strings.Contains(v.Text, ".mono")
}

func isCSharpProject(file string) bool {
	return strings.EqualFold(filepath.Ext(file), ".csproj") && !strings.HasPrefix(filepath.Base(file), ".") && disk.IsFile(file)
}

func csharpProjectsIn(dir string) (files []string) {
	entries, _ := os.ReadDir(dir) // what cannot be read cannot be built either
	for _, entry := range entries {
		if file := filepath.Join(dir, entry.Name()); isCSharpProject(file) {
			files = append(files, file)
		}
	}
	return files
}

func withGodotSDK(csprojs []string) []string {
	return slices.DeleteFunc(slices.Clone(csprojs), func(csproj string) bool {
		text, _ := textfile.Read(csproj)
		return !strings.Contains(text, "Godot.NET.Sdk")
	})
}

// LastCSharpBuild gives the modification time of the newest assembly that the engine would play, or 0.
func (p Project) LastCSharpBuild() (last int64) {
	for _, dir := range []string{filepath.Join(p.DataDir(4), "mono"), filepath.Join(p.Dir, ".mono")} {
		entries, _ := disk.ReadFolder(filepath.Join(dir, "temp", "bin", "Debug"))
		for _, entry := range entries {
			if filepath.Ext(entry.Name) == ".dll" {
				last = max(last, entry.Modified)
			}
		}
	}
	return last
}

// UnbuiltCSharp names a file of the game's C# that is newer than its assembly, or is empty.
// Running a game does not build it: the engine plays the last assembly.
func (p Project) UnbuiltCSharp() string {
	built := p.LastCSharpBuild()
	for _, csproj := range withReferences(p.CSharpProjects()) {
		sources := csharpSources(filepath.Dir(csproj))
		if built != 0 { // an engine leaves a .csproj behind in projects that have no C#
			sources = append(sources, csproj)
		}
		for _, file := range sources {
			if disk.StampOf(file).Modified > built {
				return ResourcePath(file, p.Dir)
			}
		}
	}
	return ""
}

// withReferences adds the libraries that are built along with the given projects.
func withReferences(csprojs []string) []string {
	reference := regexp.MustCompile(`<ProjectReference\s[^>]*Include=["']([^"']+)`)
	for i := 0; i < len(csprojs); i++ {
		text, _ := textfile.Read(csprojs[i])
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			library := FilePath(strings.ReplaceAll(match[1], `\`, "/"), filepath.Dir(csprojs[i]))
			isListed := slices.ContainsFunc(csprojs, func(listed string) bool { return disk.SameFile(listed, library) })
			if isCSharpProject(library) && !isListed {
				csprojs = append(csprojs, library)
			}
		}
	}
	return csprojs
}

// csharpSources lists the code of the .csproj in a folder. The compiler heeds no .gdignore.
func csharpSources(dir string) (files []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		switch {
		case err != nil || name == ".": // what cannot be read cannot be built either
		case entry.IsDir() && holdsOtherCode(path):
			return fs.SkipDir
		case filepath.Ext(name) == ".cs":
			files = append(files, path)
		}
		return nil
	})
	return files
}

// holdsOtherCode reports whether a folder is hidden, holds what a build writes, or has a .csproj of its own.
func holdsOtherCode(dir string) bool {
	name := filepath.Base(dir)
	return strings.HasPrefix(name, ".") || name == "bin" || name == "obj" || len(csharpProjectsIn(dir)) > 0
}

package userdir

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/platform"
)

// system decides where an engine keeps its files. Tests choose another one's layout.
var system = runtime.GOOS

// root is a folder that a variable names, and below which an engine keeps files.
type root struct {
	variable string
	dir      string
	inHome   string // where its mirror lies in a Home

	// The ways from dir to where programs keep their data, settings and caches, or empty for what lies elsewhere.
	data, config, caches string
}

// environment holds variables by name.
type environment map[string]string

// roots lists the root with user:// first.
func (env environment) roots() []root {
	switch system {
	case "windows":
		return []root{
			{variable: "APPDATA", dir: env["APPDATA"], data: ".", config: "."},
			{variable: "LOCALAPPDATA", dir: env["LOCALAPPDATA"], inHome: filepath.Join(ownFolder, "cache"), caches: "."},
		}
	case "darwin":
		support := filepath.Join("Library", "Application Support")
		return []root{{variable: "HOME", dir: env["HOME"], data: support, config: support, caches: filepath.Join("Library", "Caches")}}
	default:
		return []root{
			{variable: "XDG_DATA_HOME", dir: env.xdgDir("XDG_DATA_HOME", ".local/share"), data: "."},
			{variable: "XDG_CONFIG_HOME", dir: env.xdgDir("XDG_CONFIG_HOME", ".config"), inHome: filepath.Join(ownFolder, "config"), config: "."},
			{variable: "XDG_CACHE_HOME", dir: env.xdgDir("XDG_CACHE_HOME", ".cache"), inHome: filepath.Join(ownFolder, "cache"), caches: "."},
		}
	}
}

func (env environment) xdgDir(variable, inHome string) string {
	if filepath.IsAbs(env[variable]) {
		return env[variable]
	}
	return filepath.Join(env["HOME"], inHome)
}

// engineDir is the engine's own folder in one of a root's places.
func engineDir(place string) string {
	if system == "linux" {
		return filepath.Join(place, "godot")
	}
	return filepath.Join(place, "Godot")
}

func (r root) canWrite(place string) bool {
	return place == "" || platform.CheckWritable(filepath.Join(r.dir, engineDir(place))) == nil
}

// leadsTo reports whether an engine would find the other root's saves or settings here, by any name or link.
func (r root) leadsTo(other root, userDir string) bool {
	shared := []string{".", engineDir(r.data), engineDir(r.config), userDir}
	return filepath.Clean(r.dir) == filepath.Clean(other.dir) || slices.ContainsFunc(shared, func(path string) bool {
		return disk.SameFile(filepath.Join(r.dir, path), filepath.Join(other.dir, path))
	})
}

// knownTools are the folders in the data folder that belong to known tools. Any other may be a game's user://.
var knownTools = []string{
	"asdf", "mise", "rtx", "aquaproj-aqua", "gdvm", "godotenv", "godots", "gvm", "nix", "flatpak", "scoop", "Steam",
	"dotnet", "NuGet", "Microsoft", "powershell", "Xamarin", "JetBrains", "kotlin", "Google", "Blender", "Blender Foundation",
	"npm", "pnpm", "fnm", "nvm", "yarn", "Python", "pip", "pipx", "uv", "pypoetry", "pdm", "hatch", "virtualenv", "virtualenvs",
	"gem", "go", "direnv", "containers", "docker", "Docker", "gh", "GitHub CLI", "gcloud", "itch", "gnupg", "keyrings", "pki",
	"fonts", "icons", "mime", "applications", "vulkan", "Trash",
}

// toolFolders adds to knownTools the folders that hold programs on PATH.
func (r root) toolFolders() []string {
	tools := slices.Clone(knownTools)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if inside, ok := disk.Inside(filepath.Join(r.dir, r.data), dir); ok {
			tools = append(tools, topFolder(inside))
		}
	}
	return tools
}

func topFolder(path string) string {
	top, _, _ := strings.Cut(path, string(filepath.Separator))
	return top
}

// toolVariables name the real folders of tools that write those paths into a project, where they outlast a mirror.
func (env environment) toolVariables() []string {
	data := env.xdgDir("XDG_DATA_HOME", ".local/share")
	entries := []string{"MISE_DATA_DIR=" + data + "/mise", "UV_PYTHON_INSTALL_DIR=" + data + "/uv/python", "UV_TOOL_DIR=" + data + "/uv/tools"}
	switch {
	case system == "windows" || !filepath.IsAbs(data):
		return nil
	case system == "darwin":
		entries = append(entries, "DOTNET_CLI_HOME="+env["HOME"])
	default:
		entries = append(entries, "PNPM_HOME="+data+"/pnpm")
	}
	return slices.DeleteFunc(entries, func(entry string) bool {
		variable, _, _ := strings.Cut(entry, "=")
		return os.Getenv(variable) != ""
	})
}

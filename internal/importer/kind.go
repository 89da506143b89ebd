package importer

import (
	"path"
	"slices"
	"strings"

	"boundrun/internal/godot"
)

// kind is what a file is to an import, and so what of it counts.
type kind byte

// Changes are told in this order. The record stores the numbers.
const (
	unrelated     kind = iota
	asset              // its content
	sidecar            // an asset's .import: its content
	ingredient         // read with an asset beside it, as a .mtl is: its content
	extension          // a .gdextension, or a class in a native library: its content
	opaque             // a binary resource: its uid; or what a plugin may import: that it exists
	unusualScript      // one whose header only the editor can read: that header
	importScript       // one that takes part in importing: its content
	plainScript        // the class that it declares
	textResource       // its uid
	uidFile            // the uid of the file beside it
	result             // what the engine has made of an asset: its content
	list               // the engine's list of classes, of uids or of extensions: its content
	circumstance       // no file, but a setting or the like
)

// classifier tells the kinds of one project's files.
type classifier struct {
	imported   map[string]bool // the file extensions that have a sidecar somewhere
	hasPlugins bool
}

func newClassifier(project godot.Project, folders []godot.Folder) classifier {
	c := classifier{imported: map[string]bool{}, hasPlugins: project.EditorPlugins() != ""}
	for _, folder := range folders {
		for _, file := range folder.Files {
			if name, isSidecar := strings.CutSuffix(file.Name, ".import"); isSidecar {
				c.imported[suffixOf(name)] = true
			}
			c.hasPlugins = c.hasPlugins || strings.HasSuffix(file.Name, ".gdextension")
		}
	}
	return c
}

func (c classifier) kindOf(name string) kind {
	suffix := suffixOf(name)
	switch suffix {
	case ".gd":
		return plainScript // until it has been read
	case ".uid":
		return uidFile
	case ".tscn", ".tres":
		return textResource
	case ".scn", ".res", ".material", ".mesh", ".anim", ".theme", ".meshlib":
		return opaque
	case ".import":
		return sidecar
	case ".translation":
		return result
	case ".gdextension", ".gdns":
		return extension
	case ".mtl":
		return ingredient
	case ".obj", ".dae", ".gltf", ".glb", ".fbx", ".blend", ".escn", ".csv", ".glsl":
		return asset
	}
	switch {
	case c.imported[suffix] || isSelfContained(name):
		return asset
	case suffix == ".bin" && c.imported[".gltf"]:
		return ingredient
	case c.hasPlugins && !slices.Contains(neverAssets, suffix):
		return opaque
	default:
		return unrelated
	}
}

// These are common in projects, or written by runs. A plugin's first import shows if it takes one of them after all.
var neverAssets = []string{
	"", ".godot", ".cs", ".gdshader", ".gdshaderinc", ".shader", ".cfg", ".md", ".txt", ".log", ".json", ".toml", ".yml", ".yaml",
	".xml", ".html", ".css", ".js", ".tmp", ".out", ".sh", ".ps1", ".bat", ".cmd", ".py", ".csproj", ".sln", ".pck", ".zip", ".wasm",
}

// isSelfContained recognises pictures, sounds and fonts. They need no other file, and are imported whole or marked as failed.
func isSelfContained(name string) bool {
	return everyEditorImports(name) || slices.Contains([]string{
		".svgz", ".bmp", ".tga", ".hdr", ".exr", ".mp3", ".mp2", ".mp1", ".ttf", ".ttc", ".otf", ".otc", ".woff", ".woff2", ".pfb", ".pfm", ".fnt", ".font",
	}, suffixOf(name))
}

// everyEditorImports leaves out the kinds of asset for which some version or build has no importer.
func everyEditorImports(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg", ".webp", ".wav", ".ogg"}, suffixOf(name))
}

func suffixOf(name string) string {
	return strings.ToLower(path.Ext(name))
}

// isTestReport recognises the folders report_1, report_2 and so on. gdUnit4 writes one, with a logo in it, at every run.
func isTestReport(project godot.Project, folder godot.Folder) bool {
	_, rest, _ := strings.Cut(folder.Prefix, "report_")
	number, _, _ := strings.Cut(rest, "/")
	return number != "" && strings.Trim(number, "0123456789") == "" && project.HasAddon("gdUnit4")
}

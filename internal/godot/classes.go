package godot

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/textfile"
)

// Class is a script that declares a global name.
type Class struct {
	Name string
	Base string // as written: a class, or a path in quotes
	Path string
}

// Classes reads the global classes from the project's scripts, whether or not an import has seen them.
func (p Project) Classes(listing Listing) []Class {
	var classes []Class
	for _, file := range listing.Files {
		if !strings.EqualFold(path.Ext(file), ".gd") {
			continue
		}
		if class := p.ReadClass("res://" + file); class.Name != "" {
			classes = append(classes, class)
		}
	}
	return classes
}

// ReadClass reads what a script declares. The name is empty if it is no global class.
func (p Project) ReadClass(resource string) Class {
	source, _ := textfile.Read(filepath.Join(p.Dir, strings.TrimPrefix(resource, "res://"))) // the engine reports an unreadable one
	class := readClass(source)
	class.Path = resource
	return class
}

// ScriptBase gives what a script's source extends, or empty.
func ScriptBase(source string) string {
	return readClass(source).Base
}

func readClass(source string) Class {
	header := gdscript.ReadHeader(source)
	return Class{Name: header.Name, Base: header.Base}
}

// ClassCachePath is where Godot 4 lists the global classes.
func (p Project) ClassCachePath() string {
	return filepath.Join(p.DataDir(4), classCache)
}

// RegisteredClasses is the list of global classes that the last import wrote, as text.
func (p Project) RegisteredClasses() string {
	cache, _ := os.ReadFile(p.ClassCachePath())
	return string(cache) + p.Settings["_global_script_classes"]
}

package godot

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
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
	source, _ := textfile.Read(FilePath(resource, p.Dir)) // the engine reports an unreadable one
	header := gdscript.ReadHeader(source)
	return Class{Name: header.Name, Base: header.Base, Path: resource}
}

// RegisteredClasses is the list of global classes that the last import wrote, as text.
func (p Project) RegisteredClasses() string {
	cache, _ := os.ReadFile(filepath.Join(p.DataDir(4), classCache))
	return string(cache) + p.Settings["_global_script_classes"]
}

// WithClassesOf gives the text of a project.godot with another's list of classes, which Godot 3 keeps there.
func WithClassesOf(other, text string) string {
	if !strings.Contains(text, "_global_script_class") && !strings.Contains(other, `"class": `) {
		return text
	}
	classes := regexp.MustCompile(`(?ms)^_global_script_class\w+=.*?[\]}]\r?$\n?`)
	list := strings.Join(classes.FindAllString(other, -1), "")
	if strings.Contains(text, "\r\n") && !strings.Contains(list, "\r\n") {
		list = strings.ReplaceAll(list, "\n", "\r\n")
	}
	at := regexp.MustCompile(`(?m)^_global_script_class|^\[|^[^\n]*\z`).FindStringIndex(text)[0]
	return text[:at] + list + classes.ReplaceAllString(text[at:], "")
}

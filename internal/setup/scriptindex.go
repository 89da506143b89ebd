package setup

import (
	"path"
	"slices"
	"strings"
)

// scriptIndex is what a project's scripts extend.
type scriptIndex struct {
	bases map[string]string // by class name and by res:// path; a base is one of those too
	own   []string          // the scripts outside addons/
}

func (s survey) readScripts() scriptIndex {
	scripts := filter(s.files, func(file string) bool { return path.Ext(file) == ".gd" })
	index := scriptIndex{map[string]string{}, filter(scripts, isOwn)}
	for _, file := range scripts {
		class := s.project.ReadClass("res://" + file)
		base := strings.Trim(class.Base, `"'`)
		if base != class.Base && !strings.Contains(base, "://") { // a path from the script's folder
			base = "res://" + path.Join(path.Dir(file), base)
		}
		index.bases[class.Path] = base
		if class.Name != "" {
			index.bases[class.Name] = class.Path
		}
	}
	return index
}

// descendantsOf lists the project's own scripts that come down from any of the bases.
func (index scriptIndex) descendantsOf(bases ...string) []string {
	const maxAncestors = 32 // broken scripts may extend each other
	return filter(index.own, func(file string) bool {
		ancestor := "res://" + file
		for range maxAncestors {
			ancestor = index.bases[ancestor]
			if slices.Contains(bases, ancestor) {
				return true
			}
		}
		return false
	})
}

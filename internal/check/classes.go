package check

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
)

// classOutline is one of the engine's classes, without what it inherits.
type classOutline struct {
	Base    string                           `json:"base"`
	Members map[string]*gdscript.Declaration `json:"members"`
}

// class is one of the engine's, or one that a script declares.
type class struct {
	name    string
	file    string // of its script
	base    *class
	members map[string]*gdscript.Declaration

	isOpaque          bool // it may have any member, as C# does
	addsChildrenEarly bool // in _init, which runs before the scene's own children come
	placements        []placement
}

// classes is all the classes of the engine and the project.
type classes struct {
	ofEngine map[string]*class
	ofFile   map[string]*class
	ofText   map[*gdscript.Class]*class
	byName   map[string][]*class // inner classes may share a name
	definers map[string][]*class // by the name of a member
	opaque   *class
}

func newClasses(in *inspection) *classes {
	all := &classes{
		ofEngine: map[string]*class{}, ofFile: map[string]*class{}, ofText: map[*gdscript.Class]*class{},
		byName: map[string][]*class{}, definers: map[string][]*class{}, opaque: &class{isOpaque: true},
	}
	for name, outline := range in.answer.Classes {
		all.ofEngine[name] = all.add(&class{name: name, members: outline.Members})
	}
	for name, outline := range in.answer.Classes {
		all.ofEngine[name].base = all.ofEngine[outline.Base]
	}
	files := sortedKeys(in.scriptText)
	for _, file := range files {
		for _, text := range in.scriptText[file].Classes {
			all.ofText[text] = all.add(&class{name: cmp.Or(text.Name, file), file: file, members: text.Members})
		}
		all.ofFile[file] = all.ofText[in.scriptText[file].Classes[0]]
	}
	for _, file := range files {
		for _, text := range in.scriptText[file].Classes {
			c, base := all.ofText[text], all.baseOf(text.Base, file, in.project)
			if c.base = all.opaque; !base.inLineage(func(other *class) bool { return other == c }) { // scripts may extend each other in a circle
				c.base = base
			}
		}
	}
	return all
}

func (all *classes) add(c *class) *class {
	all.byName[c.name] = append(all.byName[c.name], c)
	for name := range c.members {
		all.definers[name] = append(all.definers[name], c)
	}
	return c
}

func (all *classes) baseOf(written, file string, p *project) *class {
	path, inner, isPath := strings.Cut(strings.TrimPrefix(written, `"`), `"`)
	switch {
	case written == "":
		return cmp.Or(all.ofEngine["RefCounted"], all.engineClass("Reference"))
	case isPath && inner == "":
		return cmp.Or(all.ofFile[p.resolve(path, file)], all.opaque)
	default:
		return all.named(written[strings.LastIndex(written, ".")+1:], file)
	}
}

// named gives the class that a name stands for in a script.
func (all *classes) named(name, file string) *class {
	found := all.byName[name]
	if own := slices.IndexFunc(found, func(c *class) bool { return c.file == file }); own >= 0 {
		return found[own]
	}
	if len(found) != 1 || (object{all.ofFile[file]}).member(name) != nil { // a constant may hold a script
		return all.opaque
	}
	return found[0]
}

func (all *classes) engineClass(name string) *class {
	return cmp.Or(all.ofEngine[name], all.opaque)
}

// withScript gives what an object is, whose class may be an heir of the one that its script extends.
func (all *classes) withScript(className, script string) object {
	if script == "" {
		return object{all.engineClass(className)}
	}
	return object{cmp.Or(all.ofFile[script], all.opaque), all.engineClass(className)}
}

func (c *class) inLineage(fits func(*class) bool) bool {
	for ; c != nil; c = c.base {
		if fits(c) {
			return true
		}
	}
	return false
}

// extends is false only if it is known that the class is neither the other nor an heir of it.
func (c *class) extends(other *class) bool {
	return other.isOpaque || c.inLineage(func(each *class) bool { return each == other || each.isOpaque })
}

func (c *class) engineBase() *class {
	for c.file != "" {
		c = c.base
	}
	return c
}

// object is the classes whose members a value has. With none, nothing is known of it.
type object []*class

func (o object) inLineage(fits func(*class) bool) bool {
	return slices.ContainsFunc(o, func(c *class) bool { return c.inLineage(fits) })
}

func (o object) member(name string) (found *gdscript.Declaration) {
	o.inLineage(func(c *class) bool {
		found = c.members[name]
		return found != nil
	})
	return found
}

// lacks reports whether it is known that the object has no such member.
func (o object) lacks(name string) bool {
	return len(o) > 0 && o.member(name) == nil && !o.inLineage(func(c *class) bool { return c.isOpaque })
}

// namesOf lists the members of the given kinds.
func (o object) namesOf(kinds ...gdscript.DeclarationKind) func() []string {
	return func() (names []string) {
		o.inLineage(func(c *class) bool {
			for name, d := range c.members {
				if slices.Contains(kinds, d.Kind) {
					names = append(names, name)
				}
			}
			return false
		})
		return names
	}
}

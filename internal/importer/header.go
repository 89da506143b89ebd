package importer

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// plainHeader matches the statements of a header that leaves no doubt of what the editor makes of it.
var plainHeader = sync.OnceValue(func() *regexp.Regexp {
	const annotations = `(?:@ (?:tool|abstract|static_unload|icon \( "(?:res://)?[\w./ -]+" \))\s)*`
	const name = `[A-Z]\w*`
	return regexp.MustCompile(`^` + annotations + `(?:class_name ` + name + `(?:\sextends ` + name + `)?|extends ` + name + `\nclass_name ` + name + `)$`)
})

// readScript gives a script its kind, and as its meaning the header or its entry in the list of classes.
func (s *State) readScript(f *file) {
	source := s.text(f.path, largestText)
	if !phrase.ContainsAny(source, "class_name", "Import") {
		return
	}
	class := gdscript.ReadHeader(source)
	if strings.HasPrefix(class.Base, "Editor") && strings.Contains(class.Base, "Import") {
		f.kind = importScript
		f.meaning = sumOfText(source)
		return
	}
	if class.Name == "" {
		return
	}
	header := headerOf(source, class)
	// The editor loads a ResourceFormatLoader, which may give it more files to look at.
	if s.canUpdateLists() && plainHeader().MatchString(header) && !strings.HasPrefix(class.Base, "ResourceFormat") && isPlainPath(f.path) {
		f.meaning = classEntry(class, header, f.path)
		return
	}
	f.kind = unusualScript
	const longestChain = 20
	for i := 0; i < longestChain && strings.Contains(class.Base, "res://"); i++ { // the list has the first base with a name
		class = gdscript.ReadHeader(s.text(strings.TrimPrefix(strings.Trim(class.Base, `"`), "res://"), largestText))
		header += class.Base
		f.mayChangeUnseen = true
	}
	f.meaning = sumOfText(header)
}

// headerOf gives a script up to where it has declared its class, without comments and with one space between its tokens.
func headerOf(source string, class gdscript.Header) string {
	var lines []string
	hasName, hasBase := false, class.Base == ""
	for statement := range gdscript.Statements(source) {
		words := make([]string, min(statement.Indent, 1)) // an indent is an empty word
		for _, token := range statement.Tokens {
			hasName = hasName || token.Is("class_name")
			hasBase = hasBase || token.Is("extends")
			if token.Kind != gdscript.Word && token.Kind != gdscript.Sign {
				token.Text = `"` + token.Text + `"`
			}
			words = append(words, token.Text)
		}
		lines = append(lines, strings.Join(words, " "))
		if hasName && hasBase {
			break
		}
	}
	return strings.Join(lines, "\n")
}

// isPlainPath reports whether the engine writes a path as it is.
func isPlainPath(path string) bool {
	return !strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || strings.ContainsRune(`"\{}`, r) })
}

func classEntry(class gdscript.Header, header, script string) string {
	icon := ""
	if parts := strings.Split(header, `"`); len(parts) > 1 {
		file, isFromRoot := strings.CutPrefix(parts[1], "res://")
		if !isFromRoot {
			file = path.Join(path.Dir(script), file)
		}
		icon = "res://" + path.Clean(file)
	}
	const entry = `{
"base": &"%s",
"class": &"%s",
"icon": "%s",
"is_abstract": %t,
"is_tool": %t,
"language": &"GDScript",
"path": "res://%s"
}`
	return fmt.Sprintf(entry, cmp.Or(class.Base, "RefCounted"), class.Name, icon, strings.Contains(header, "@ abstract"), strings.Contains(header, "@ tool"), script)
}

// declaredUID finds the uid in a .uid file, or in the first tag of a scene or a resource.
func declaredUID(text string) string {
	tag, _, _ := strings.Cut(text, "]")
	_, uid, _ := strings.Cut(tag, "uid://")
	if end := strings.IndexAny(uid, "\"\r\n\x00"); end >= 0 {
		return uid[:end]
	}
	return uid
}

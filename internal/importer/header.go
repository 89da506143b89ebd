package importer

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// plainHeader matches the statements of a header that leaves no doubt of what the editor makes of it.
var plainHeader = sync.OnceValue(func() *regexp.Regexp {
	const annotations = `(?:@ (?:tool|abstract|static_unload|icon \( "(?:res://)?[\w.][\w./ -]*" \))\s)*`
	const name = `[A-Z]\w*`
	return regexp.MustCompile(`^` + annotations + `(?:class_name ` + name + `(?:\sextends ` + name + `)?|extends ` + name + `\nclass_name ` + name + `)$`)
})

// readScript gives a script its kind, and as its meaning the header or its entry in the list of classes.
func (s *State) readScript(f *file) {
	source := s.text(f.path, largestText)
	isImporter := phrase.ContainsAny(source, "\nfunc _import(", "\nfunc _post_import(") && isTool(source)
	isImporter = isImporter || (f.recorded != nil && f.recorded.kind == importScript) // or the helper of one
	if !isImporter && !phrase.ContainsAny(source, "class_name", "Import") {
		return
	}
	class := gdscript.ReadHeader(source)
	if isImporter || (strings.HasPrefix(class.Base, "Editor") && strings.Contains(class.Base, "Import")) {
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
	for i, script := 0, f.path; i < longestChain && strings.HasPrefix(class.Base, `"`); i++ { // the list has the first base with a name
		base, inner, _ := strings.Cut(class.Base[1:], `"`)
		script = resolve(script, base)
		source = s.text(script, largestText)
		class = gdscript.ReadHeader(source)
		if header += class.Base; inner != "" {
			header += source
		}
		f.mayChangeUnseen = true
	}
	f.meaning = sumOfText(header)
}

// resolve gives the file that a script means by a path.
func resolve(script, named string) string {
	if file, isFromRoot := strings.CutPrefix(named, "res://"); isFromRoot {
		return path.Join(".", file)
	}
	return path.Join(path.Dir(script), named)
}

func isTool(source string) bool {
	return phrase.ContainsAny("\n"+source, "@tool", "\ntool\n", "\ntool\r")
}

// namedBy gives the scripts, and those that they name by class, path or uid, however indirectly. Outside addons/, each must fit.
func (s *State) namedBy(scripts []string, fits func(source string) bool) []string {
	if len(scripts) == 0 {
		return nil
	}
	byName := map[string]string{}
	for _, script := range slices.Concat(s.paths(plainScript, anyPath), s.paths(unusualScript, anyPath)) {
		if source := s.text(script, largestText); isInAddons(script) || fits(source) {
			for _, name := range []string{script, gdscript.ReadHeader(source).Name, strings.TrimSpace(s.text(script+".uid", 64))} {
				byName[name] = script
			}
		}
	}
	delete(byName, "")
	for i := 0; i < len(scripts); i++ {
		for statement := range gdscript.Statements(s.text(scripts[i], largestText)) {
			for _, token := range statement.Tokens {
				if named := cmp.Or(byName[token.Text], byName[resolve(scripts[i], token.Text)]); named != "" && !slices.Contains(scripts, named) {
					scripts = append(scripts, named)
				}
			}
		}
	}
	return scripts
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
		icon = "res://" + resolve(script, parts[1])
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

// declaredUID finds the uid at the start of a .uid file, or in the first tag of a scene or a resource, below any comments.
func declaredUID(text string) string {
	if match := uidDeclaration().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

var uidDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{feff}?(?:\s|;.*\n)*(?:\[[^\]]*?)?uid://([^"\r\n\x00]*)`)
})

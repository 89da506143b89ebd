package godot

import (
	"runtime"
	"slices"
	"strconv"
	"strings"

	"boundrun/internal/gdscript"
)

// ConfigFile holds the values of a file in the format of project.godot, as written, under "section/key".
type ConfigFile map[string]string

// ParseConfigFile reads project.godot or a file like it. Like the engine, it goes by tokens and not by lines:
// spaces in a key do not count, and a value may follow on the next line.
func ParseConfigFile(text string) ConfigFile {
	file := ConfigFile{}
	section := ""
	var key strings.Builder
	for text = strings.ReplaceAll(text, "\r\n", "\n"); text != ""; {
		switch c := text[0]; {
		case c == ';':
			_, text, _ = strings.Cut(text, "\n")
		case c == '[' && key.Len() == 0:
			section, text, _ = strings.Cut(text[1:], "]")
			section = strings.TrimSpace(section) + "/"
		case c == '"':
			end := min(gdscript.StringLength(text[1:], `"`)+2, len(text))
			key.Reset()
			key.WriteString(unquote(text[:end]))
			text = text[end:]
		case c == '=':
			text = strings.TrimLeft(text[1:], " \t\n")
			end := valueEnd(text)
			file[section+key.String()] = text[:end]
			key.Reset()
			text = text[end:]
		case c > ' ':
			key.WriteByte(c)
			text = text[1:]
		default:
			text = text[1:]
		}
	}
	return file
}

// valueEnd gives the position after the value that text begins with, which runs on inside quotes and brackets.
func valueEnd(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i += gdscript.StringLength(text[i+1:], `"`) + 1
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth > 0 && c == ';':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment)
		case depth > 0:
		case c == ';' || (c <= ' ' && !strings.HasPrefix(strings.TrimLeft(text[i:], " \t"), "(")):
			return i
		}
	}
	return len(text)
}

func unquote(quoted string) string {
	rest := strings.TrimSuffix(strings.TrimPrefix(quoted, `"`), `"`)
	if !strings.Contains(rest, `\`) {
		return rest
	}
	var text strings.Builder
	for rest != "" {
		char, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil { // the engine drops a backslash that escapes nothing
			rest = rest[1:]
			continue
		}
		text.WriteRune(char)
		rest = tail
	}
	return text.String()
}

// inForce gives a setting as written, or its variants for features that a run on this system has, such as key.debug.
// Of several variants, Godot 4 takes the first in the file, and Godot 3 the last.
func (f ConfigFile) inForce(key string) []string {
	var values []string
	for name, value := range f {
		if features, isVariant := strings.CutPrefix(name, key+"."); isVariant && slices.ContainsFunc(strings.Split(features, "."), hasFeature) {
			values = append(values, value)
		}
	}
	if value, found := f[key]; found && values == nil {
		return []string{value}
	}
	slices.Sort(values)
	return values
}

// hasFeature knows the feature tags of an editor build on this system, in Godot 3 and 4.
func hasFeature(tag string) bool {
	features := map[string]string{
		"all":   "debug editor editor_runtime pc 64 single threads system_fonts s3tc bptc",
		"linux": "linux linuxbsd X11 Server", "windows": "windows Windows", "darwin": "macos OSX",
		"amd64": "x86_64 x86", "arm64": "arm64 arm",
	}
	return slices.Contains(strings.Fields(features["all"]+" "+features[runtime.GOOS]+" "+features[runtime.GOARCH]), tag)
}

// Text gives a setting as a string, without quotes or escapes.
func (f ConfigFile) Text(key string) string {
	values := f.inForce(key)
	if values == nil {
		return ""
	}
	return unquote(strings.TrimPrefix(values[0], "&"))
}

// Bool gives a setting as a condition. If its variants disagree, the one that is not the default counts.
func (f ConfigFile) Bool(key string, byDefault bool) bool {
	for _, value := range f.inForce(key) {
		if isTrue(value) != byDefault {
			return !byDefault
		}
	}
	return byDefault
}

// isTrue goes by the engine, for which 1 and "false" are true, and 0 and "" are false.
func isTrue(value string) bool {
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		return number != 0
	}
	return !slices.Contains([]string{"false", "null", "nil", `""`, `&""`, "[]", "{}"}, strings.ReplaceAll(value, " ", ""))
}

package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"boundrun/internal/textfile"
)

// jsonFile is a JSON object that may hold comments and trailing commas.
type jsonFile struct {
	text string
	root hujson.Value
}

// parseJSON completes a file that has no more than comments.
func parseJSON(text string) (*jsonFile, error) {
	completed := appendParagraph(text, "{}\n")
	if root, err := textfile.ParseJSON(completed); err == nil {
		return &jsonFile{completed, root}, nil
	}
	root, err := textfile.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it holds no JSON object")
	}
	return &jsonFile{text, root}, nil
}

// member gives an object's value for a key, or nil. It must be of the kind that is described, and shown as empty.
// A repeated key is a fault, since readers differ on which one counts.
func member(object *hujson.Value, key, kind, empty string) (found *hujson.Value, err error) {
	members := object.Value.(*hujson.Object).Members
	for i, m := range members {
		switch {
		case m.Name.Value.(hujson.Literal).String() != key:
		case found != nil:
			return nil, fmt.Errorf("it has the key %q twice", key)
		case m.Value.Value.Kind() != hujson.Kind(empty[0]):
			return nil, fmt.Errorf("%q is not %s, as in %[1]q: %[3]s", key, kind, empty)
		default:
			found = &members[i].Value
		}
	}
	return found, nil
}

// withFirst gives the text with a new first entry in an object or a list, where it parts no comment from its line.
// The entry comes as compact JSON in a container of its own, as in {"a":1} or [1].
func (f *jsonFile) withFirst(container *hujson.Value, entry string) string {
	indent := indentOf(f.text[strings.LastIndexByte(f.text[:container.StartOffset], '\n')+1:])
	var lines bytes.Buffer
	_ = json.Indent(&lines, []byte(entry), indent, f.indentStep()) // the entries are this package's own
	added := strings.TrimRight(lines.String()[1:lines.Len()-1], " \t\n")

	content := container.Clone()
	content.Minimize()
	if len(content.String()) > len("{}") {
		added += ","
	}
	rest := f.text[container.StartOffset+1:]
	if !strings.HasPrefix(strings.TrimLeft(rest, " \t\r"), "\n") {
		added += "\n" + indent
	}
	return f.text[:container.StartOffset+1] + withLineEnds(f.text, added) + rest
}

func (f *jsonFile) indentStep() string {
	for line := range strings.Lines(f.text) {
		indent := indentOf(line)
		if indent != "" && strings.HasPrefix(line[len(indent):], `"`) {
			return indent
		}
	}
	return "  "
}

func indentOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

package article

import (
	"fmt"
	"strings"
	"testing"
)

func TestFencedBlocks(t *testing.T) {
	for markdown, want := range map[string]string{
		"```gdscript\na\n```\n":                      `1 [gdscript] "a\n"`,
		"text\r\n~~~ GD title\r\n\ta\r\n~~~~ \r\n":   `2 [gd title] "\ta\n"`,
		"````md\n```gd\na\n```\n````\n":              "1 [md] \"```gd\\na\\n```\\n\"",
		"1. ```{.gd}\n   a\n\n       b\n   ```\n":    `1 [gd] "a\n\n    b\n"`,
		"> ```gd,no-check\n> a\n>\n> \tb\n> ```\n":   `1 [gd no-check] "a\n\n\tb\n"`,
		"-\t```gd\n\ta\n\t\tb\n\t```\n":              `1 [gd] "a\n\tb\n"`,
		"```inline``` text\n```\nnever closed\n":     `2 [] "never closed\n"`,
		"```gd\n\t```\n~~~\n```\n\n```sh\n```\ntext": "1 [gd] \"\\t```\\n~~~\\n\"6 [sh] \"\"",
	} {
		have := ""
		for _, b := range fencedBlocks(markdown) {
			have += fmt.Sprintf("%d %v %q", b.line, b.info, b.code)
		}
		if have != want {
			t.Errorf("%q has %s, want %s", markdown, have, want)
		}
	}
}

func TestScriptsSeeTheNearestDeclaration(t *testing.T) {
	const user, class = "```gd\nextends Hero\n```\n", "```gd\nclass_name Hero\n```\n"
	var found Set
	found.Add("one.md", user+class+user+class+user)
	found.Add("two.md", user)
	found.Add("three.md", user+class)
	var have []string
	for _, b := range found.Batches() {
		text := b.classes["Hero"].file + ":"
		for _, s := range b.scripts {
			text += " " + s.file
		}
		have = append(have, strings.NewReplacer("block_000", "", ".gd", "").Replace(text))
	}
	if want := "2: 1 2 3, 4: 4 5, 8: 6 7 8"; strings.Join(have, ", ") != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

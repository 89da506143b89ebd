package gdscript

import (
	"fmt"
	"strings"
	"testing"
)

// asSaved gives a text as it is, and as an editor on Windows saves it.
func asSaved(text string) []string {
	return []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")}
}

func TestNodePaths(t *testing.T) {
	for source, want := range map[string]string{
		"var a = $Hud/Score":                                     "1:Hud/Score",
		"var a = $Hud / Score.text":                              "1:Hud/Score",
		"var a := $\"Two Words/B\" as Node":                      "1:Two Words/B",
		"var a = [\n\t$A,  # $B\n\t$%C/%D,\n\t%'E F',\n]":        "2:A 3:%C/%D 4:%E F",
		"var a = $Größe.size.x / 2":                              "1:Größe",
		"%A.hide()\nif %B.visible: return $/root/Game":           "1:%A 2:%B 2:/root/Game",
		"var a = count %size + f() %b + \"$A %s\" %c":            "",
		"f(\"%s\"\n\t%name, func():\n\tg()\n\t%A.hide())":        "4:%A",
		"var text = \"\"\"\n$A\n\"\"\" # $B\nvar b = \\\n\t$C":   "5:C",
		"var quote = \"\\\"\" # \"\nvar a = $A; var b = r'$B'\n": "2:A",
	} {
		for _, text := range asSaved(source) {
			var have []string
			for s := range Statements(text) {
				for _, token := range s.Tokens {
					if token.Kind == NodePath {
						have = append(have, fmt.Sprintf("%d:%s", token.Line, token.Text))
					}
				}
			}
			if strings.Join(have, " ") != want {
				t.Errorf("%q has %q, want %q", text, have, want)
			}
		}
	}
}

func TestReadHeader(t *testing.T) {
	for source, want := range map[string]Header{
		"extends Node":                           {"", "Node"},
		"@tool class_name Hero extends Node":     {"Hero", "Node"},
		"class_name Hero, \"res://i.png\"":       {"Hero", ""},
		"extends 'a.gd'.Inner\nclass_name \\\nB": {"B", `"a.gd".Inner`},
		"# extends Node\nvar extends_x = 1":      {},
		"class Inner extends Node:\n\tpass":      {},
		"@abstract class Inner extends Node:":    {},
		"class Inner:\n\textends Node":           {},
	} {
		for _, text := range asSaved(source) {
			if have := ReadHeader(text); have != want {
				t.Errorf("%q has %q, want %q", text, have, want)
			}
		}
	}
}

package scenefile

import (
	"fmt"
	"strings"
	"testing"
)

// asSaved gives a text as it is, and as an editor on Windows saves it.
func asSaved(text string) []string {
	return []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")}
}

func TestEntries(t *testing.T) {
	const scene = `[gd_scene format=3 uid="uid://a"]
[ext_resource type="Script" path="res://a;b.gd" id=1]
; [node name="Comment"] with one "
[sub_resource type="Shader" id="s"]
code = "shader_type sky; // \"
[node name=\"Text\"]"
[node name="Root" type="Node" groups=[
"a",
]]
rows = [
[ 1, 2 ], "a = b",
]
script=ExtResource("1")
  [node name="Child" parent="."]
[connection signal="a" from="." to="." method="b"]
`
	for _, text := range asSaved(scene) {
		file := Read(text)
		if shader := WithID(file.Resources, "s"); shader.LineOfCode(2) != 6 || !strings.HasSuffix(shader.Code(), `[node name="Text"]`) {
			t.Errorf("the shader is %+v", shader)
		}
		have := fmt.Sprintln(file.ID, WithID(file.Dependencies, "1").Fields["path"], file.Nodes[0].Properties, file.Nodes[1].Line, file.Connections[0].Line)
		if want := `uid://a res://a;b.gd [{rows 10 } {script 13 ExtResource("1")}] 14 15` + "\n"; have != want {
			t.Errorf("have %s", have)
		}
	}
}

func TestFalseComments(t *testing.T) {
	for scene, want := range map[string]string{
		"# the hero\n\n[node name=\"A\"]":                  "[1]",
		"// one\n; two\n// three\nvisible = false":         "[1]",
		"a = 1 # why\nb = 2\nc = 3":                        "[1]",
		"#[node name=\"A\"]\n[node name=\"B\"]":            "[1]",
		"#[node name=\"A\"]\n# a = 1\n[node name=\"B\"]":   "[]",
		"a = #ff0000\nb/c = \"# //\n#\" ; #\nd = 1\n# end": "[]",
	} {
		for _, text := range asSaved(scene) {
			if have := fmt.Sprint(Read(text).FalseComments); have != want {
				t.Errorf("%q has %s, want %s", text, have, want)
			}
		}
	}
}

func TestLinesOfCodeWithEscapedLineEnds(t *testing.T) {
	code := Read("[resource]\n" + `code = "one\ntwo \"\\n\"` + "\nthree\"").Resources[0]
	if have := fmt.Sprint(code.LineOfCode(1), code.LineOfCode(2), code.LineOfCode(3)); have != "2 2 3" {
		t.Errorf("have %s", have)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[node name=\"a\n[sub_resource id=1]\ncode = \"\\")
	f.Fuzz(func(t *testing.T, text string) {
		for _, node := range Read(text).Nodes {
			if node.Line < 1 || node.Line > 1+strings.Count(text, "\n") {
				t.Errorf("line %d is outside the text", node.Line)
			}
		}
	})
}

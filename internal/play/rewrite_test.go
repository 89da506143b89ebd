package play

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func rewritten(source string, t *task) string {
	r := rewriter{task: t, notesInputs: true}
	return strings.NewReplacer(fence, "F", chance, "C").Replace(r.script(source))
}

func TestRewriting(t *testing.T) {
	for source, want := range map[string]string{
		"OS.shell_open(a) # OS.kill(1)":      "F.shell_open(a) # OS.kill(1)",
		"var os: OS = OS":                    "var os: Object = F.as_object(OS)",
		"$A/B.save(x.load(y), [1])":          "$A/B.save(F.file($A/B, &'save', x.load(F.file(x, &'load', y))), [1])",
		"make().open(\n\ta, # b\n)":          "make().open(\n\tF.file(null, &'open', a), # b\n)",
		"peer.call('create_client', a)":      "peer.call('create_client', F.host(peer, &'create_client', a))",
		"all.map(DirAccess.remove_absolute)": "all.map(F.callable(DirAccess.remove_absolute, &'file', DirAccess, &'remove_absolute'))",
		"dice.randomize()":                   "C.for_randomize(dice).randomize()",
		"if a: dice.randomize()":             "if a: C.for_randomize(dice).randomize()",
		"f(RandomNumberGenerator.new())":     "f(C.seeded(RandomNumberGenerator.new()))",

		// These are the game's own.
		"func save(a): save(a)":   "",
		"signal open(door)":       "",
		"door.open = f(lid.open)": "",
		"print('OS.execute(a)')":  "",
		"Kind.OS":                 "",
	} {
		if want == "" {
			want = source
		}
		if got := rewritten(source, &task{Fenced: true}); got != want {
			t.Errorf("%s became\n%s, want\n%s", source, got, want)
		}
	}
}

func TestNamedInputsAreNoted(t *testing.T) {
	var noted task
	rewritten("if key == KEY_F3 or pressed(&'ui_left') or key == KEY_F3: pass # KEY_Q", &noted)
	if want := []string{"KEY_F3", "ui_left"}; !slices.Equal(noted.Inputs, want) {
		t.Errorf("got %v, want %v", noted.Inputs, want)
	}
}

// A script that does not compile must reach the engine too, which then names its line.
func TestAnyScriptKeepsItsLines(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	parts := strings.Fields(`OS . ( ) , [ " # open call Callable "open" save_png UPNP new randomize get_texture get_image kill $A :`)
	word := rapid.SampledFrom(append(parts, "\n", " ", "\\\n"))
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(word).Draw(t, "words"), " ")
		if got := rewritten(source, &task{Fenced: true}); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Fatalf("%q became %q", source, got)
		}
	})
}

package e2e

import (
	endian "encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const classList = ".godot/global_script_class_cache.cfg"

// After each batch of random edits, boundrun writes the engine's lists, and then the real editor does.
// The first time the editor finds boundrun's lists, and the second time no cache at all.
func TestListsAreAsTheEditorWritesThem(t *testing.T) {
	onEachEngine(t, []string{"godot4.5"}, func(t *testing.T, engine realEngine) {
		w := newSerialWorld(t)
		w.useEngine(engine)
		e := &randomEdits{world: w, random: rand.New(rand.NewPCG(23, 1))}
		w.writePicture("art/icon.png", 1)
		w.write("unusual.gd", "class_name Unusual\nextends \"res://plain.gd\"\n")
		w.write("plain.gd", "extends Node2D\n")
		e.make(20)
		w.run("import").passes()

		for _, cacheIsKept := range []bool{true, false} {
			for range 6 {
				e.make(10)
				w.run("import").passes().omits("importing")
			}
			classes, uids := w.read(classList), w.listedUIDs()
			if !cacheIsKept {
				must(t, os.RemoveAll(w.path(".godot")))
			}
			w.command(engine.path, "--headless", "--import").start().wait().exits(0).omits("ERROR", "WARNING")
			if theirs := w.read(classList); classes != theirs {
				t.Fatalf("boundrun has listed\n%s\nand the editor\n%s", classes, theirs)
			}
			if theirs := w.listedUIDs(); !maps.Equal(uids, theirs) {
				t.Fatalf("boundrun has listed\n%v\nand the editor\n%v", uids, theirs)
			}
		}
	})
}

func (w *world) listedUIDs() map[uint64]string {
	paths := map[uint64]string{}
	data := []byte(w.read(".godot/uid_cache.bin"))
	count := endian.LittleEndian.Uint32(data)
	data = data[4:]
	for range count {
		end := 12 + endian.LittleEndian.Uint32(data[8:])
		paths[endian.LittleEndian.Uint64(data)] = string(data[12:end])
		data = data[end:]
	}
	return paths
}

// randomEdits keeps a project healthy while it adds, rewrites, moves and deletes its scripts.
type randomEdits struct {
	*world
	random  *rand.Rand
	scripts []string
	serial  int
}

func (e *randomEdits) make(count int) {
	for range count {
		e.serial++
		fresh := fmt.Sprint(e.oneOf("", "a/", "a/b c/", "é/"), "script", e.serial, ".gd")
		if len(e.scripts) < 5 || e.random.IntN(3) == 0 {
			e.scripts = append(e.scripts, fresh)
			e.write(fresh, e.source(fresh))
			continue
		}
		i := e.random.IntN(len(e.scripts))
		script := e.scripts[i]
		switch e.oneOf("rewrite", "move", "move without its uid", "delete", "scene") {
		case "rewrite":
			e.write(script, e.source(script))
		case "move":
			if e.exists(script + ".uid") {
				e.write(fresh+".uid", e.read(script+".uid"))
				must(e.t, os.Remove(e.path(script+".uid")))
			}
			fallthrough
		case "move without its uid":
			e.write(fresh, e.source(fresh))
			e.scripts = append(e.scripts, fresh)
			fallthrough
		case "delete":
			must(e.t, os.Remove(e.path(script)))
			e.scripts = slices.Delete(e.scripts, i, i+1)
		case "scene":
			e.write(e.oneOf("one", "two")+".tscn", fmt.Sprintf("[gd_scene format=3 uid=\"uid://c%d\"]\n[node name=\"A\" type=\"Node\"]\n", e.serial))
		}
	}
}

func (e *randomEdits) source(script string) string {
	toRoot := strings.Repeat("../", strings.Count(path.Clean(script), "/"))
	annotations := []string{
		e.oneOf("", "@tool\n", "@tool "),
		e.oneOf("", "", "@abstract\n", "@abstract "),
		e.oneOf("", "", "@icon(\"res://art/icon.png\")\n", "@icon( '"+toRoot+"art/./icon.png' ) # @tool\n"),
		e.oneOf("", "# class_name Remark\n", "\n## Its documentation.\n"),
	}
	e.random.Shuffle(len(annotations), func(a, b int) { annotations[a], annotations[b] = annotations[b], annotations[a] })
	name := fmt.Sprint("class_name ", e.oneOf("A", "Zebra", "A_b"), e.serial)
	base := "extends " + e.oneOf("Node", "Resource", "Control", "Unusual")
	source := strings.Join(annotations, "") + e.oneOf(name, name+" "+base, name+"\n"+base, base+" # why\n\n"+name) + "\n" +
		e.oneOf("", "@abstract class Inner extends Node:\n\tpass\n", "const TEXT = \"\"\"\nextends Timer\n\"\"\"\n")
	return strings.ReplaceAll(source, "\n", e.oneOf("\n", "\n", "\r\n"))
}

func (e *randomEdits) oneOf(choices ...string) string {
	return choices[e.random.IntN(len(choices))]
}

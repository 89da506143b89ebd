package bench

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The rows of this file add a few files to the project, all in one folder. They come last, since some are broken.
const (
	testScript = "boundrun_bench/test.gd"
	testScene  = "boundrun_bench/scene.tscn"
	runByHand  = `! timeout 60 "$0" --headless -s ` + testScript + grepErrors
)

func (p project) writeTest(statement string) {
	p.write(testScript, "extends SceneTree\n\n\nfunc _initialize() -> void:\n\t"+statement+"\n\tquit()\n")
}

func (p project) runTest(failed *int) measurement {
	return p.ours(failed, "godot", "--headless", "-s", testScript)
}

func (p project) editedScript() {
	edits := 0
	edit := func() {
		edits++
		p.writeTest(fmt.Sprintf("print(%d)", edits))
	}
	c := comparison{work: "An edited script, to its verdict", byHand: "Its run into `grep`"}
	took := medians(7, after(edit, p.runTest(&c.failed)), after(edit, p.byHand(runByHand)))
	c.ours, c.theirs = took[0], took[1]
	p.print(c)
}

func (p project) newClass() {
	classes := 0
	addClass := func() {
		classes++
		p.write(fmt.Sprintf("boundrun_bench/thing%d.gd", classes), fmt.Sprintf("class_name BenchThing%d\nextends RefCounted\n", classes))
		p.writeTest(fmt.Sprintf("print(BenchThing%d.new())", classes))
	}
	c := comparison{work: "A new `class_name`, to its verdict", byHand: "An import, and the run into `grep`"}
	// The sides do not alternate here: boundrun would have to make sure of each import that it has not seen.
	c.ours = warmMedians(slowRounds, after(addClass, p.runTest(&c.failed)))[0]
	c.theirs = warmMedians(slowRounds, after(addClass, p.byHand(importByHand+"; "+runByHand)))[0]
	p.settle()
	p.print(c)
}

func (p project) errorBeforeQuit() {
	p.writeTest(`root.get_node_or_null("Gone").free()`)
	c := comparison{work: "A script error before `quit()`", byHand: "A time limit", theirs: 3 * time.Minute}
	c.ours = medians(5, p.timed(1, p.boundrun, "godot", "--headless", "-s", testScript))[0]
	c.result = fmt.Sprintf("%.0f× as fast", float64(c.theirs)/float64(c.ours))
	p.print(c)
}

// writeScene makes a scene that runs the statements in its tenth frame.
func (p project) writeScene(statements ...string) {
	p.write("boundrun_bench/scene.gd", "extends Node\n\nvar frames: int = 0\n\n\nfunc _process(_delta: float) -> void:\n"+
		"\tframes += 1\n\tif frames == 10:\n\t\t"+strings.Join(statements, "\n\t\t")+"\n")
	p.write(testScene, "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://boundrun_bench/scene.gd\" id=\"1\"]\n"+
		"[node name=\"Scene\" type=\"Node\"]\nscript = ExtResource(\"1\")\n")
}

func (p project) errorUnderPlay() {
	p.writeScene(`push_error("broke at %f seconds" % Time.get_unix_time_from_system())`)
	playthrough := p.write("../error.json", `{"scene": "res://`+testScene+`", "steps": [{"action": "wait", "wait_ms": 600000}]}`)
	sinceError := func() time.Duration {
		p.timed(1, p.boundrun, "play", playthrough)()
		ended := time.Now()
		_, said, found := strings.Cut(p.lastSaid(), "broke at ")
		if !found {
			fail("the game failed before its planted error\n%s", p.lastSaid())
		}
		seconds, _, _ := strings.Cut(said, " ")
		return ended.Sub(time.UnixMicro(int64(must(strconv.ParseFloat(seconds, 64)) * 1e6)))
	}
	c := comparison{work: "From an error under `play` to the verdict", byHand: "A boot of 5 s into `grep`", theirs: 5 * time.Second}
	c.ours = warmMedians(slowRounds, sinceError)[0]
	p.print(c)
}

func (p project) frozenGame() {
	p.writeScene("while true:", "\tpass")
	c := comparison{work: "A frozen game, under `--run-for 2`", byHand: "A boot of 2 s into `grep`"}
	c.ours = p.timed(124, p.boundrun, "--run-for", "2", "godot", "--headless", "res://"+testScene)()
	var code int
	c.theirs, code = p.run("sh", "-c", `! timeout 2 "$0" --headless res://`+testScene+grepErrors, p.engine)
	if code == 0 {
		c.result = "by hand it passes"
	}
	p.print(c)
}

package bench

import (
	"fmt"
	"os"
	"time"
)

// Lines for project.byHand.
const (
	importByHand = `"$0" --headless --import >/dev/null 2>&1`
	grepErrors   = ` 2>&1 | grep -E 'SCRIPT ERROR|Parse Error|ERROR:'`
)

// slowRounds is the number of rounds for work that takes seconds.
const slowRounds = 3

// projectRows measure what a user waits for. They share one project, and each leaves it imported.
func projectRows() []row[project] {
	return []row[project]{
		{"check", project.check},
		{"play", project.play},
		{"verify", project.verify},
		{"import", project.firstImport},
		{"imported", project.nothingToImport},
		{"export", project.export},
		{"edit", project.editedScript},
		{"class", project.newClass},
		{"lost", project.errorBeforeQuit},
		{"error", project.errorUnderPlay},
		{"frozen", project.frozenGame},
	}
}

func (p project) check() {
	c := comparison{work: "`check`", byHand: "`--check-only` on each script"}
	c.ours = medians(5, p.ours(&c.failed, "check"))[0]

	sample := min(len(p.scripts), 15) // an even spread stands for them all
	for i := range sample {
		script := p.scripts[i*len(p.scripts)/sample]
		// Its exit code is no guide: it fails each script that names an autoload.
		took, _ := p.run("timeout", "60", p.engine, "--headless", "--check-only", "-s", "res://"+script)
		c.theirs += took * time.Duration(len(p.scripts)) / time.Duration(sample)
	}
	c.result = fmt.Sprintf("%.0f× as fast", float64(c.theirs)/float64(c.ours))
	p.print(c)
}

func (p project) play() {
	c := comparison{work: "`play`: a minute of exploring", byHand: "A minute at the keyboard", theirs: time.Minute}
	c.ours = warmMedians(slowRounds, p.ours(&c.failed, "play"))[0]
	c.result = fmt.Sprintf("%.0f× real time", float64(c.theirs)/float64(c.ours))
	if c.failed != 0 {
		c.result = "it ended early"
	}
	p.print(c)
}

func (p project) verify() {
	mustSucceed(os.RemoveAll(p.path("boundrun.toml")))
	p.timed(0, p.boundrun, "init")()
	defer func() { mustSucceed(os.Remove(p.path("boundrun.toml"))) }()
	c := comparison{work: "`verify`, with the gates of `init`", byHand: "An import, and a boot of 5 s into `grep`"}
	c.ours = warmMedians(slowRounds, p.ours(&c.failed, "verify", "--keep-going"))[0]
	c.theirs = p.byHand(importByHand + `; ! timeout 5 "$0" --headless` + grepErrors)()
	p.settle()
	p.print(c)
}

func (p project) firstImport() {
	forget := func() { mustSucceed(os.RemoveAll(p.path(".godot"))) }
	c := comparison{work: "The import of a fresh clone", byHand: "`--import`"}
	took := warmMedians(slowRounds, after(forget, p.byHand(importByHand)), after(forget, p.ours(&c.failed, "import")))
	c.theirs, c.ours = took[0], took[1]
	p.print(c)
}

// nothingToImport measures the test that comes before every run.
func (p project) nothingToImport() {
	time.Sleep(time.Second) // git reads a file again if it is no older than its index
	p.timed(0, "git", "add", "--all")()
	p.timed(0, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0",
		"commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Add the game")()
	c := comparison{work: "Find that no import is due", byHand: "`git status`"}
	took := medians(21, p.ours(&c.failed, "import"), p.timed(0, "git", "status"))
	c.ours, c.theirs = took[0], took[1]
	p.print(c)
}

func (p project) export() {
	const pack = "../game.pck"
	mustWritePack := func(export measurement) measurement {
		return func() time.Duration {
			took := export()
			mustSucceed(os.Remove(p.path(pack)))
			return took
		}
	}
	c := comparison{work: "Export a pack, and see that it is whole", byHand: "`--export-pack` alone"}
	took := warmMedians(slowRounds,
		mustWritePack(p.byHand(`"$0" --headless --export-pack Bench "$1"`, pack)),
		after(p.settle, mustWritePack(p.ours(&c.failed, "godot", "--headless", "--export-pack", "Bench", pack))))
	c.theirs, c.ours = took[0], took[1]
	p.settle()
	p.print(c)
}

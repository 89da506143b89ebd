package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// project is an imported Godot 4 project under git, in a workspace.
type project struct {
	workspace
	name      string
	generated bool          // so it is known to be healthy
	scripts   []string      // outside addons, as `check` counts them
	start     time.Duration // of the bare engine on this project, which is the unit of the table
}

// openProject copies a folder into the workspace, or generates the game if none is given.
func openProject(w workspace, folder string) project {
	p := project{workspace: w, name: "The generated game", generated: folder == ""}
	if p.generated {
		generateGame(w)
	} else {
		p.name = filepath.Base(must(filepath.Abs(folder)))
		mustSucceed(os.MkdirAll(w.path(""), 0o777))
		// Links are followed, or the engine would write through them into the original.
		w.timed(0, "cp", "--recursive", "--dereference", "--no-preserve=mode", must(filepath.Abs(folder))+"/.", ".")()
		mustSucceed(os.RemoveAll(w.path(".git")))
	}
	p.scripts = p.filesEnding(".gd")
	w.write("export_presets.cfg", exportPresets)
	w.timed(0, "git", "init", "--quiet")()
	w.write(".git/info/exclude", ".godot/\n.engine.lock*\n")
	p.settle()
	p.start = medians(7, p.byHand(`timeout 60 "$0" --headless --quit`))[0]
	return p
}

const exportPresets = `[preset.0]
name="Bench"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
binary_format/embed_pck=false
`

// filesEnding lists the project's own files with an extension.
func (p project) filesEnding(extension string) []string {
	var files []string
	mustSucceed(fs.WalkDir(os.DirFS(p.path("")), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case entry.IsDir() && (path == "addons" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case filepath.Ext(path) == extension:
			files = append(files, path)
		}
		return nil
	}))
	return files
}

// settle lets boundrun import whatever the last step has left, so that the next does not pay for it.
func (p project) settle() {
	p.ours(new(int), "import")()
}

// ours measures boundrun with the arguments, and keeps an exit code other than 0.
// Another's project may have real errors, so only the generated game must pass.
func (p project) ours(failed *int, args ...string) measurement {
	words := append([]string{p.boundrun}, args...)
	if p.generated {
		return p.timed(0, words...)
	}
	return func() time.Duration {
		took, code := p.run(words...)
		if code == 125 { // boundrun's own error, so the work was not done
			fail("%q exited with %d\n%s", words, code, p.lastSaid())
		}
		if code != 0 {
			*failed = code
		}
		return took
	}
}

// byHand measures a line of the shell, in which $0 is the engine. In the generated game it must succeed.
func (p project) byHand(line string, args ...string) measurement {
	words := append([]string{"sh", "-c", line, p.engine}, args...)
	if p.generated {
		return p.timed(0, words...)
	}
	return func() time.Duration {
		took, _ := p.run(words...)
		return took
	}
}

func (p project) printHeading() {
	fmt.Fprintf(p.tables, "%s: %d scripts, %d scenes, %d imported assets. One start of the engine takes %s.\n\n",
		p.name, len(p.scripts), len(p.filesEnding(".tscn")), len(p.filesEnding(".import")), formatTime(p.start))
	fmt.Fprint(p.tables, "| Work | boundrun | In starts | By hand | That takes | Result |\n|---|---|---|---|---|---|\n")
}

// comparison is a line of the project's table.
type comparison struct {
	work, byHand string
	ours, theirs time.Duration
	result       string // by default the ratio of the two times
	failed       int    // boundrun's exit code, where it should have passed
}

func (p project) print(c comparison) {
	if c.result == "" {
		c.result = formatRatio(c.ours, c.theirs)
	}
	if c.failed != 0 {
		c.result += fmt.Sprintf("; boundrun exited with %d", c.failed)
	}
	p.printRow(c.work, formatTime(c.ours), fmt.Sprintf("%.2f", float64(c.ours)/float64(p.start)), c.byHand, formatTime(c.theirs), c.result)
}

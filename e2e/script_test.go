package e2e

// Each file testdata/script/AREA/NAME.txtar is a test that reads like a terminal session, followed by its files:
//
//	engines godot3 godot4
//	exits 1 boundrun godot --headless -s run.gd
//	report status failed
//	blames res://run.gd:3
//
//	-- run.gd --
//	...
//
// Run one with `go test ./e2e -run TestScript/AREA/NAME`, and add -v to see all that it printed.
// The language is that of github.com/rogpeppe/go-internal/testscript, with the commands of scriptcommands_test.go.
//
// A script starts in a world of its own, in the project folder $WORK, whose name has a space, brackets and a
// non-ASCII letter. The folder above it is $ROOT, and holds home, tmp and bin. PATH begins with bin, which holds the
// stand-ins `godot` and `actor` (see standinsteps_test.go), and then boundrun. $NL, $CR and $ESC hold those characters.
//
// The files land in the project, which has a small project.godot unless the script brings one. A name may lead out of
// it, as ../bin/xvfb-run does. A file that begins with #! is executable.
//
// With the line `engines KIND...` a script runs once on each real engine of those kinds, and is skipped under -short.
// The engine is in $GODOT_BIN, its version, such as 4.5, is in $VERSION, and there is no stand-in `godot`.
// There `example` copies the example game in, `renders` comes before anything that draws, and `templates` installs
// Godot 4's export templates for Linux.
// A kind is also a condition: [godot3] and [godot4] hold for that major version, and [godot4.5] from 4.5 on.
// [wine] and [root] are conditions too. Any of these, or [unix], [linux], [darwin] or [windows], can stand before the
// name of a file, as in `-- [godot3] run.gd --` or `-- [godot4] [!godot4.4] run.gd --`.

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// scriptPatience bounds a whole script.
const scriptPatience = 10 * time.Minute

func TestScript(t *testing.T) {
	t.Parallel()
	areas, err := os.ReadDir(filepath.Join("testdata", "script"))
	must(t, err)
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			files, err := filepath.Glob(filepath.Join("testdata", "script", area.Name(), "*.txtar"))
			must(t, err)
			for _, file := range files {
				t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
					t.Parallel()
					runScriptFile(t, file)
				})
			}
		})
	}
}

func runScriptFile(t *testing.T, file string) {
	archive, err := txtar.ParseFile(file)
	must(t, err)
	kinds := regexp.MustCompile(`(?m)^engines ([^#\n]+)`).FindSubmatch(archive.Comment)
	if kinds == nil {
		runScript(t, file, archive, realEngine{})
		return
	}
	onEachEngine(t, strings.Fields(string(kinds[1])), func(t *testing.T, engine realEngine) {
		runScript(t, file, archive, engine)
	})
}

// script is one run of a script file.
type script struct {
	*world
	engine realEngine // the zero value where the stand-in plays it
}

func runScript(t *testing.T, file string, archive *txtar.Archive, engine realEngine) {
	s := &script{world: newSerialWorld(t), engine: engine}
	if engine.path != "" {
		s.useEngine(engine)
	}
	for _, file := range archive.Files {
		s.unpack(file)
	}
	// testscript gets only the commands, since it would unpack the files in a folder of its own.
	commands := filepath.Join(t.TempDir(), filepath.Base(file))
	must(t, os.WriteFile(commands, archive.Comment, 0o644))
	testscript.RunT(scriptT{T: t, file: file, commands: commands}, testscript.Params{
		Files:     []string{commands},
		Setup:     s.setUp,
		Condition: s.holds,
		Cmds:      s.commands(),
		Deadline:  time.Now().Add(scriptPatience),
	})
}

// unpack writes a file of the archive, if the conditions before its name hold.
func (s *script) unpack(file txtar.File) {
	name := file.Name
	for strings.HasPrefix(name, "[") {
		condition, rest, _ := strings.Cut(name[1:], "] ")
		condition, negated := strings.CutPrefix(condition, "!")
		holds, err := s.holds(condition)
		must(s.t, err)
		if holds == negated {
			return
		}
		name = rest
	}
	s.write(name, string(file.Data))
}

func (s *script) holds(condition string) (bool, error) {
	switch condition {
	case "wine":
		return underWine, nil
	case "root":
		return os.Geteuid() == 0, nil
	case "unix":
		return runtime.GOOS != "windows", nil
	case "linux", "darwin", "windows":
		return runtime.GOOS == condition, nil
	}
	kind, err := parseEngineKind(condition)
	return s.engine.is(kind), err
}

func (s *script) setUp(env *testscript.Env) error {
	env.Cd = s.project
	env.Vars = append(env.Vars, s.env...)
	env.Setenv("PATH", pathList(s.bin, filepath.Dir(binary(s.t, "boundrun")), os.Getenv("PATH")))
	env.Setenv("BOUNDRUN_REPORT", s.reportFile())
	env.Setenv("WORK", s.project)
	env.Setenv("ROOT", s.root)
	env.Setenv("VERSION", fmt.Sprintf("%d.%d", s.engine.major, s.engine.minor))
	env.Setenv("NL", "\n")
	env.Setenv("CR", "\r")
	env.Setenv("ESC", "\x1b")
	return nil
}

func (s *script) reportFile() string {
	return filepath.Join(s.root, "report.json")
}

// scriptT lets testscript run a script within a test that has already begun.
type scriptT struct {
	*testing.T
	file     string // as its author knows it
	commands string // as testscript knows it
}

func (t scriptT) Run(_ string, run func(testscript.T)) { run(t) }

func (scriptT) Parallel() {}

func (scriptT) Verbose() bool { return testing.Verbose() }

// Log takes the transcript of the script.
func (t scriptT) Log(values ...any) {
	if t.Skipped() {
		return
	}
	// Under -v it opens with the whole environment, which can hold secrets. ESC comes last, in lower case on Windows.
	environment := regexp.MustCompile(`(?is)^.*?\nESC=\x1b\n`)
	transcript := environment.ReplaceAllString(fmt.Sprint(values...), "")
	t.T.Log(strings.ReplaceAll(transcript, t.commands, t.file))
}

package e2e

// The test binary, under another name, is the stand-in. It carries out steps: words such as "print=hello" or "hang",
// which standinsteps_test.go lists. As "actor" it takes nothing else. Under any other name it is an engine, which
// takes its steps after "--".

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// standInLifetime ends a stand-in that a failed test has left behind.
const standInLifetime = 100 * time.Second

// Files beside a stand-in engine.
const (
	versionFile = "version" // the version that it tells: "none" is no answer, and one with "template" has no editor
	stepsFile   = "steps"   // steps, one on each line, for when boundrun chooses the arguments
	askedFile   = "asked"   // gets a line whenever it is asked for its version
)

// marksFile, in the world's home folder, gets the pid of each stand-in that takes the step "mark".
const marksFile = "marks"

// actor is a stand-in at work.
type actor struct {
	args []string
	log  io.Writer // an engine's --log-file
	kept [][]byte  // the memory of "hog"
	open []*os.File
}

// standIn gives the exit code.
func standIn(name string, args []string) int {
	time.AfterFunc(standInLifetime, func() { os.Exit(99) })
	a := &actor{args: args, log: io.Discard}
	if strings.HasPrefix(name, "actor") {
		return a.play(args)
	}
	return a.playEngine()
}

func (a *actor) playEngine() int {
	version := "4.5.stable.official"
	if text, err := os.ReadFile(beside(versionFile)); err == nil {
		version = strings.TrimSpace(string(text))
	}
	options, steps := splitAtDashes(a.args)
	if len(options) > 0 && options[0] == "--help" {
		return tellUsage(version)
	}
	if slices.Contains(options, "--version") {
		return tellVersion(version)
	}
	if text, err := os.ReadFile(beside(stepsFile)); err == nil {
		steps = append(strings.Split(strings.TrimSpace(string(text)), "\n"), steps...)
	}
	if at := slices.Index(options, "--log-file"); at >= 0 {
		a.log = check(os.Create(options[at+1]))
	}
	if !slices.Contains(steps, "no-banner") {
		a.stdout("Godot Engine v" + version + " - https://godotengine.org\n")
	}
	return a.play(steps)
}

func splitAtDashes(args []string) (before, after []string) {
	at := slices.Index(args, "--")
	if at < 0 {
		return args, nil
	}
	return args[:at], args[at+1:]
}

func tellVersion(version string) int {
	appendLine(beside(askedFile), "asked")
	if version != "none" {
		fmt.Println(version)
	}
	if strings.HasPrefix(version, "3.") {
		return 255 // as Godot 3 does
	}
	return 0
}

func tellUsage(version string) int {
	fmt.Println("Usage: godot [options]")
	if !strings.Contains(version, "template") {
		fmt.Println("  -e, --editor  Start the editor")
	}
	return 0
}

func (a *actor) play(steps []string) int {
	for _, step := range steps {
		name, value, _ := strings.Cut(step, "=")
		if name == "exit" {
			return number(value)
		}
		take, known := a.steps()[name]
		if !known {
			panic("unknown step " + step)
		}
		take(value)
	}
	return 0
}

// beside gives a path in the stand-in's own folder.
func beside(name string) string {
	self := os.Args[0]
	if !filepath.IsAbs(self) {
		self = check(exec.LookPath(self))
	}
	return filepath.Join(filepath.Dir(self), name)
}

// contentOf gives nothing for a file that is missing.
func contentOf(path string) []byte {
	content, _ := os.ReadFile(path)
	return content
}

func appendLine(path, line string) {
	file := check(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666))
	check(file.WriteString(line + "\n"))
	check(0, file.Close())
}

func number(text string) int {
	return check(strconv.Atoi(text))
}

func duration(text string) time.Duration {
	return check(time.ParseDuration(text))
}

// check panics on an error, for code that has no test at hand to fail.
func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

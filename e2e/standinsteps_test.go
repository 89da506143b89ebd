package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	megabyte     = 1 << 20
	ordinaryLine = "an ordinary line of a game's output, with no error in it 123456\n"
	binaryJunk   = "\x00\xff\x1b[\xfe\r\x07\x80ERROR\xc3\x28\n"
	pollInterval = 5 * time.Millisecond
)

// steps gives what each step does with the text after its "=". There is also exit=CODE.
func (a *actor) steps() map[string]func(string) {
	return map[string]func(string){
		// Output. An engine also writes it to its log file.
		"no-banner":   func(string) {},
		"print":       func(line string) { a.stdout(line + "\n") },
		"raw":         a.stdout,
		"stderr":      func(line string) { a.stderr(line + "\n") },
		"stdout-from": func(file string) { a.stdout(string(check(os.ReadFile(file)))) },
		"stderr-from": func(file string) { a.stderr(string(check(os.ReadFile(file)))) },
		"log":         func(line string) { a.logOnly(line + "\n") },
		"pipe":        func(line string) { fmt.Println(line) }, // and not to the log
		"args":        func(string) { a.stdout("args: " + strings.Join(a.args, " | ") + "\n") },
		"name":        func(string) { a.stdout("I am " + os.Args[0] + "\n") },
		"env":         func(variable string) { a.stdout(variable + "=" + os.Getenv(variable) + "\n") },
		"cat":         func(string) { check(io.Copy(os.Stdout, os.Stdin)) },
		"tick":        a.tick,

		// Errors
		"error":           func(message string) { a.stderr(scriptError("helper", message)) },
		"abort":           func(message string) { a.stderr(scriptError("_init", message)) },
		"repeat-error":    a.repeatError,
		"distinct-errors": a.distinctErrors,

		// So many megabytes of output
		"flood":           func(megabytes string) { flood(a.stdout, ordinaryLine, megabytes) },
		"flood-log":       func(megabytes string) { flood(a.logOnly, ordinaryLine, megabytes) },
		"endless-line":    func(megabytes string) { flood(a.stdout, "x", megabytes) },
		"binary":          func(megabytes string) { flood(a.stdout, binaryJunk, megabytes) },
		"long-test-names": a.longTestNames,

		// Files
		"write":       withPair(writeFile),
		"append":      withPair(appendLine),
		"keep-open":   func(file string) { a.open = append(a.open, check(os.Create(file))) },
		"copy":        withPair(func(from, to string) { writeFile(to, string(contentOf(from))) }),
		"await":       awaitFile,
		"mark":        func(string) { appendLine(marksPath(), strconv.Itoa(os.Getpid())) },
		"await-marks": awaitMarks,

		// Time, memory and signals
		"sleep":    func(length string) { time.Sleep(duration(length)) },
		"hang":     func(string) { time.Sleep(standInLifetime) },
		"play":     a.playFrames,
		"busy":     spin,
		"hog":      a.hog,
		"stubborn": func(string) { signal.Ignore(syscall.SIGTERM, syscall.SIGALRM, syscall.SIGHUP, syscall.SIGINT) },
		"crash":    func(string) { crash() },

		// More processes. Their steps or words are joined by commas, and those nested in them by semicolons.
		"child":   func(steps string) { check(0, childActor(splitList(steps)...).Start()) },
		"session": startDetached,
		"daemon":  startDaemon,
		"storm":   forkStorm,
		"run":     runProgram,
	}
}

func (a *actor) stdout(text string) {
	fmt.Fprint(os.Stdout, text)
	a.logOnly(text)
}

func (a *actor) stderr(text string) {
	fmt.Fprint(os.Stderr, text)
	a.logOnly(text)
}

func (a *actor) logOnly(text string) {
	fmt.Fprint(a.log, text)
}

// tick prints a new line every 50 ms.
func (a *actor) tick(length string) {
	end := time.Now().Add(duration(length))
	for i := 0; time.Now().Before(end); i++ {
		a.stdout(fmt.Sprintln("tick", i))
		time.Sleep(50 * time.Millisecond)
	}
}

func scriptError(function, message string) string {
	return fmt.Sprintf("SCRIPT ERROR: %s\n          at: %s (res://run.gd:4)\n", message, function)
}

func (a *actor) repeatError(message string) {
	for {
		a.stderr(scriptError("_process", message))
		time.Sleep(5 * time.Millisecond)
	}
}

func (a *actor) distinctErrors(count string) {
	var block strings.Builder
	for i := range number(count) {
		block.WriteString(scriptError("helper", fmt.Sprint("error number ", i)))
		if block.Len() > 64<<10 {
			a.stderr(block.String())
			block.Reset()
		}
	}
	a.stderr(block.String())
}

func flood(write func(string), piece, megabytes string) {
	block := strings.Repeat(piece, megabyte/len(piece))
	for range number(megabytes) {
		write(block)
	}
}

func (a *actor) longTestNames(megabytes string) {
	a.stdout("GUT version:  9.6.0\n")
	for i := range number(megabytes) * 32 {
		a.stdout(fmt.Sprintf("* test_%d %s\n", i, strings.Repeat("x", 30<<10)))
	}
}

// withPair makes a step such as write=FILE=TEXT.
func withPair(take func(first, second string)) func(string) {
	return func(pair string) {
		first, second, _ := strings.Cut(pair, "=")
		take(first, second)
	}
}

func writeFile(path, text string) {
	check(0, os.MkdirAll(filepath.Dir(path), 0o777))
	check(0, os.WriteFile(path, []byte(text), 0o644))
}

func awaitFile(path string) {
	for {
		if _, err := os.Stat(path); err == nil {
			return
		}
		time.Sleep(pollInterval)
	}
}

// marksPath goes by USERPROFILE on every system, since boundrun may give a run another HOME.
func marksPath() string {
	return filepath.Join(os.Getenv("USERPROFILE"), marksFile)
}

func awaitMarks(count string) {
	for len(bytes.Fields(contentOf(marksPath()))) < number(count) {
		time.Sleep(pollInterval)
	}
}

// playFrames tells boundrun how long the game has run frames, as its hook does under --run-for.
// With no length it goes on for ever.
func (a *actor) playFrames(length string) {
	limit := standInLifetime
	if length != "" {
		limit = duration(length)
	}
	hookDir := a.hookDir()
	start := time.Now()
	for time.Since(start) < limit {
		if hookDir != "" {
			writeFile(filepath.Join(hookDir, "played"), fmt.Sprint(time.Since(start).Milliseconds()))
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// hookDir gives the folder of the hook that the project's settings name, or empty.
func (a *actor) hookDir() string {
	var settings []byte
	for i, arg := range a.args {
		if i > 0 && a.args[i-1] == "--path" {
			settings = contentOf(filepath.Join(arg, "project.godot"))
		}
	}
	before, _, found := strings.Cut(string(settings), "/boundrun_hook.tres")
	if !found {
		return ""
	}
	return before[strings.LastIndex(before, `"`)+1:]
}

func spin(length string) {
	end := time.Now().Add(duration(length))
	for time.Now().Before(end) {
		continue
	}
}

func (a *actor) hog(megabytes string) {
	for range number(megabytes) {
		a.kept = append(a.kept, bytes.Repeat([]byte{1}, megabyte))
	}
}

func splitList(list string) []string {
	words := strings.Split(list, ",")
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, ";", ",")
	}
	return words
}

func childProcess(program string, args ...string) *exec.Cmd {
	child := exec.Command(program, args...)
	child.Stdout = os.Stdout
	child.Stderr = os.Stderr
	return child
}

func childActor(steps ...string) *exec.Cmd {
	return childProcess(beside("actor"+exe), steps...)
}

// startDetached does as OS.create_process does.
func startDetached(steps string) {
	child := childActor(splitList(steps)...)
	detach(child)
	check(0, child.Start())
}

// forkStorm starts processes as fast as it can, each of which starts another.
func forkStorm(count string) {
	for range number(count) {
		startDetached("mark,stubborn,session=mark;hang,hang")
	}
}

// runProgram runs any program to its end. A boundrun among them leaves the test's report alone.
func runProgram(list string) {
	words := splitList(list)
	child := childProcess(words[0], words[1:]...)
	child.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "BOUNDRUN_REPORT=") })
	_ = child.Run()
	fmt.Println("it exited with", child.ProcessState.ExitCode())
}

// startDaemon forks twice. In a macOS sandbox such an orphan cannot be found, so there it keeps its parent.
func startDaemon(steps string) {
	if os.Getenv(sandboxVariable) != "" {
		startDetached(steps)
		return
	}
	check(0, childActor("session="+steps).Run())
}

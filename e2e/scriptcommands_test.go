package e2e

import (
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// commands are what scripts have beside testscript's own. Those made by assertion can be negated with "!".
// A FILE that is read can also be stdout or stderr. TEXT is written with Go's escapes, such as \n and \xff.
func (s *script) commands() map[string]scriptCommand {
	return map[string]scriptCommand{
		"engines": action("KIND...", func(*testscript.TestScript, []string) {}), // read before the script starts

		"exits":   action("CODE PROGRAM [ARG...]", s.exits),
		"passes":  action("PROGRAM [ARG...]", s.endsAs("0", "passed")),
		"fails":   action("PROGRAM [ARG...]", s.endsAs("1", "failed")),
		"refuses": action("PROGRAM [ARG...]", s.refuses),
		"hold":    action("", s.holdProject),

		"says":      says,
		"report":    assertion("PATH [OPERATOR] [VALUE]", s.reportHas),
		"json":      assertion("FILE PATH [OPERATOR] [VALUE]", jsonHas),
		"blames":    assertion("FILE:LINE", s.blames),
		"marked":    assertion("WORD", s.marked),
		"contains":  assertion("FILE WORDS", contains),
		"found":     assertion("GLOB", found),
		"xml":       assertion("FILE", isXML),
		"survivors": assertion("", s.hasSurvivors),

		"field":   action("VARIABLE PATH", s.setFromReport),
		"capture": action("VARIABLE REGEXP FILE", setFromMatch),
		"measure": action("FILE", measure),
		"list":    action("FOLDER", list),
		"await":   action("FILE [WORDS]", s.await),
		"need":    action("PROGRAM", func(_ *testscript.TestScript, args []string) { need(s.t, args[0]) }),

		"write":    action("FILE TEXT", s.writeText),
		"append":   action("FILE TEXT", s.appendText),
		"replace":  action("FILE TEXT TEXT", s.replaceText),
		"expand":   action("FILE", s.expand),
		"copies":   action("COUNT FILE FORMAT", s.copies),
		"truncate": action("FILE BYTES", truncate),
		"touch":    action("FILE OFFSET", touch),
		"picture":  action("FILE SHADE", s.picture),
		"standin":  action("FILE", func(ts *testscript.TestScript, args []string) { s.standIn(ts.MkAbs(args[0])) }),
		"shim":     action("FILE", func(ts *testscript.TestScript, args []string) { s.shim(ts.MkAbs(args[0])) }),

		"example":   action("", func(ts *testscript.TestScript, _ []string) { s.in(ts.MkAbs(".")).copyExample(s.engine) }),
		"renders":   action("", s.useRenderer),
		"templates": action("", func(*testscript.TestScript, []string) { s.installTemplates(s.engine) }),
	}
}

func action(usage string, act func(*testscript.TestScript, []string)) scriptCommand {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		checkUsage(ts, usage, args)
		act(ts, args)
	}
}

// assertion makes a command of a test, which also gives what it saw.
func assertion(usage string, test func(*testscript.TestScript, []string) (bool, string)) scriptCommand {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		checkUsage(ts, usage, args)
		holds, seen := test(ts, args)
		if holds == negated {
			ts.Fatalf("have %.4000s", seen)
		}
	}
}

func checkUsage(ts *testscript.TestScript, usage string, args []string) {
	most := len(strings.Fields(usage))
	least := most - strings.Count(usage, "[")
	if strings.Contains(usage, "...") {
		most = math.MaxInt
	}
	if len(args) < least || len(args) > most {
		ts.Fatalf("want the arguments %q", usage)
	}
}

// exits runs a program, which must end with exactly that code. So must boundrun's report, if it writes one.
func (s *script) exits(ts *testscript.TestScript, args []string) {
	ts.Check(os.RemoveAll(s.reportFile()))
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d", code)
	}
	reported := gjson.Get(s.read(s.reportFile()), "exit_code")
	if args[1] == "boundrun" && reported.Exists() && reported.Raw != args[0] {
		ts.Fatalf("the report has the exit code %s", reported.Raw)
	}
}

// endsAs makes a form of exits that also wants a report with the status.
func (s *script) endsAs(code, status string) func(*testscript.TestScript, []string) {
	return func(ts *testscript.TestScript, args []string) {
		s.exits(ts, append([]string{code}, args...))
		reported := gjson.Get(ts.ReadFile(s.reportFile()), "status")
		if reported.String() != status {
			ts.Fatalf("the report has the status %s", reported.Raw)
		}
	}
}

// refuses wants the exit code 125, and no output but one line on stderr.
func (s *script) refuses(ts *testscript.TestScript, args []string) {
	s.endsAs("125", "error")(ts, args)
	if ts.ReadFile("stdout") != "" || strings.Count(ts.ReadFile("stderr"), "\n") != 1 {
		ts.Fatalf("the refusal is not one line")
	}
}

// holdProject keeps the project busy until the script ends.
func (s *script) holdProject(ts *testscript.TestScript, _ []string) {
	s.in(ts.MkAbs(".")).start("actor", "print=holding", "hang").says("holding")
}

// useRenderer turns to a build of the engine that can draw, and skips the script where there is no Xvfb.
func (s *script) useRenderer(ts *testscript.TestScript, _ []string) {
	program := s.engine.renderer(s.t)
	s.putOnPath(program)
	ts.Setenv("GODOT_BIN", program)
}

// says checks that stdout or stderr holds each of its arguments, letter for letter. Negated, they hold none.
func says(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, "WORDS...", args)
	output := ts.ReadFile("stdout") + ts.ReadFile("stderr")
	for _, words := range args {
		found := strings.Contains(output, words)
		if found && negated {
			ts.Fatalf("the output holds %q", words)
		}
		if !found && !negated {
			ts.Fatalf("the output lacks %q", words)
		}
	}
}

func contains(ts *testscript.TestScript, args []string) (bool, string) {
	content := ts.ReadFile(args[0])
	return strings.Contains(content, args[1]), content
}

// found tests whether a file matches the pattern, which may begin with ../ and hold **.
func found(ts *testscript.TestScript, args []string) (bool, string) {
	base, pattern := doublestar.SplitPattern(args[0])
	paths, err := doublestar.Glob(os.DirFS(ts.MkAbs(base)), pattern)
	ts.Check(err)
	return len(paths) > 0, fmt.Sprint(paths)
}

func isXML(ts *testscript.TestScript, args []string) (bool, string) {
	content := ts.ReadFile(args[0])
	err := xml.Unmarshal([]byte(content), new(struct{}))
	return err == nil, fmt.Sprintln(err, content)
}

// reportHas is jsonHas for the report of the last boundrun.
func (s *script) reportHas(ts *testscript.TestScript, args []string) (bool, string) {
	return jsonHas(ts, append([]string{s.reportFile()}, args...))
}

// jsonHas tests the value at a gjson path, such as errors.0.line or 'errors.#'. With no more arguments it must be there
// and not be null. With one it must equal that. The operators are <, >, "has" for a part, and ~ for a regexp.
func jsonHas(ts *testscript.TestScript, args []string) (bool, string) {
	document := ts.ReadFile(args[0])
	if !gjson.Valid(document) {
		ts.Fatalf("this is no JSON: %.4000s", document)
	}
	value := gjson.Get(document, args[1])
	if value.Type == gjson.Null {
		return false, "no such value in " + document
	}
	switch test := args[2:]; len(test) {
	case 0:
		return true, value.Raw
	case 1:
		return value.String() == test[0], value.Raw
	default:
		return compare(ts, value, test[0], test[1]), value.Raw
	}
}

func compare(ts *testscript.TestScript, value gjson.Result, operator, operand string) bool {
	switch operator {
	case "has":
		return strings.Contains(value.String(), operand)
	case "~":
		return regexp.MustCompile(operand).MatchString(value.String())
	case "<":
		return value.Float() < check(strconv.ParseFloat(operand, 64))
	case ">":
		return value.Float() > check(strconv.ParseFloat(operand, 64))
	}
	ts.Fatalf("unknown operator %q", operator)
	return false
}

// blames tests the place of the report's first error.
func (s *script) blames(ts *testscript.TestScript, args []string) (bool, string) {
	listed := gjson.Get(ts.ReadFile(s.reportFile()), "errors")
	place := listed.Get("0.file").String() + ":" + listed.Get("0.line").String()
	return place == args[0], listed.Raw
}

// hasSurvivors tests whether a stand-in that took the step "mark" is alive.
func (s *script) hasSurvivors(*testscript.TestScript, []string) (bool, string) {
	count := len(s.survivors())
	return count > 0, strconv.Itoa(count) + " survivors"
}

func (s *script) setFromReport(ts *testscript.TestScript, args []string) {
	value := gjson.Get(ts.ReadFile(s.reportFile()), args[1])
	if !value.Exists() {
		ts.Fatalf("the report has no %s", args[1])
	}
	ts.Setenv(args[0], value.String())
}

// setFromMatch sets the variable to the last group of the first match.
func setFromMatch(ts *testscript.TestScript, args []string) {
	groups := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile(args[2]))
	if groups == nil {
		ts.Fatalf("no match in %s", args[2])
	}
	ts.Setenv(args[0], groups[len(groups)-1])
}

// measure sets $SHA256 and $BYTES.
func measure(ts *testscript.TestScript, args []string) {
	content := []byte(ts.ReadFile(args[0]))
	ts.Setenv("SHA256", fmt.Sprintf("%x", sha256.Sum256(content)))
	ts.Setenv("BYTES", strconv.Itoa(len(content)))
}

// list prints the names in a folder, one on each line.
func list(ts *testscript.TestScript, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	stdout := ts.Stdout()
	for _, entry := range entries {
		fmt.Fprintln(stdout, entry.Name())
	}
}

// await waits until a file exists and holds the words.
func (s *script) await(ts *testscript.TestScript, args []string) {
	path := ts.MkAbs(args[0])
	words := strings.Join(args[1:], "")
	eventually(s.t, args[0], func() bool { return s.exists(path) && strings.Contains(s.read(path), words) })
}

func (s *script) writeText(ts *testscript.TestScript, args []string) {
	s.write(ts.MkAbs(args[0]), unescape(ts, args[1]))
}

func (s *script) appendText(ts *testscript.TestScript, args []string) {
	s.write(ts.MkAbs(args[0]), ts.ReadFile(args[0])+unescape(ts, args[1]))
}

// replaceText replaces the first text, which must be there, wherever it stands.
func (s *script) replaceText(ts *testscript.TestScript, args []string) {
	content := ts.ReadFile(args[0])
	old := unescape(ts, args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s lacks %q", args[0], old)
	}
	s.write(ts.MkAbs(args[0]), strings.ReplaceAll(content, old, unescape(ts, args[2])))
}

// expand replaces the variables in a file with their values.
func (s *script) expand(ts *testscript.TestScript, args []string) {
	s.write(ts.MkAbs(args[0]), os.Expand(ts.ReadFile(args[0]), ts.Getenv))
}

// copies gives each copy of a file a name such as many/%d.gd.
func (s *script) copies(ts *testscript.TestScript, args []string) {
	content := ts.ReadFile(args[1])
	for i := range number(args[0]) {
		s.write(ts.MkAbs(fmt.Sprintf(args[2], i)), content)
	}
}

func unescape(ts *testscript.TestScript, text string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return plain
}

func truncate(ts *testscript.TestScript, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(number(args[1]))))
}

// touch dates a file from now, as with -1h.
func touch(ts *testscript.TestScript, args []string) {
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), time.Time{}, time.Now().Add(duration(args[1]))))
}

func (s *script) picture(ts *testscript.TestScript, args []string) {
	s.writePicture(ts.MkAbs(args[0]), uint8(number(args[1])))
}

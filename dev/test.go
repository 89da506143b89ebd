package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// test runs `go test`, and shows the failures and, unlike it, why tests were skipped and which engines took part.
func test(ctx context.Context, args []string) error {
	if err := prepareEngines(ctx, args); err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"./..."}
	}
	command := exec.Command("go", append([]string{"test", "-json", "-timeout=40m"}, args...)...)
	command.Stderr = os.Stderr
	events, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	summary := newTestSummary()
	readErr := summary.read(events)
	summary.print()
	return errors.Join(readErr, command.Wait())
}

// prepareEngines lets the other tests go on where no Godot 4 can be had, unless TEST_STRICT is set.
func prepareEngines(ctx context.Context, args []string) error {
	if slices.Contains(args, "-short") {
		return nil
	}
	strict := os.Getenv("TEST_STRICT") != ""
	err := nameTestEngines(ctx, strict)
	if errors.Is(err, errNoGodot4) && !strict {
		fmt.Printf("%v\nThe tests on Godot 4 will be skipped.\n", err)
		return nil
	}
	return err
}

// testEvent is a line of `go test -json`.
type testEvent struct {
	Action, Package, Test, Output string
}

// testCounts counts tests by how they ended: "pass", "fail" or "skip".
type testCounts map[string]int

func (c testCounts) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", c["pass"], c["fail"], c["skip"])
}

type testSummary struct {
	running     map[string][]string // the output so far of each test that has not ended
	skipReasons map[string]int
	byEngine    map[string]testCounts
	total       testCounts
	engineName  *regexp.Regexp // of a subtest on a real engine
}

func newTestSummary() *testSummary {
	return &testSummary{
		running:     map[string][]string{},
		skipReasons: map[string]int{},
		byEngine:    map[string]testCounts{},
		total:       testCounts{},
		engineName:  regexp.MustCompile(`^godot\d\.\d+$`),
	}
}

func (s *testSummary) read(events io.Reader) error {
	decoder := json.NewDecoder(events)
	for decoder.More() {
		var event testEvent
		if err := decoder.Decode(&event); err != nil {
			_, _ = io.Copy(os.Stdout, io.MultiReader(decoder.Buffered(), events))
			return err
		}
		if event.Test == "" {
			printPackageLine(event.Output)
		} else {
			s.add(event)
		}
	}
	return nil
}

func printPackageLine(line string) {
	if strings.TrimSpace(line) != "PASS" && !strings.Contains(line, "[no test files]") {
		fmt.Print(line)
	}
}

func (s *testSummary) add(event testEvent) {
	key := event.Package + " " + event.Test
	output := s.running[key]
	switch event.Action {
	case "output":
		if !strings.HasPrefix(event.Output, "=== ") {
			s.running[key] = append(output, event.Output)
		}
		return
	case "pass":
	case "fail":
		fmt.Print(strings.Join(output, ""))
	case "skip":
		s.skipReasons[skipReason(output)]++
	default:
		return
	}
	delete(s.running, key)
	s.count(event)
}

// skipReason finds the last line that the test logged, which comes before "--- SKIP".
func skipReason(output []string) string {
	if len(output) < 2 {
		return "no reason given"
	}
	_, reason, _ := strings.Cut(output[len(output)-2], ": ")
	return strings.TrimSpace(reason)
}

func (s *testSummary) count(event testEvent) {
	s.total[event.Action]++
	engine := path.Base(event.Test)
	if !s.engineName.MatchString(engine) {
		return
	}
	if s.byEngine[engine] == nil {
		s.byEngine[engine] = testCounts{}
	}
	s.byEngine[engine][event.Action]++
}

func (s *testSummary) print() {
	for _, key := range slices.Sorted(maps.Keys(s.running)) { // tests that a panic or the time limit cut off
		fmt.Print(strings.Join(s.running[key], ""))
	}
	for _, reason := range slices.Sorted(maps.Keys(s.skipReasons)) {
		fmt.Printf("SKIPPED %d: %s\n", s.skipReasons[reason], reason)
	}
	for _, engine := range slices.Sorted(maps.Keys(s.byEngine)) {
		fmt.Printf("on %s: %s\n", engine, s.byEngine[engine])
	}
	fmt.Println(s.total)
}

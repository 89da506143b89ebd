package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// test runs `go test`, and shows the failures and, unlike it, why tests were skipped.
func test(args []string) error {
	if err := ensureEngine(); err != nil {
		fmt.Println("The tests on a real engine will be skipped:", err)
	}
	if len(args) == 0 {
		args = []string{"./..."}
	}
	// Most tests wait on processes and need no core of their own.
	command := exec.Command("go", append([]string{"test", "-json", "-parallel=6", "-timeout=40m"}, args...)...)
	command.Stderr = os.Stderr
	events, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	summarise(events)
	return command.Wait()
}

func summarise(events io.Reader) {
	output := map[string][]string{}
	counts, skips := map[string]int{}, map[string]int{}
	for decoder := json.NewDecoder(events); ; {
		var event struct{ Action, Package, Test, Output string }
		if decoder.Decode(&event) != nil {
			break
		}
		key := event.Package + " " + event.Test
		switch {
		case event.Test == "":
			if strings.TrimSpace(event.Output) != "PASS" && !strings.Contains(event.Output, "[no test files]") {
				fmt.Print(event.Output)
			}
		case event.Action == "output" && !strings.HasPrefix(event.Output, "=== "):
			output[key] = append(output[key], event.Output)
		case event.Action == "fail":
			fmt.Print(strings.Join(output[key], ""))
		case event.Action == "skip" && len(output[key]) > 1:
			_, reason, _ := strings.Cut(output[key][len(output[key])-2], ": ")
			skips[strings.TrimSpace(reason)]++
		}
		if event.Test != "" && slices.Contains([]string{"pass", "fail", "skip"}, event.Action) {
			counts[event.Action]++
			delete(output, key)
		}
	}
	_, _ = io.Copy(os.Stdout, events)
	for _, key := range slices.Sorted(maps.Keys(output)) { // tests that a panic or the time limit cut off
		fmt.Print(strings.Join(output[key], ""))
	}
	for _, reason := range slices.Sorted(maps.Keys(skips)) {
		fmt.Printf("SKIPPED %d: %s\n", skips[reason], reason)
	}
	fmt.Printf("%d passed, %d failed, %d skipped\n", counts["pass"], counts["fail"], counts["skip"])
}

package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/judge"
	"boundrun/internal/textfile"
)

// Each expectation is searched for in all output until it is met.
const maxExpectations = 10_000

// LoadExpectFiles adds the patterns in the files of --expect-file to the rules.
func (o *Options) LoadExpectFiles() error {
	for _, file := range o.ExpectFiles {
		patterns, err := readExpectations(file)
		if err != nil {
			return fmt.Errorf("--expect-file %s: %w", file, err)
		}
		o.Rules.Expect = slices.Concat(o.Rules.Expect, patterns)
	}
	return nil
}

// readExpectations reads a pattern from each line of a text file, or from the "expect" list of a JSON file.
func readExpectations(path string) ([]judge.Pattern, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%w; want a text file with one expected line on each line, or a JSON file", disk.Reason(err))
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	// A text file may well begin with a brace, so only a name or a whole JSON object makes it JSON.
	if strings.EqualFold(filepath.Ext(path), ".json") || (strings.Contains(text, `"expect"`) && json.Valid([]byte(text))) {
		if lines, err = expectList(text); err != nil {
			return nil, err
		}
	}
	if len(lines) == 0 || len(lines) > maxExpectations {
		return nil, fmt.Errorf("it holds %d expectations; want 1 to %d", len(lines), maxExpectations)
	}
	patterns := make([]judge.Pattern, len(lines))
	for i, line := range lines {
		if strings.ContainsAny(line, "\x00\uFFFD") {
			return nil, fmt.Errorf("expectation %d is not UTF-8; save the file as UTF-8", i+1)
		}
		if patterns[i], err = judge.ParsePattern(line); err != nil {
			return nil, fmt.Errorf("expectation %d: %w", i+1, err)
		}
	}
	return patterns, nil
}

func expectList(text string) ([]string, error) {
	var playthrough struct {
		Expect []string `json:"expect"`
	}
	const form = `want JSON such as {"expect": ["LEVEL DONE"]}`
	file, err := textfile.ParseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, form)
	}
	file.Standardize()
	if json.Unmarshal(file.Pack(), &playthrough) != nil || playthrough.Expect == nil {
		return nil, errors.New(`it has no "expect" list of texts; ` + form)
	}
	return playthrough.Expect, nil
}

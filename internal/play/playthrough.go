package play

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"boundrun/internal/disk"
	"boundrun/internal/judge"
	"boundrun/internal/phrase"
	"boundrun/internal/textfile"
)

const (
	largestFile = 1 << 20
	defaultSeed = 1
)

// playthrough is a file of steps that has been found free of mistakes.
type playthrough struct {
	Steps    []step   `json:"steps,omitempty"`
	Expect   []string `json:"expect,omitempty"`
	Scene    string   `json:"scene,omitempty"`
	Seed     int64    `json:"seed"`
	Shots    string   `json:"shots,omitempty"`
	RealTime bool     `json:"real_time,omitempty"`

	name     string // as the user gave it; empty if there is no file
	lines    []int  // where each step begins
	patterns []judge.Pattern
}

// step holds the keys of one step as the file has them. The driver reads it in that form.
type step map[string]any

func (p playthrough) has(action string) bool {
	return slices.ContainsFunc(p.Steps, func(s step) bool { return s["action"] == action })
}

// IsPlaythrough reports whether a JSON file is meant as a playthrough, though it may have mistakes.
// Games keep steps of their own in such files, as for a tutorial, so at least half must be right.
func IsPlaythrough(path string) bool {
	if !strings.Contains(textfile.Decode(disk.ReadStart(path, largestFile)), `"action"`) { // a game may have much data to parse
		return false
	}
	file, _ := parseFile(path) // one that cannot be read has no steps
	steps := stepsOf(file)
	right := slices.DeleteFunc(slices.Clone(steps), func(value hujson.Value) bool {
		_, err := mistakeInStep(value)
		return err != nil
	})
	return len(right) > 0 && 2*len(right) >= len(steps)
}

func stepsOf(file hujson.Value) []hujson.Value {
	if steps := file.Find("/steps"); steps != nil {
		if list, isList := steps.Value.(*hujson.Array); isList {
			return list.Elements
		}
	}
	return nil
}

// parseFile gives a file as plain JSON, in which each value keeps its place.
func parseFile(path string) (hujson.Value, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return hujson.Value{}, fmt.Errorf("it is larger than the limit of %dMB", largestFile>>20)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return hujson.Value{}, disk.Reason(err)
	}
	file, err := textfile.ParseJSON(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if err != nil {
		return hujson.Value{}, err
	}
	file.Standardize()
	return file, nil
}

// readPlaythrough reads the file at path, and refuses its first mistake with name and the line.
func readPlaythrough(path, name string) (playthrough, error) {
	p := playthrough{name: name, Seed: defaultSeed}
	file, err := parseFile(path)
	if err != nil {
		return p, fmt.Errorf("cannot read the playthrough %s: %w", name, err)
	}
	text := file.Pack()
	lineOf := func(value hujson.Value) int { return 1 + bytes.Count(text[:value.StartOffset], []byte("\n")) }
	if place, err := mistakeIn(file, fileKeys); err != nil {
		return p, fmt.Errorf("%s:%d: %w", name, lineOf(place), err)
	}
	steps := stepsOf(file)
	if len(steps) == 0 {
		return p, fmt.Errorf(`%s has no steps; want JSON such as {"steps": [{"action": "click", "text": "New game"}]}`, name)
	}
	for i, value := range steps {
		if place, err := mistakeInStep(value); err != nil {
			return p, fmt.Errorf("%s:%d: step %d: %w", name, lineOf(place), i+1, err)
		}
		p.lines = append(p.lines, lineOf(value))
	}
	if err := json.Unmarshal(text, &p); err != nil {
		return p, fmt.Errorf("%s: %w", name, err)
	}
	for _, line := range p.Expect {
		pattern, err := judge.ParsePattern(line)
		if err != nil {
			return p, fmt.Errorf("%s: expect: %w", name, err)
		}
		p.patterns = append(p.patterns, pattern)
	}
	return p, nil
}

// mistakeIn finds the first key of an object that is unknown, stands twice, or has a value of the wrong kind.
func mistakeIn(value hujson.Value, keys map[string]kind) (place hujson.Value, err error) {
	object, isObject := value.Value.(*hujson.Object)
	if !isObject {
		return value, errors.New("want keys and values between { and }")
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key := member.Name.Value.(hujson.Literal).String()
		var content any
		_ = json.Unmarshal(member.Value.Pack(), &content) // a number that is too large stays nil, which fits nothing
		wanted, known := keys[key]
		switch {
		case !known:
			return member.Name, unknown("key", key, keys)
		case seen[key]:
			return member.Name, fmt.Errorf("%q stands twice", key)
		case !wanted.fits(content):
			return member.Name, fmt.Errorf("%q must be %s", key, wanted.description)
		}
		seen[key] = true
	}
	return value, nil
}

func unknown[V any](what, word string, known map[string]V) error {
	words := slices.Sorted(maps.Keys(known))
	return fmt.Errorf("unknown %s %q; did you mean %q? There are: %s", what, phrase.Clip(word, 60), phrase.Nearest(word, words), strings.Join(words, ", "))
}

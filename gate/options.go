package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"

	"boundrun/limits"
	"boundrun/verdict"
)

// Origin is where a setting was made. A later one beats an earlier one.
type Origin int

// The origins, weakest first.
const (
	Default Origin = iota
	FromConfig
	FromGate
	FromEnvironment
	FromFlag
)

// Setting is one value for an option, as it was typed.
type Setting struct {
	Name, Value string
	Origin      Origin
	Dir         string // that relative paths start from
}

// Options is all settings of a run taken together.
type Options struct {
	Limits       limits.Limits
	Wait, RunFor time.Duration
	Project      string
	Engine       string
	Shared       bool
	Alone        bool
	Slots        int

	Rules          verdict.Rules
	ExpectFiles    []string
	Produces       []Setting
	AllowFlat      bool
	AllowIdentical bool

	Autoload     Setting
	FreshUserDir bool
	Offscreen    bool
	Watch        bool
	Exclude      []string
	KeepGoing    bool

	Quiet         bool
	Report, JUnit string

	// Origins tells where each option that is not at its default was last set.
	Origins map[string]Origin
}

// Kind is the type of an option's value.
type Kind int

// A List takes text, any number of times.
const (
	Text Kind = iota
	Quantity
	Switch
	List
)

// Option is a flag, an environment variable and a key of boundrun.toml in one.
type Option struct {
	Name string
	Kind Kind
	Help string // with the value's name in backquotes
	set  func(*Options, Setting) error
}

// Variable is the option's name in the environment.
func (o Option) Variable() string {
	return "BOUNDRUN_" + strings.ToUpper(strings.ReplaceAll(o.Name, "-", "_"))
}

// AllOptions lists the options in the order of the help.
func AllOptions() []Option {
	return allOptions[:]
}

var allOptions = [...]Option{
	{"timeout", Quantity, "stop after `D` of wall clock, such as 90, 90s or 5m; 0 is no limit (default 180s)",
		func(o *Options, s Setting) error { return parse(&o.Limits.Timeout, s, limits.ParseDuration) }},
	{"max-memory", Quantity, "stop when all processes of the run exceed `SIZE`; 0 is no limit (default 3GB)",
		func(o *Options, s Setting) error { return parse(&o.Limits.MaxMemory, s, limits.ParseSize) }},
	{"min-free", Quantity, "stop when free system memory is below `X`, a percentage or a size (default 15%)",
		func(o *Options, s Setting) error { return parse(&o.Limits.MinFree, s, limits.ParseFloor) }},
	{"min-free-start", Quantity, "refuse to start when free system memory is below `X` (default 35%)",
		func(o *Options, s Setting) error { return parse(&o.Limits.MinFreeStart, s, limits.ParseFloor) }},
	{"wait", Quantity, "wait at most `D` for a turn; 0 does not wait (default 10m)",
		func(o *Options, s Setting) error { return parse(&o.Wait, s, limits.ParseDuration) }},
	{"project", Text, "lock the project in `DIR` (default: from the command)",
		func(o *Options, s Setting) error { return parse(&o.Project, s, s.path) }},
	{"engine", Text, "the `PROGRAM` that the word godot means, or an engine with an unusual name",
		func(o *Options, s Setting) error { return parse(&o.Engine, s, s.program) }},
	{"shared", Switch, "run beside other shared runs of the project",
		func(o *Options, s Setting) error { return parse(&o.Shared, s, parseSwitch) }},
	{"slots", Quantity, "start only while fewer than `N` runs are under way on this machine",
		func(o *Options, s Setting) error { return parse(&o.Slots, s, parseCount) }},
	{"alone", Switch, "run with no other run on this machine",
		func(o *Options, s Setting) error { return parse(&o.Alone, s, parseSwitch) }},
	{"expect", List, "a line must contain `TEXT`; re: starts a regular expression; repeatable",
		func(o *Options, s Setting) error { return add(&o.Rules.Expect, s, verdict.ParsePattern) }},
	{"expect-file", List, "expect each line of a text `FILE`, or the \"expect\" list of a JSON file",
		func(o *Options, s Setting) error { return add(&o.ExpectFiles, s, s.path) }},
	{"forbid", List, "fail if a line contains `TEXT`",
		func(o *Options, s Setting) error { return add(&o.Rules.Forbid, s, verdict.ParsePattern) }},
	{"ignore", List, "an error that contains `TEXT` does not fail the run",
		func(o *Options, s Setting) error { return add(&o.Rules.Ignore, s, verdict.ParsePattern) }},
	{"fail-on", List, "also fail on `WHAT`: leaks, warnings, or leaks,warnings",
		func(o *Options, s Setting) error {
			return choose(s, "leaks", &o.Rules.FailOnLeaks, "warnings", &o.Rules.FailOnWarnings)
		}},
	{"until", Text, "end the run when a line contains `TEXT`, and judge it",
		func(o *Options, s Setting) error { return parse(&o.Rules.Until, s, verdict.ParsePattern) }},
	{"run-for", Quantity, "end the run after `D`, and judge it",
		func(o *Options, s Setting) error { return parse(&o.RunFor, s, limits.ParseDuration) }},
	{"produces", List, "the run must write files that match `GLOB`; pictures are checked too",
		func(o *Options, s Setting) error { return add(&o.Produces, s, s.output) }},
	{"allow-pictures", List, "allow pictures that are `WHAT`: flat, identical, or flat,identical",
		func(o *Options, s Setting) error {
			return choose(s, "flat", &o.AllowFlat, "identical", &o.AllowIdentical)
		}},
	{"autoload", Text, "run the game with `SCRIPT` after its autoloads",
		func(o *Options, s Setting) error { o.Autoload = s; return nil }},
	{"fresh-user-dir", Switch, "give the run an empty, throw-away user://",
		func(o *Options, s Setting) error { return parse(&o.FreshUserDir, s, parseSwitch) }},
	{"offscreen", Switch, "render with no visible window",
		func(o *Options, s Setting) error { return parse(&o.Offscreen, s, parseSwitch) }},
	{"watch", Switch, "a person is watching: no time limit, and sound on",
		func(o *Options, s Setting) error { return parse(&o.Watch, s, parseSwitch) }},
	{"quiet", Switch, "print only the summary",
		func(o *Options, s Setting) error { return parse(&o.Quiet, s, parseSwitch) }},
	{"report", Text, "write the result as JSON to `FILE`",
		func(o *Options, s Setting) error { return parse(&o.Report, s, s.path) }},
	{"junit", Text, "write the result as JUnit XML to `FILE`",
		func(o *Options, s Setting) error { return parse(&o.JUnit, s, s.path) }},
	{"exclude", List, "leave files and folders that match `GLOB` out of check",
		func(o *Options, s Setting) error { return add(&o.Exclude, s, parseExclusion) }},
	{"keep-going", Switch, "run the remaining gates after a failure",
		func(o *Options, s Setting) error { return parse(&o.KeepGoing, s, parseSwitch) }},
}

func optionNamed(name string) (Option, bool) {
	i := slices.IndexFunc(allOptions[:], func(o Option) bool { return o.Name == name })
	if i < 0 {
		return Option{}, false
	}
	return allOptions[i], true
}

// Nearest gives the candidate that word is most like.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), 100)])
	distance := func(candidate string) int {
		if len(word) >= 3 && strings.Contains(candidate, word) {
			return 2
		}
		return levenshtein.ComputeDistance(word, candidate)
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}

// OptionNames lists the names of all options.
func OptionNames() []string {
	var names []string
	for _, option := range allOptions {
		names = append(names, option.Name)
	}
	return names
}

// environmentSettings reads the BOUNDRUN_ variables. An empty one is not set.
func environmentSettings(dir string) []Setting {
	var settings []Setting
	for _, entry := range os.Environ() {
		if variable, value, _ := strings.Cut(entry, "="); value != "" && strings.HasPrefix(variable, "BOUNDRUN_") {
			if i := slices.IndexFunc(allOptions[:], func(o Option) bool { return o.Variable() == variable }); i >= 0 {
				settings = append(settings, Setting{allOptions[i].Name, value, FromEnvironment, dir})
			}
		}
	}
	return settings
}

// resolve applies settings, weakest first. Lists add up. All are applied even after a bad one,
// so that its report goes where it was asked for.
func resolve(settings []Setting) (Options, error) {
	options := Options{Limits: limits.Defaults(runtime.GOOS), Wait: 10 * time.Minute, Origins: map[string]Origin{}}
	var first error
	for _, s := range slices.SortedStableFunc(slices.Values(settings), func(a, b Setting) int { return int(a.Origin - b.Origin) }) {
		option, _ := optionNamed(s.Name)
		if err := option.set(&options, s); err != nil && first == nil {
			first = fmt.Errorf("%s: %w", s.describe(), err)
		}
		options.Origins[s.Name] = s.Origin
	}
	switch {
	case options.Watch:
		options.Limits.Timeout = 0
	case options.Limits.Timeout > 0 && options.RunFor >= options.Limits.Timeout && options.Origins["timeout"] < options.Origins["run-for"]:
		options.Limits.Timeout += options.RunFor // whoever asks for five minutes does not mean the default three
	}
	return options, first
}

// describe names a setting as its author wrote it.
func (s Setting) describe() string {
	option, _ := optionNamed(s.Name)
	value := `"` + s.Value[:min(len(s.Value), 200)] + `"`
	switch s.Origin {
	case FromFlag:
		return "--" + s.Name + " " + value
	case FromEnvironment:
		return option.Variable() + "=" + value
	default:
		return s.Name + " = " + value
	}
}

func parse[T any](into *T, s Setting, read func(string) (T, error)) error {
	value, err := read(s.Value)
	if err == nil {
		*into = value
	}
	return err
}

func add[T any](list *[]T, s Setting, read func(string) (T, error)) error {
	value, err := read(s.Value)
	if err == nil {
		*list = append(*list, value)
	}
	return err
}

func choose(s Setting, firstWord string, first *bool, secondWord string, second *bool) error {
	for word := range strings.SplitSeq(s.Value, ",") {
		switch strings.TrimSpace(word) {
		case firstWord:
			*first = true
		case secondWord:
			*second = true
		default:
			return fmt.Errorf("want %s, %s, or %[1]s,%[2]s", firstWord, secondWord)
		}
	}
	return nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	default:
		return false, errors.New("want true or false")
	}
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 0 {
		return 0, errors.New("want a whole number such as 2, or 0 for no limit")
	}
	return n, nil
}

func parseExclusion(text string) (string, error) {
	glob := strings.Trim(strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "res://"), "./"), "/")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return "", errors.New(`want a path or glob in the project, such as "old" or "**/*_draft.gd"`)
	}
	return glob, nil
}

func (s Setting) path(text string) (string, error) {
	if text == "" {
		return "", errors.New("want a path, such as out/report.json")
	}
	if rest, found := strings.CutPrefix(text, "~/"); found { // no shell expands it in a file or after =
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if filepath.IsAbs(text) {
		return filepath.Clean(text), nil
	}
	return filepath.Join(s.Dir, text), nil
}

// program leaves a bare name to PATH, unless a file of that name lies where the setting was made.
func (s Setting) program(text string) (string, error) {
	path, err := s.path(text)
	if _, missing := os.Stat(path); err == nil && missing != nil && filepath.Base(text) == text {
		return text, nil
	}
	return path, err
}

func (s Setting) output(text string) (Setting, error) {
	switch {
	case strings.HasPrefix(text, "user://"):
		return s, errors.New(`want a path in or outside the project, such as "shots/*.png", since user:// may be thrown away`)
	case text == "" || !doublestar.ValidatePattern(filepath.ToSlash(text)):
		return s, errors.New(`want a glob such as "shots/*.png" or "build/**/*.pck"`)
	default:
		return s, nil
	}
}

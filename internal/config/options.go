// Package config reads flags, the environment and boundrun.toml into Options.
package config

import (
	"slices"
	"strings"
	"time"

	"boundrun/internal/judge"
	"boundrun/limits"
)

// Options is all settings of a run taken together.
type Options struct {
	Limits       limits.Limits
	Wait, RunFor time.Duration
	Project      string
	Engine       string
	Shared       bool
	Alone        bool
	Slots        int

	Rules          judge.Rules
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

// AllOptions lists the options in the order of the help, which has the common ones first.
func AllOptions() []Option {
	return allOptions[:]
}

var allOptions = [...]Option{
	{"timeout", Quantity, "stop after `D` of wall clock, such as 90, 90s or 5m; 0 is no limit (default 180s)",
		func(o *Options, s Setting) error { return parse(&o.Limits.Timeout, s, limits.ParseDuration) }},
	{"expect", List, "a line must contain `TEXT`; re: starts a regular expression; repeatable",
		func(o *Options, s Setting) error { return add(&o.Rules.Expect, s, s.pattern) }},
	{"run-for", Quantity, "end the run after `D`, from a game's first frame, and judge it",
		func(o *Options, s Setting) error { return parse(&o.RunFor, s, limits.ParseDuration) }},
	{"until", Text, "end the run when a line contains `TEXT`, and judge it",
		func(o *Options, s Setting) error { return parse(&o.Rules.Until, s, s.pattern) }},
	{"ignore", List, "an error that contains `TEXT` does not fail the run",
		func(o *Options, s Setting) error { return add(&o.Rules.Ignore, s, s.pattern) }},
	{"forbid", List, "fail if a line contains `TEXT`",
		func(o *Options, s Setting) error { return add(&o.Rules.Forbid, s, s.pattern) }},
	{"quiet", Switch, "print only the summary",
		func(o *Options, s Setting) error { return parse(&o.Quiet, s, parseSwitch) }},
	{"watch", Switch, "a person is watching: no time limit, sound on, and the real saves",
		func(o *Options, s Setting) error { return parse(&o.Watch, s, parseSwitch) }},
	{"exclude", List, "leave files and folders that match `GLOB` out of check",
		func(o *Options, s Setting) error { return add(&o.Exclude, s, parseExclusion) }},
	{"keep-going", Switch, "run the remaining gates after a failure",
		func(o *Options, s Setting) error { return parse(&o.KeepGoing, s, parseSwitch) }},
	{"report", Text, "write the result as JSON to `FILE`",
		func(o *Options, s Setting) error { return parse(&o.Report, s, s.Path) }},
	{"junit", Text, "write the result as JUnit XML to `FILE`",
		func(o *Options, s Setting) error { return parse(&o.JUnit, s, s.Path) }},
	{"fresh-user-dir", Switch, "give the run an empty, throw-away user://; =false gives it the real one",
		func(o *Options, s Setting) error { return parse(&o.FreshUserDir, s, parseSwitch) }},
	{"autoload", Text, "run the game with `SCRIPT` after its autoloads",
		func(o *Options, s Setting) error { return parse(&o.Autoload, s, s.whole) }},
	{"offscreen", Switch, "render with no visible window",
		func(o *Options, s Setting) error { return parse(&o.Offscreen, s, parseSwitch) }},
	{"produces", List, "the run must write files that match `GLOB`; pictures are checked too",
		func(o *Options, s Setting) error { return add(&o.Produces, s, s.output) }},
	{"allow-pictures", List, "allow pictures that are `WHAT`: flat, identical, or flat,identical",
		func(o *Options, s Setting) error {
			return choose(s, "flat", &o.AllowFlat, "identical", &o.AllowIdentical)
		}},
	{"expect-file", List, "expect each line of a text `FILE`, or the \"expect\" list of a JSON file",
		func(o *Options, s Setting) error { return add(&o.ExpectFiles, s, s.Path) }},
	{"fail-on", List, "also fail on `WHAT`: leaks, warnings, or leaks,warnings",
		func(o *Options, s Setting) error {
			return choose(s, "leaks", &o.Rules.FailOnLeaks, "warnings", &o.Rules.FailOnWarnings)
		}},
	{"engine", Text, "the `PROGRAM` that the word godot means, or an engine with an unusual name",
		func(o *Options, s Setting) error { return parse(&o.Engine, s, s.program) }},
	{"project", Text, "lock the project in `DIR` (default: from the command)",
		func(o *Options, s Setting) error { return parse(&o.Project, s, s.Path) }},
	{"max-memory", Quantity, "stop when all processes of the run exceed `SIZE`; 0 is no limit (default 3GB)",
		func(o *Options, s Setting) error { return parse(&o.Limits.MaxMemory, s, limits.ParseSize) }},
	{"min-free", Quantity, "stop when free system memory is below `X`, a percentage or a size (default 15%)",
		func(o *Options, s Setting) error { return parse(&o.Limits.MinFree, s, limits.ParseFloor) }},
	{"min-free-start", Quantity, "refuse to start when free system memory is below `X` (default 35%)",
		func(o *Options, s Setting) error { return parse(&o.Limits.MinFreeStart, s, limits.ParseFloor) }},
	{"wait", Quantity, "wait at most `D` for a turn; 0 does not wait (default 10m)",
		func(o *Options, s Setting) error { return parse(&o.Wait, s, limits.ParseDuration) }},
	{"shared", Switch, "run beside other shared runs of the project",
		func(o *Options, s Setting) error { return parse(&o.Shared, s, parseSwitch) }},
	{"slots", Quantity, "start only while fewer than `N` runs are under way on this machine",
		func(o *Options, s Setting) error { return parse(&o.Slots, s, parseCount) }},
	{"alone", Switch, "run with no other run on this machine",
		func(o *Options, s Setting) error { return parse(&o.Alone, s, parseSwitch) }},
}

// OptionNamed finds an option by the name of its flag.
func OptionNamed(name string) (Option, bool) {
	i := slices.IndexFunc(allOptions[:], func(o Option) bool { return o.Name == name })
	if i < 0 {
		return Option{}, false
	}
	return allOptions[i], true
}

// OptionNames lists the names of all options.
func OptionNames() []string {
	var names []string
	for _, option := range allOptions {
		names = append(names, option.Name)
	}
	return names
}

// Usage gives the flag as it is typed, such as "--timeout D".
func (o Option) Usage() string {
	_, rest, takesValue := strings.Cut(o.Help, "`")
	if !takesValue {
		return "--" + o.Name
	}
	value, _, _ := strings.Cut(rest, "`")
	return "--" + o.Name + " " + value
}

// ForInternalRun keeps the limits, the paths and what counts as an error, and drops all that is asked of a command.
func (o Options) ForInternalRun() Options {
	o.Rules.Expect = nil
	o.Rules.Until = judge.Pattern{}
	o.RunFor = 0
	o.Produces = nil
	o.Autoload = Setting{}
	o.Offscreen = false
	o.Watch = false
	return o
}

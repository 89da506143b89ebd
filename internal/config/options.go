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
	set  func(Setting) error
}

// Variable is the option's name in the environment.
func (o Option) Variable() string {
	return "BOUNDRUN_" + strings.ToUpper(strings.ReplaceAll(o.Name, "-", "_"))
}

// all lists the options that fill o, in the order of the help, which has the common ones first.
func (o *Options) all() []Option {
	duration, floor := byValue(limits.ParseDuration), byValue(limits.ParseFloor)
	return []Option{
		{"timeout", Quantity, "stop after `D` of wall clock, such as 90, 90s or 5m; 0 is no limit (default 180s)", assign(&o.Limits.Timeout, duration)},
		{"expect", List, "a line must contain `TEXT`; re: starts a regular expression; repeatable", add(&o.Rules.Expect, parsePattern)},
		{"run-for", Quantity, "end the run after `D`, from a game's first frame, and judge it", assign(&o.RunFor, duration)},
		{"until", Text, "end the run when a line contains `TEXT`, and judge it", assign(&o.Rules.Until, parsePattern)},
		{"ignore", List, "an error that contains `TEXT` does not fail the run", add(&o.Rules.Ignore, parsePattern)},
		{"forbid", List, "fail if a line contains `TEXT`", add(&o.Rules.Forbid, parsePattern)},
		{"quiet", Switch, "print only the summary", assign(&o.Quiet, parseSwitch)},
		{"watch", Switch, "a person is watching: no time limit, sound on, and the real saves", assign(&o.Watch, parseSwitch)},
		{"exclude", List, "leave files and folders that match `GLOB` out of check", add(&o.Exclude, parseExclusion)},
		{"keep-going", Switch, "run the remaining gates after a failure", assign(&o.KeepGoing, parseSwitch)},
		{"report", Text, "write the result as JSON to `FILE`", assign(&o.Report, Setting.Path)},
		{"junit", Text, "write the result as JUnit XML to `FILE`", assign(&o.JUnit, Setting.Path)},
		{"fresh-user-dir", Switch, "give the run an empty, throw-away user://; =false gives it the real one", assign(&o.FreshUserDir, parseSwitch)},
		{"autoload", Text, "run the game with `SCRIPT` after its autoloads", assign(&o.Autoload, keepWhole)},
		{"offscreen", Switch, "render with no visible window", assign(&o.Offscreen, parseSwitch)},
		{"produces", List, "the run must write files that match `GLOB`; pictures are checked too", add(&o.Produces, parseOutput)},
		{"allow-pictures", List, "allow pictures that are `WHAT`: flat, identical, or flat,identical",
			choose("flat", &o.AllowFlat, "identical", &o.AllowIdentical)},
		{"expect-file", List, "expect each line of a text `FILE`, or the \"expect\" list of a JSON file", add(&o.ExpectFiles, Setting.Path)},
		{"fail-on", List, "also fail on `WHAT`: leaks, warnings, or leaks,warnings",
			choose("leaks", &o.Rules.FailOnLeaks, "warnings", &o.Rules.FailOnWarnings)},
		{"engine", Text, "the `PROGRAM` that the word godot means, or an engine with an unusual name", assign(&o.Engine, parseProgram)},
		{"project", Text, "lock the project in `DIR` (default: from the command)", assign(&o.Project, Setting.Path)},
		{"max-memory", Quantity, "stop when all processes of the run exceed `SIZE`; 0 is no limit (default 3GB)", assign(&o.Limits.MaxMemory, byValue(limits.ParseSize))},
		{"min-free", Quantity, "stop when free system memory is below `X`, a percentage or a size (default 15%)", assign(&o.Limits.MinFree, floor)},
		{"min-free-start", Quantity, "refuse to start when free system memory is below `X` (default 35%)", assign(&o.Limits.MinFreeStart, floor)},
		{"wait", Quantity, "wait at most `D` for a turn; 0 does not wait (default 10m)", assign(&o.Wait, duration)},
		{"shared", Switch, "run beside other shared runs of the project", assign(&o.Shared, parseSwitch)},
		{"slots", Quantity, "start only while fewer than `N` runs are under way on this machine", assign(&o.Slots, parseCount)},
		{"alone", Switch, "run with no other run on this machine", assign(&o.Alone, parseSwitch)},
	}
}

// OptionNamed finds an option by the name of its flag.
func OptionNamed(name string) (Option, bool) {
	options := new(Options).all()
	i := slices.IndexFunc(options, func(o Option) bool { return o.Name == name })
	if i < 0 {
		return Option{}, false
	}
	return options[i], true
}

// OptionNames lists the names of all options.
func OptionNames() []string {
	var names []string
	for _, option := range new(Options).all() {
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

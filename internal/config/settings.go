package config

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"boundrun/internal/phrase"
	"boundrun/limits"
)

// Origin is where a setting was made. Its value is its strength: a higher one beats a lower one.
type Origin int

// The origins.
const (
	Default         Origin = 0
	FromFile        Origin = 1 // the top of boundrun.toml
	FromGate        Origin = 2
	FromEnvironment Origin = 3
	FromFlag        Origin = 4
)

// Setting is one value for an option, as it was typed.
type Setting struct {
	Name, Value string
	Origin      Origin
	Dir         string // that relative paths start from
}

// String names a setting as its author wrote it.
func (s Setting) String() string {
	value := `"` + phrase.Clip(s.Value, 200) + `"`
	switch s.Origin {
	case FromFlag:
		return "--" + s.Name + " " + value
	case FromEnvironment:
		return Option{Name: s.Name}.Variable() + "=" + value
	default:
		return s.Name + " = " + value
	}
}

// Settings is a list of settings from any origins.
type Settings []Setting

// Environment reads the BOUNDRUN_ variables. An empty one is not set.
func Environment(dir string) Settings {
	var settings Settings
	for _, option := range new(Options).all() {
		if value := os.Getenv(option.Variable()); value != "" {
			settings = append(settings, Setting{option.Name, value, FromEnvironment, dir})
		}
	}
	return settings
}

// Without gives a copy that lacks the named options.
func (list Settings) Without(names ...string) Settings {
	return slices.DeleteFunc(slices.Clone(list), func(s Setting) bool { return slices.Contains(names, s.Name) })
}

// Only gives a copy that has only the named options.
func (list Settings) Only(names ...string) Settings {
	return slices.DeleteFunc(slices.Clone(list), func(s Setting) bool { return !slices.Contains(names, s.Name) })
}

// Resolve applies settings, weakest first. Lists add up. All are applied even after a bad one,
// so that the report on it goes where it was asked for.
func Resolve(settings Settings) (Options, error) {
	options := Options{Limits: limits.Defaults(runtime.GOOS), Wait: 10 * time.Minute, Origins: map[string]Origin{}}
	weakestFirst := slices.SortedStableFunc(slices.Values(settings), func(a, b Setting) int { return cmp.Compare(a.Origin, b.Origin) })
	var firstErr error
	all := options.all()
	for _, s := range weakestFirst {
		option := all[slices.IndexFunc(all, func(o Option) bool { return o.Name == s.Name })]
		if err := option.set(s); err != nil && firstErr == nil {
			firstErr = fmt.Errorf("%v: %w", s, err)
		}
		options.Origins[s.Name] = s.Origin
	}
	options.Limits.Timeout = options.timeLimit()
	return options, firstErr
}

// timeLimit lets --watch lift the limit, and --run-for raise it, unless the limit was set as strongly as they were.
func (o Options) timeLimit() time.Duration {
	limit := o.Limits.Timeout
	switch {
	case o.LastsWhileWatched() && o.beats("watch", "timeout"):
		return 0
	case limit > 0 && o.RunFor > limit/2 && o.beats("run-for", "timeout"):
		return limit + o.RunFor // --run-for 5m raises the default limit of 180 seconds
	default:
		return limit
	}
}

// LastsWhileWatched reports whether a person decides how long the run may take. A stronger --run-for takes that back.
func (o Options) LastsWhileWatched() bool {
	return o.Watch && (o.RunFor == 0 || !o.beats("run-for", "watch"))
}

// beats reports whether one option was set by a stronger source than another.
func (o Options) beats(name, other string) bool {
	return o.Origins[name] > o.Origins[other]
}

// IsSet reports whether an option was set anywhere.
func (o Options) IsSet(name string) bool {
	return o.Origins[name] != Default
}

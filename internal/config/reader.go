package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"boundrun/internal/judge"
	"boundrun/internal/phrase"
)

// reader turns a decoded boundrun.toml into a File, and keeps its first fault.
type reader struct {
	dir   string
	fault *fault
}

// table is the top of the file, a gate or a server.
type table struct {
	*reader
	values  map[string]any
	indexes []int // of its gate, and then of its server
}

func (t table) fail(key, format string, values ...any) {
	t.fault = cmp.Or(t.fault, &fault{t.indexes, key, fmt.Sprintf(format, values...)})
}

func (r *reader) file(document map[string]any) File {
	top := table{reader: r, values: document}
	file := File{Defaults: top.settings(FromFile, OptionNames(), "gate")}
	for _, t := range top.tables("gate") {
		gate := t.gate()
		if slices.Contains(file.GateNames(), gate.Name) {
			t.fail("name", "another gate is named %q too", gate.Name)
		}
		file.Gates = append(file.Gates, gate)
	}
	return file
}

func (t table) gate() Gate {
	options := slices.DeleteFunc(OptionNames(), func(name string) bool { return name == "keep-going" })
	gate := Gate{Settings: t.settings(FromGate, options, "name", "run", "systems", "server"), Name: t.text("name"), Run: t.command()}
	if gate.Name == "" {
		t.fail("name", `a gate needs a name, as in name = "tests"`)
	}
	for _, system := range t.texts("systems", List) {
		gate.Systems = append(gate.Systems, strings.ToLower(system))
		if !slices.Contains([]string{"linux", "macos", "windows"}, strings.ToLower(system)) {
			t.fail("systems", `unknown system %q; want "linux", "macos" or "windows"`, system)
		}
	}
	for i, server := range t.tables("server") {
		gate.Servers = append(gate.Servers, server.server(fmt.Sprintf("server %d", i+1)))
	}
	return gate
}

func (t table) server(defaultName string) Server {
	options := []string{"expect", "expect-file", "forbid", "ignore", "fail-on", "autoload", "fresh-user-dir", "engine"}
	server := Server{Settings: t.settings(FromGate, options, "name", "run", "ready"), Name: cmp.Or(t.text("name"), defaultName), Run: t.command()}
	if t.values["ready"] != nil {
		var err error
		if server.Ready, err = judge.ParsePattern(t.text("ready")); err != nil {
			t.fail("ready", "ready: %v", err)
		}
	}
	return server
}

// settings reads the named options, and finds fault with any key that is neither one of them nor among the others.
func (t table) settings(origin Origin, options []string, others ...string) Settings {
	var settings Settings
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		switch option, isOption := OptionNamed(key); {
		case slices.Contains(others, key) || t.fault != nil:
		case !isOption:
			t.fail(key, "unknown key %q; did you mean %q?", key, phrase.Nearest(key, slices.Concat(others, options)))
		case !slices.Contains(options, key):
			t.fail(key, "%q does not belong in this table; move it up", key)
		default:
			for _, value := range t.texts(key, option.Kind) {
				setting := Setting{key, value, origin, t.dir}
				if err := option.set(setting); err != nil {
					t.fail(key, "%v: %v", setting, err)
				}
				settings = append(settings, setting)
			}
		}
	}
	return settings
}

// texts gives a key's values as they would be typed after a flag. For a List, one text will do.
func (t table) texts(key string, kind Kind) []string {
	items, isList := t.values[key].([]any)
	if t.values[key] != nil && (!isList || kind != List) {
		items = []any{t.values[key]}
	}
	var texts []string
	for _, item := range items {
		_, isText := item.(string)
		_, isSwitch := item.(bool)
		switch {
		case kind == Switch && !isSwitch:
			t.fail(key, "%s must be true or false, without quotes", key)
		case kind == Text && !isText:
			t.fail(key, `%s must be text in quotes, as in %[1]s = "..."`, key)
		case kind == List && !isText:
			t.fail(key, `%s must be a list of texts in quotes, as in %[1]s = ["a", "b"]`, key)
		}
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

func (t table) text(key string) string {
	return strings.Join(t.texts(key, Text), "")
}

func (t table) command() []string {
	words := t.texts("run", List)
	if _, isLine := t.values["run"].(string); isLine || len(words) == 0 || words[0] == "" {
		t.fail("run", `run must list a program and its arguments, as in run = ["godot", "--headless"]`)
	}
	return words
}

func (t table) tables(key string) []table {
	items, isList := t.values[key].([]any)
	var tables []table
	for i, item := range items {
		values, isTable := item.(map[string]any)
		isList = isList && isTable
		tables = append(tables, table{t.reader, values, append(slices.Clip(t.indexes), i)})
	}
	if t.values[key] != nil && !isList {
		t.fail(key, "each %s begins with a line %s, in double brackets", key, headers[len(t.indexes)])
	}
	return tables
}

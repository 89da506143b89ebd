package play

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// kind is what a key's value may be.
type kind struct {
	description string
	fits        func(any) bool
}

const secondsInADay = 24 * 60 * 60

var (
	someText     = kind{"text in quotes, not empty, and saved as UTF-8", isText}
	texts        = kind{`a list of texts, as in ["a", "b"]`, isTexts}
	textOrTexts  = kind{"text in quotes, or a list of texts", func(v any) bool { return isText(v) || (isTexts(v) && len(v.([]any)) > 0) }}
	fraction     = kind{"a fraction of the screen, from 0 to 1", func(v any) bool { return isBetween(v, 0, 1) }}
	milliseconds = kind{"a number of milliseconds, up to a day", func(v any) bool { return isBetween(v, 0, 1000*secondsInADay) }}
	seconds      = kind{"a number of seconds, up to a day", func(v any) bool { return isBetween(v, 0, secondsInADay) }}
	rowCount     = kind{"a whole number from 1 to 1000", func(v any) bool { return isBetween(v, 1, 1000) && isWhole(v) }}
	wholeNumber  = kind{"a whole number of at most 15 digits", func(v any) bool { return isBetween(v, -1e15, 1e15) && isWhole(v) }}
	trueOrFalse  = kind{"true or false", is[bool]}
	stepList     = kind{"a list of steps between [ and ]", is[[]any]}
	sceneFile    = kind{`a scene's file, as in "res://level.tscn", or its uid://`, isScene}
	fileName     = kind{`a file's name, without any of / \ : * ? " < > |`, func(v any) bool {
		return isText(v) && !strings.ContainsAny(v.(string), `/\:*?"<>|`)
	}}
)

var fileKeys = map[string]kind{
	"steps": stepList, "expect": texts, "scene": sceneFile, "seed": wholeNumber, "shots": someText, "real_time": trueOrFalse,
}

// action is what a step can do.
type action struct {
	keys  map[string]kind
	needs [][]string // a step has all the keys of one of these, and none of the others
}

var actions = map[string]action{
	"click": {
		keys:  map[string]kind{"x": fraction, "y": fraction, "node": someText, "text": someText},
		needs: [][]string{{"x", "y"}, {"node"}, {"text"}},
	},
	"brush": {
		keys:  map[string]kind{"x0": fraction, "x1": fraction, "y0": fraction, "y1": fraction, "rows": rowCount},
		needs: [][]string{{"x0", "x1", "y0", "y1"}},
	},
	"press": {
		keys:  map[string]kind{"input": textOrTexts, "key": someText, "hold_ms": milliseconds},
		needs: [][]string{{"input"}, {"key"}},
	},
	"type":       {keys: map[string]kind{"text": someText}, needs: [][]string{{"text"}}},
	"wait":       {},
	"until":      {keys: map[string]kind{"that": someText, "within_ms": milliseconds}, needs: [][]string{{"that"}}},
	"screenshot": {keys: map[string]kind{"name": fileName}, needs: [][]string{{"name"}}},
	"explore":    {keys: map[string]kind{"seconds": seconds, "avoid": texts}},
}

// mistakeInStep finds the first mistake in a step, and where it stands.
func mistakeInStep(value hujson.Value) (place hujson.Value, err error) {
	var s step
	_ = json.Unmarshal(value.Pack(), &s) // what is no object has no action
	name, _ := s["action"].(string)
	if name == "" {
		return value, errors.New(`it has no "action"; want a step such as {"action": "wait", "wait_ms": 500}`)
	}
	wanted, known := actions[name]
	if !known {
		return *value.Find("/action"), unknown("action", name, actions)
	}
	keys := map[string]kind{"action": someText, "wait_ms": milliseconds}
	maps.Copy(keys, wanted.keys)
	if place, err := mistakeIn(value, keys); err != nil {
		return place, err
	}
	given := slices.DeleteFunc(slices.Concat(wanted.needs...), func(key string) bool { return s[key] == nil })
	var choices []string
	for _, needed := range wanted.needs {
		choices = append(choices, `"`+strings.Join(needed, `" and "`)+`"`)
	}
	if len(choices) > 0 && !slices.ContainsFunc(wanted.needs, func(needed []string) bool { return slices.Equal(needed, given) }) {
		return value, fmt.Errorf("%s needs %s", name, strings.Join(choices, ", or else "))
	}
	return value, nil
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// isText refuses the character that stands for bytes which were not UTF-8, since it would match nothing in the game.
func isText(value any) bool {
	text, _ := value.(string)
	return text != "" && !strings.ContainsAny(text, "\x00\uFFFD")
}

// isScene refuses what the engine would take for an argument of the game's, and so start the main scene.
func isScene(value any) bool {
	text, _ := value.(string)
	isFile := slices.Contains([]string{".tscn", ".scn", ".escn", ".tres", ".res"}, path.Ext(text))
	return isText(value) && !strings.HasPrefix(text, "-") && (isFile || strings.HasPrefix(text, "uid://"))
}

func isTexts(value any) bool {
	list, isList := value.([]any)
	return isList && !slices.ContainsFunc(list, func(item any) bool { return !isText(item) })
}

func isBetween(value any, least, most float64) bool {
	number, isNumber := value.(float64)
	return isNumber && least <= number && number <= most
}

func isWhole(value any) bool {
	number, _ := value.(float64)
	return number == math.Trunc(number)
}

package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// suggest gives the end of a message that offers the nearest of the right names, or nothing if none is near.
func suggest(name string, others []string) string {
	slices.Sort(others)
	best, bestDistance := "", 5+len(path.Base(name))/4
	for _, other := range others {
		if d := distance(name, other); d < bestDistance && other != name {
			best, bestDistance = other, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts two for each wrong letter. A name that has only moved, or has gained or lost an end, is near as well.
func distance(name, other string) int {
	a, b := strings.ToLower(path.Base(name)), strings.ToLower(path.Base(other))
	edits := 2 * levenshtein.ComputeDistance(a[:min(len(a), 100)], b)
	switch {
	case other == nameInGodot4(name):
		return -1
	case min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)):
		return min(edits, 3+edits/min(len(a), len(b)))
	default:
		return edits
	}
}

// nameInGodot4 knows the common names of Godot 3 that are not like their new ones.
func nameInGodot4(name string) string {
	renamed := map[string]string{
		"instance": "instantiate", "change_scene": "change_scene_to_file", "change_scene_to": "change_scene_to_packed",
		"empty": "is_empty", "update": "queue_redraw", "translation": "position", "rect_min_size": "custom_minimum_size",
		"pause_mode": "process_mode", "raise": "move_to_front", "filename": "scene_file_path", "cast_to": "target_position",
		"margin_left": "offset_left", "margin_top": "offset_top", "margin_right": "offset_right", "margin_bottom": "offset_bottom",
	}
	return renamed[name]
}

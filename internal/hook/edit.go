package hook

import (
	"cmp"
	"slices"
	"strings"
)

// edit replaces a part of the line, which for an insertion is empty.
type edit struct {
	span
	text string
}

func insertion(at int, text string) edit {
	return edit{span{at, at}, text}
}

// deletionWithSpaceBefore takes out what ends a command.
func deletionWithSpaceBefore(line string, s span) edit {
	before := strings.TrimRight(line[:s.start], " \t")
	endsInEscape := strings.HasSuffix(before, `\`) || strings.HasSuffix(before, "`")
	if !endsInEscape {
		s.start = len(before)
	}
	return edit{span: s}
}

// applyEdits makes an edit once, though several commands may ask for it. Insertions at one place keep their order.
func applyEdits(line string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out strings.Builder
	copied := 0
	made := map[edit]bool{}
	for _, e := range edits {
		if e.start < copied || made[e] {
			continue
		}
		made[e] = true
		out.WriteString(line[copied:e.start])
		out.WriteString(e.text)
		copied = e.end
	}
	return out.String() + line[copied:]
}

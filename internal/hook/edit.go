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

// applyEdits makes an edit once, though several commands may ask for it. At one place, `set -o` goes before `boundrun`.
func applyEdits(line string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(b.text, a.text))
	})
	var out strings.Builder
	copied := 0
	for _, e := range slices.Compact(edits) {
		if e.start >= copied {
			out.WriteString(line[copied:e.start] + e.text)
			copied = e.end
		}
	}
	return out.String() + line[copied:]
}

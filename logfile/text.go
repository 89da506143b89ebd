package logfile

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// Plain is text without its colour and cursor codes. It is a copy only if there are any.
func Plain(text []byte) []byte {
	before, rest, found := bytes.Cut(text, []byte("\x1b"))
	plain := slices.Clip(before)
	for found {
		if code, isCode := bytes.CutPrefix(rest, []byte("[")); isCode {
			rest = bytes.TrimLeftFunc(code, func(r rune) bool { return r >= ' ' && r <= '?' }) // its parameters
			if len(rest) > 0 && rest[0] >= '@' && rest[0] <= '~' {                             // the letter that ends it
				rest = rest[1:]
			}
		}
		before, rest, found = bytes.Cut(rest, []byte("\x1b"))
		plain = append(plain, before...)
	}
	return plain
}

// Printable makes somebody else's text one harmless line: it cannot move the cursor, turn the
// text around, or hold the `##[` commands that GitHub Actions obeys anywhere in a line.
func Printable(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, string(Plain([]byte(text))))
	return strings.ReplaceAll(text, "##[", "## [")
}

// quoted prepares lines of the followed log for stderr, where none may pass for a command or for boundrun's words.
func quoted(lines []byte) []byte {
	var out []byte
	for line := range bytes.Lines(lines) {
		text := Printable(string(bytes.TrimRight(line, "\r\n")))
		if start := strings.TrimSpace(text); strings.HasPrefix(start, "::") || strings.HasPrefix(start, "boundrun:") {
			out = append(out, "| "...)
		}
		out = append(out, text...)
		out = append(out, '\n')
	}
	return out
}

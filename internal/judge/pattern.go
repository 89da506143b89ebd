package judge

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPattern keeps a pattern shorter than the overlap between the pieces of a very long line.
const maxPattern = 500

// Pattern is text that a line contains or, after "re:", a regular expression that it matches.
type Pattern struct {
	text string
	re   *regexp.Regexp

	literal []byte // that every matching line holds, so that most lines never meet the slow matcher; it may be empty
}

// ParsePattern reads a pattern, and refuses one that would match every line or none.
func ParsePattern(text string) (Pattern, error) {
	if err := checkCharacters(text); err != nil {
		return Pattern{}, err
	}
	expression, isExpression := strings.CutPrefix(text, "re:")
	switch {
	case strings.TrimSpace(expression) == "":
		return Pattern{}, errors.New(`want text such as "SMOKE PASS" or "re:^score \d+$", since this would match every line`)
	case !isExpression && len(text) > maxPattern:
		return Pattern{}, fmt.Errorf("want text of at most %d bytes", maxPattern)
	case !isExpression:
		return Pattern{text: text, literal: []byte(text)}, nil
	}
	re, err := regexp.Compile(expression)
	if err != nil {
		return Pattern{}, fmt.Errorf(`want a regular expression such as "re:^score \d+$", or plain text without "re:" (%w)`, err)
	}
	pattern := Pattern{text: text, re: re}
	tree, _ := syntax.Parse(expression, syntax.Perl)            // it has just compiled
	for _, part := range append(slices.Clone(tree.Sub), tree) { // as the FAIL of \bFAIL\b
		if part.Op != syntax.OpLiteral || (part != tree && tree.Op != syntax.OpConcat) {
			continue
		}
		if slices.Contains(part.Rune, '\n') || slices.Contains(part.Rune, '\x1b') {
			return Pattern{}, errors.New("want an expression that needs no line end and no escape; it is tried on one line, without its colour codes")
		}
		isExact := part.Flags&syntax.FoldCase == 0 && !slices.Contains(part.Rune, utf8.RuneError)
		if isExact && len(part.Rune) > len(pattern.literal) {
			pattern.literal = []byte(string(part.Rune))
		}
	}
	return pattern, nil
}

func checkCharacters(text string) error {
	for _, r := range text {
		switch {
		case r == utf8.RuneError: // a lenient decoder has put this in place of the bytes, too
			return errors.New("want valid UTF-8, since this could never match; save the file as UTF-8")
		case r == '\n' || r == '\r':
			return errors.New(`want text within one line; between double quotes, TOML and JSON read \n and \r as line ends`)
		case r == '\b':
			return errors.New(`want no control character, and this has a backspace, which is how TOML and JSON read \b ` +
				`between double quotes; write \\b, or in TOML use single quotes`)
		case r == '\x1b':
			return errors.New("want no control character, and this has an escape; colour codes are taken off before a line is matched")
		case unicode.IsControl(r) && r != '\t':
			return fmt.Errorf(`want no control character, and this has %U; between double quotes in TOML or JSON, write \\ for a backslash`, r)
		}
	}
	return nil
}

// IsSet reports whether there is a pattern.
func (p Pattern) IsSet() bool {
	return p.text != ""
}

func (p Pattern) String() string {
	return p.text
}

func (p Pattern) matches(line []byte) bool {
	return bytes.Contains(line, p.literal) && (p.re == nil || p.re.Match(line))
}

// firstMatch gives the first line of a block that matches, with or without its label. boundrun's own lines never do.
func (p Pattern) firstMatch(lines []byte) (line []byte, found bool) {
	for len(lines) > 0 {
		at := bytes.Index(lines, p.literal)
		if at < 0 {
			break
		}
		start := bytes.LastIndexByte(lines[:at], '\n') + 1
		line, lines, _ = bytes.Cut(lines[start:], []byte("\n"))
		line = bytes.TrimRight(line, "\r")
		label, unlabelled := cutLabel(line)
		isNestedRuns := hasPrefix(line, "boundrun: ")
		if !isNestedRuns && (p.matches(line) || (label != nil && p.matches(unlabelled))) {
			return line, true
		}
	}
	return nil, false
}

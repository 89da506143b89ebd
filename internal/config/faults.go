package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"boundrun/internal/phrase"
)

// headers begin a gate's table and a server's.
var headers = [...]string{"[[gate]]", "[[gate.server]]"}

// fault is something wrong at a key of a well-formed boundrun.toml.
type fault struct {
	indexes      []int // as in table
	key, message string
}

// line gives the number of the line that has the fault's key, or else of the header of its table.
func (f fault) line(text string) int {
	lines := strings.Split(strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(text), "\n")
	next := func(from int, prefixes ...string) int {
		return from + 1 + slices.IndexFunc(lines[from:], func(line string) bool { return phrase.HasAnyPrefix(line, prefixes...) })
	}
	header := 0
	for level, index := range f.indexes {
		for range index + 1 {
			header = next(header, headers[level])
		}
	}
	key := next(header, f.key+"=", f.key+".", "["+f.key, "[["+f.key, "[gate."+f.key, "[[gate."+f.key)
	if end := next(header, headers[0]); header > 0 && end != header && end < key {
		return header
	}
	return max(key, 1)
}

// checkSize comes before the decoder, whose time and memory grow with the square of a file's keys.
func checkSize(path, text string) error {
	const maxKeySigns, maxCommas = 15_000, 250_000
	if len(text) > maxKeySigns { // a shorter file is spared the search
		text = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*`).ReplaceAllString(text, "")
	}
	if strings.Count(text, "=")+strings.Count(text, "[")+strings.Count(text, ".") > maxKeySigns || strings.Count(text, ",") > maxCommas {
		return fmt.Errorf("%s is past the limit: outside of texts, %d of the signs = [ . and %d commas", path, maxKeySigns, maxCommas)
	}
	return nil
}

// syntaxError adds the likely cause to the parser's complaint.
func syntaxError(path, text string, err error) error {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", path, message)
	}
	number, _ := decodeErr.Position()
	switch line := strings.Split(text, "\n")[number-1]; {
	case strings.Contains(message, "already"):
		message += "; keep one, and put all values of a list in it"
	case strings.ContainsAny(line, "“”‘’"):
		message += `; use straight quotes, "like this"`
	case strings.Contains(line, "\u00a0"):
		message += "; the line holds a no-break space, so type its spaces again"
	case strings.Contains(line, `\`):
		message += `; put text with backslashes in single quotes, as in 'C:\Godot' or 're:\d+'`
	case strings.Contains(line, "=") && !strings.ContainsAny(line, `"'`):
		message += `; text needs quotes, as in timeout = "60s"`
	}
	return fmt.Errorf("%s:%d: %s", path, number, message)
}

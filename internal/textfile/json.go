package textfile

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// The parser takes stack for each open bracket.
const mostBrackets = 100_000

// ParseJSON reads JSON that may hold comments and trailing commas. Its error is a sentence about "it", the file.
func ParseJSON(text string) (hujson.Value, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return hujson.Value{}, fmt.Errorf("it holds more than %d lists and objects", mostBrackets)
	}
	root, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line's end
	if err != nil {
		return root, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return root, nil
}

package testoutput

import (
	"regexp"
	"strings"
	"sync"
)

// plainTests reads "TESTS passed=N failed=M", which a script without a framework prints.
type plainTests struct {
	testRuns
}

// After a letter it is another word, and after a quote it is being talked about.
var plainSummary = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^\pL_'"\x60])TESTS passed=\d.*failed=\d`) })

func (p *plainTests) readLine(text string) {
	if _, rest, found := strings.Cut(text, "TESTS passed="); found && plainSummary().MatchString(text) {
		p.sumUp(counts{numberAfter(rest, ""), numberAfter(rest, "failed="), numberAfter(rest, "skipped=")})
	}
}

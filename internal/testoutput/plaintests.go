package testoutput

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainTests reads "TESTS passed=N failed=M", which a script without a framework prints.
type plainTests struct {
	testRuns
}

func (p *plainTests) readLine(text string) {
	before, counts, found := strings.Cut(text, "TESTS passed=")
	if !found {
		return
	}
	// After a letter it is another word, and after a quote it is being talked about.
	last, _ := utf8.DecodeLastRuneInString(before)
	if unicode.IsLetter(last) || strings.ContainsRune("_'\"`", last) {
		return
	}
	_, failures, _ := strings.Cut(counts, "failed=")
	if startsWithDigit(counts) && startsWithDigit(failures) {
		p.sumUp(numberAfter(counts, ""), numberAfter(failures, ""), numberAfter(counts, "skipped="))
	}
}

func startsWithDigit(text string) bool {
	return text != "" && text[0] >= '0' && text[0] <= '9'
}

package judge

import (
	"regexp"
	"strings"
	"testing"
)

func TestPatternsThatCannotMatchAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"re:\bFAIL\b": "backspace", "\xc9CHEC": "UTF-8", "\uFFFDCHEC": "UTF-8", "\x1b[31m": "colour codes",
		"a\nb": "one line", "C:\files": "U+000C", "a\u0085": "U+0085", " ": "every line", "re:(": "regular expression",
	} {
		if _, err := ParsePattern(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: have %v, want the cause %q", text, err, cause)
		}
	}
	if _, err := ParsePattern("a\tÉ"); err != nil {
		t.Error(err)
	}
}

// The literal only saves time: a block matches if and only if the expression matches one of its lines.
func FuzzLiteralsLoseNoMatch(f *testing.F) {
	f.Add("(?i)level 3 (done|won)", "LEVEL 3 Won")
	f.Add("(?i)level 3 (done|won)", "level 30 won")
	f.Add("(?i)task", "TAſ\u212A")
	f.Add("a(?i:é+b)c$", "aÉÉBc")
	f.Add("^score \\d+$", "score 12")
	f.Add("won|lost", "lost")
	f.Add(`\bFAIL\b`, "a FAIL")
	f.Add("(?i)a?b", "\xffB")
	f.Fuzz(func(t *testing.T, expression, line string) {
		pattern, err := ParsePattern("re:" + expression)
		if label, _ := cutLabel([]byte(line)); err != nil || label != nil || strings.ContainsAny(line, "\r\n") {
			t.Skip()
		}
		have := newMatches(Rules{Until: pattern}).try([]byte(line + "\n"))
		if want := regexp.MustCompile(expression).MatchString(line); have != want {
			t.Fatalf("have %v, want %v", have, want)
		}
	})
}

func TestExpressionThatNeedsWhatNoLineHoldsIsRefused(t *testing.T) {
	for expression, refused := range map[string]bool{
		`\x1b\[31m`:      true,
		`(?i)\033\[`:     true,
		`a\nb`:           true,
		`done\r?[\n]`:    true,
		`(\x1b\[31m)?no`: false,
		`a[^\n]*b`:       false,
		`a\s+b`:          false,
		`done(\n|$)`:     false,
		`a\n{0,2}`:       false,
		`a\\nb`:          false,
	} {
		if _, err := ParsePattern("re:" + expression); (err != nil) != refused {
			t.Errorf("%s: have %v", expression, err)
		}
	}
}

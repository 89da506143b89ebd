package judge

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/supervise"
)

// offerIgnore gives the line of boundrun.toml with which the run would pass, if all that fails it may be the engine's own noise.
func (j *Judge) offerIgnore(found *verdict.Findings, failing []finding, result supervise.Result) {
	const maxLine = 280 // as much as a line of the summary holds
	// A run that was cut short would have gone on to pass only if something was to end it.
	wasToEnd := j.progress.endedAs == framesFail && (j.subject.RunFor || j.subject.Args.Quits)
	failsOtherwise := found.Crash != "" || (found.Failure != "" && !wasToEnd) || found.UnlistedErrors > 0 || found.OutputErr != nil
	// Of a script's engine, only the script's run knows what else fails.
	if failsOtherwise || j.subject.InScript || !result.Ending.Completed() || len(failing) == 0 || len(found.Errors) > len(failing) {
		return
	}
	var patterns []string
	for _, f := range failing {
		pattern := patternFor(f.Error)
		if pattern == "" || !j.mayBeNoise(f) {
			return
		}
		if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	line, err := toml.Marshal(map[string][]string{"ignore": patterns})
	if err != nil || len(line) > maxLine {
		return
	}
	step := "put this"
	if len(j.rules.Ignore) > 0 { // a key may stand only once
		step = "add this to the list"
	}
	found.IgnoreHint = "the error names no file of the project; if it is harmless, " + step + " at the top of boundrun.toml: " + strings.TrimSpace(string(line))
}

// mayBeNoise reports whether an error is the engine's own, names nothing of the project, and tells of no work that failed.
func (j *Judge) mayBeNoise(f finding) bool {
	dir := j.subject.Project.Dir
	namesFolder := dir != "" && strings.Contains(filepath.ToSlash(f.Message), filepath.ToSlash(dir)+"/")
	namesProject := f.File != "" || namesFolder || phrase.ContainsAny(f.Message, "res://", "user://", "uid://", ".gd")
	isFatal := f.effect == preventsStart || phrase.HasAnyPrefix(f.Message, "Project export", "Cannot export", "Cannot get class")
	wasAskedFor := j.rules.FailOnLeaks && phrase.ContainsAny(f.Message, "at exit", "leaked")
	isDotnetException := strings.Contains(f.Function, "Exception")
	return f.kind == godot.Error && !f.isPushed && f.Hint == "" && !namesProject && !isFatal && !wasAskedFor && !isDotnetException
}

// patternFor gives the start of a message, up to what the summary would alter, or nothing if that would match other errors too.
// It leaves a gap for what another run or machine would print differently: the folders of an absolute path, an address, or a long number.
func patternFor(e verdict.Error) string {
	const shortest, longest = 12, 120
	message := e.Message
	// All over the engine, checks fail in these words, so only their function tells them apart.
	if phrase.HasAnyPrefix(message, "Condition ", "Parameter ", "Index ", "Method") {
		if e.Function == "" {
			return ""
		}
		message = "ERROR: " + e.Function + ": " + message
	}
	if end := strings.IndexFunc(message, func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }); end >= 0 {
		message = message[:end]
	}
	message, _, _ = strings.Cut(message, "##[")
	const gap = "\n" // the message has none left
	start := regexp.MustCompile(`(\b[A-Za-z]:|\B)[/\\]\S[^"']*[/\\]\b|0x[[:xdigit:]]+|-?\d{4,}`).ReplaceAllString(message, gap)
	start = strings.TrimSpace(strings.ToValidUTF8(start[:min(len(start), longest)], ""))
	switch {
	case len(start) < shortest:
		return ""
	case strings.Contains(start, gap) || strings.HasPrefix(start, "re:"):
		return "re:" + strings.ReplaceAll(regexp.QuoteMeta(start), gap, ".*")
	default:
		return start
	}
}

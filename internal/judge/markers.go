package judge

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/testoutput"
	"boundrun/internal/verdict"
)

// markers are what single lines outside any record have shown.
type markers struct {
	banner                godot.Version // the first
	banners               int
	bannerAt              time.Time // of the newest
	summariesBeforeBanner int       // of tests, before the newest

	crash string

	debuggerBreaks      int
	awaitsDebuggerFrame bool // the next line tells where the debugger broke
	breakReason         string

	playerErrors int // by Local Play's own count
}

const (
	localPlayResult = "SUMMER_LOCAL_PLAY_RESULT "
	debuggerOpening = "Debugger Break, Reason: "
)

func (j *Judge) readMarkers(c *channel, line string) {
	// A wrong argument is reported before the banner. Without one, the same words may be the game's.
	beforeBanner := j.linesRead[c.arrivesOn] <= openingLines && j.subject.Kind.IsEngine() && !c.sawBanner && !j.subject.isSilenced()
	switch {
	case j.markers.awaitsDebuggerFrame && strings.HasPrefix(line, "*Frame 0 - "):
		j.addDebuggerBreak(godot.ParseDebuggerFrame(line))
	case strings.HasPrefix(strings.TrimPrefix(line, "debug> "), debuggerOpening):
		_, reason, _ := strings.Cut(line, debuggerOpening)
		j.markers.breakReason = strings.TrimSuffix(strings.TrimPrefix(reason, "'"), "'")
		j.markers.awaitsDebuggerFrame = true
		j.markers.debuggerBreaks++
		j.hasNews = j.hasNews || j.markers.debuggerBreaks == 1
	case isCrashLine(line):
		_, detail, _ := strings.Cut(line, "Program crashed")
		j.markers.crash = phrase.Clip("crashed"+detail, maxName)
		j.hasNews = true
	case phrase.HasAnyPrefix(line, "Error: Can't run project", "Error: Couldn't load project data") || (beforeBanner && isArgumentError(line)):
		j.addLine(verdict.Error{Message: strings.TrimPrefix(line, "Error: ")}, preventsStart)
		j.hasNews = true
	case strings.HasPrefix(line, localPlayResult):
		j.readLocalPlayResult(line[len(localPlayResult):])
	case !j.subject.Kind.IsEngine() && isBrowserFailure(line):
		j.addLine(verdict.Error{Message: line}, noEffect)
	case strings.Contains(line, "): error "):
		j.readCompilerError(line)
	case strings.Contains(line, " Engine v") && !j.subject.isSilenced():
		j.readBanner(c, line)
	}
}

// addLine adds a line that is an error by its own words.
func (j *Judge) addLine(e verdict.Error, effect effect) {
	f := j.lineFinding(e)
	f.effect = effect
	if j.rules.ignores(f.Error, "") {
		f.Why = verdict.Ignored
	}
	j.found.add(f)
}

func (j *Judge) lineFinding(e verdict.Error) finding {
	e.Message = phrase.Clip(e.Message, maxPattern)
	e.File = j.subject.resourcePath(phrase.Clip(e.File, maxName))
	return finding{Raised: testoutput.Raised{Error: e}}
}

func isCrashLine(line string) bool {
	return phrase.HasAnyPrefix(strings.TrimPrefix(line, "ERROR: "), "handle_crash: Program crashed", "CrashHandlerException: Program crashed")
}

func isArgumentError(line string) bool {
	return phrase.ContainsAny(line, ", aborting.", ". Aborting.") && phrase.HasAnyPrefix(line, "Missing ", "Unknown ", "Invalid ", "Error: ")
}

func isBrowserFailure(line string) bool {
	_, rest, _ := strings.Cut(line, "Uncaught ")
	name, _, _ := strings.Cut(rest, ":")
	isErrorType := strings.HasSuffix(name, "Error") && !strings.Contains(name, " ")
	return isErrorType || strings.HasPrefix(rest, "(in promise)") || strings.Contains(line, "features required to run Godot projects on the Web are missing")
}

// parseBanner takes "Godot Engine v4.5.stable.official - https://godotengine.org", and the same from a fork.
// A game's "Dialogue Engine v3.1.0" lacks both the word for the release and the address.
func parseBanner(line string) (version godot.Version, isBanner bool) {
	if !strings.HasPrefix(line, "Godot Engine v") && (!strings.Contains(line, " Engine v") || !strings.Contains(line, " - http")) {
		return version, false
	}
	version, isVersion := godot.ParseVersion(line)
	return version, isVersion && strings.ContainsFunc(version.Text, unicode.IsLetter)
}

func (j *Judge) readBanner(c *channel, line string) {
	if version, isBanner := parseBanner(line); isBanner {
		c.sawBanner = true
		j.markers.banner = cmp.Or(j.markers.banner, version)
		j.markers.banners++
		j.markers.bannerAt = time.Now()
		j.markers.summariesBeforeBanner = j.tests.Summaries()
	}
}

// compilerError matches "1>/game/Main.cs(1,13): error CS1002: ; expected [/game/game.csproj]". Only a parallel build has the "1>".
var compilerError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\d:]+>)?(.*\.cs)\((\d+)[\d,-]*\): error (.*?)(?: \[[^[]*proj.*)?$`)
})

func (j *Judge) readCompilerError(line string) {
	parts := compilerError().FindStringSubmatch(strings.TrimSpace(line))
	if parts == nil {
		return
	}
	e := verdict.Error{File: parts[1], Message: parts[3]}
	e.Line, _ = strconv.Atoi(parts[2])
	if j.found.kept[j.lineFinding(e)] == nil { // MSBuild repeats each error in its summary
		j.addLine(e, noEffect)
	}
}

// addDebuggerBreak adds the error at which the debugger stopped. Up to 4.4 there is no other record of it.
func (j *Judge) addDebuggerBreak(frame godot.Frame) {
	j.markers.awaitsDebuggerFrame = false
	e := verdict.Error{Message: j.markers.breakReason, File: frame.File, Line: frame.Line}
	if !j.subject.Attended { // nothing excuses a debugger that nobody answers
		j.found.add(j.lineFinding(e))
	} else if !strings.HasPrefix(e.Message, "Breakpoint") {
		j.addLine(e, noEffect)
	}
}

func (j *Judge) readLocalPlayResult(text string) {
	var result struct {
		OK        *bool `json:"ok"`
		Processes []struct {
			ScriptErrors int `json:"script_errors"`
		} `json:"processes"`
	}
	if json.Unmarshal([]byte(text), &result) != nil {
		return
	}
	if result.OK != nil && !*result.OK {
		j.addLine(verdict.Error{Message: "Local Play failed: " + text}, noEffect)
	}
	for _, process := range result.Processes {
		j.markers.playerErrors += process.ScriptErrors
	}
}

package judge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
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

func (j *Judge) readMarkers(c *channel, line []byte) {
	// A wrong argument is reported before the banner. Without one, the same words may be the game's.
	beforeBanner := j.linesRead[c.arrivesOn] <= openingLines && j.subject.Engine && !c.sawBanner && !j.subject.isSilenced()
	switch {
	case j.markers.awaitsDebuggerFrame && hasPrefix(line, "*Frame 0 - "):
		j.addDebuggerBreak(godot.ParseDebuggerFrame(string(line)))
	case hasPrefix(bytes.TrimPrefix(line, []byte("debug> ")), debuggerOpening):
		_, reason, _ := strings.Cut(string(line), debuggerOpening)
		j.markers.breakReason = strings.TrimSuffix(strings.TrimPrefix(reason, "'"), "'")
		j.markers.awaitsDebuggerFrame = true
		j.markers.debuggerBreaks++
		j.hasNews = j.hasNews || j.markers.debuggerBreaks == 1
	case isCrashLine(line):
		_, detail, _ := strings.Cut(string(line), "Program crashed")
		j.markers.crash = phrase.Clip("crashed"+detail, maxName)
		j.hasNews = true
	case isFatalAtStart(line) || (beforeBanner && isArgumentError(string(line))):
		j.addLine(finding{Error: verdict.Error{Message: strings.TrimPrefix(string(line), "Error: ")}, effect: preventsStart})
		j.hasNews = true
	case hasPrefix(line, localPlayResult):
		j.readLocalPlayResult(line[len(localPlayResult):])
	case !j.subject.Engine && isBrowserFailure(line):
		j.addLine(finding{Error: verdict.Error{Message: string(line)}})
	case bytes.Contains(line, []byte("): error ")):
		j.readCompilerError(string(line))
	case bytes.Contains(line, []byte(" Engine v")) && !j.subject.isSilenced():
		j.readBanner(c, string(line))
	}
}

// addLine adds a line that is an error by its own words. Nothing excuses a debugger that nobody answers.
func (j *Judge) addLine(f finding) {
	f.Message = phrase.Clip(f.Message, maxPattern)
	f.File = j.subject.resourcePath(phrase.Clip(f.File, maxName))
	if (f.source != debuggerBreak || j.subject.Attended) && j.rules.ignores(f) {
		f.Why = verdict.Ignored
	}
	j.found.add(f)
}

func isCrashLine(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte("ERROR: "))
	return hasPrefix(line, "handle_crash: Program crashed") || hasPrefix(line, "CrashHandlerException: Program crashed")
}

func isFatalAtStart(line []byte) bool {
	return hasPrefix(line, "Error: Can't run project") || hasPrefix(line, "Error: Couldn't load project data")
}

func isArgumentError(line string) bool {
	return phrase.ContainsAny(line, ", aborting.", ". Aborting.") && phrase.HasAnyPrefix(line, "Missing ", "Unknown ", "Invalid ", "Error: ")
}

func isBrowserFailure(line []byte) bool {
	_, rest, found := bytes.Cut(line, []byte("Uncaught "))
	if !found {
		return bytes.Contains(line, []byte("features required to run Godot projects on the Web are missing"))
	}
	name, _, _ := bytes.Cut(rest, []byte(":"))
	isErrorType := bytes.HasSuffix(name, []byte("Error")) && !bytes.Contains(name, []byte(" "))
	return isErrorType || hasPrefix(rest, "(in promise)")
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

// readCompilerError reads "/game/Main.cs(1,13): error CS1002: ; expected [/game/game.csproj]".
func (j *Judge) readCompilerError(line string) {
	place, message, _ := strings.Cut(strings.TrimSpace(line), "): error ")
	open := strings.LastIndex(place, ".cs(")
	if open < 0 {
		return
	}
	file := place[:open+len(".cs")]
	if node, rest, found := strings.Cut(file, ">"); found && strings.Trim(node, "0123456789:") == "" {
		file = rest // MSBuild numbers the nodes of a parallel build
	}
	if project := strings.LastIndex(message, " ["); project >= 0 && strings.Contains(message[project:], "proj") {
		message = message[:project]
	}
	number, _, _ := strings.Cut(place[open+len(".cs("):], ",")
	e := verdict.Error{Message: message, File: j.subject.resourcePath(file)}
	e.Line, _ = strconv.Atoi(number)
	if j.found.kept[finding{Error: e}] == nil { // MSBuild repeats each error in its summary
		j.addLine(finding{Error: e})
	}
}

// addDebuggerBreak adds the error at which the debugger stopped. Up to 4.4 there is no other record of it.
func (j *Judge) addDebuggerBreak(frame godot.Frame) {
	j.markers.awaitsDebuggerFrame = false
	if j.subject.Attended && strings.HasPrefix(j.markers.breakReason, "Breakpoint") {
		return
	}
	j.addLine(finding{source: debuggerBreak, Error: verdict.Error{Message: j.markers.breakReason, File: frame.File, Line: frame.Line}})
}

func (j *Judge) readLocalPlayResult(text []byte) {
	var result struct {
		OK        *bool `json:"ok"`
		Processes []struct {
			ScriptErrors int `json:"script_errors"`
		} `json:"processes"`
	}
	if json.Unmarshal(text, &result) != nil {
		return
	}
	if result.OK != nil && !*result.OK {
		j.addLine(finding{Error: verdict.Error{Message: "Local Play failed: " + string(text)}})
	}
	for _, process := range result.Processes {
		j.markers.playerErrors += process.ScriptErrors
	}
}

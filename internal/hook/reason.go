package hook

import (
	"slices"
	"strings"
	"unicode"
)

// What a denial says.
const (
	withoutCorrection = "Godot runs only through boundrun here. Start the engine directly, with boundrun in front and " +
		"no pipe behind it, which would hide the exit code, as in: boundrun --quiet godot --headless -s run.gd"

	introduction = "Godot runs through boundrun here, which gives it limits and an exit code that can be trusted. "
	aboutWatch   = "This opens the editor, which needs `boundrun --watch`, has no limits and is only for a person; " +
		"for a check, use `boundrun check`. "
	aboutQuiet  = "A pipe would hide that code; `--quiet` prints only the summary, which names the log. "
	aboutRunFor = "`--run-for` replaces `timeout`: a game that runs that long without an error exits with 0, not 124. " +
		"If this one has to quit by itself, write `--timeout` instead. "
)

// Agents cut a longer reason short, and half a command is worse than none.
const maxCorrectedLine = 8000

// reason tells the agent why its line is denied, and gives the line to send in its place if there is one.
func reason(line string, corrections []correction, losesExitCode bool) string {
	corrected := applyEdits(line, slices.Concat(corrections...))
	if losesExitCode {
		corrected = withExitCode(corrected)
	}
	isEmpty := func(c correction) bool { return len(c) == 0 }
	if slices.ContainsFunc(corrections, isEmpty) || len(line) > maxCorrectedLine || strings.ContainsFunc(corrected, steersTerminal) {
		return withoutCorrection
	}
	text := introduction
	for _, flag := range []struct{ name, about string }{{"--watch", aboutWatch}, {"--quiet", aboutQuiet}, {"--run-for", aboutRunFor}} {
		if strings.Count(corrected, flag.name) > strings.Count(line, flag.name) {
			text += flag.about
		}
	}
	return text + "Run this instead:\n" + corrected
}

func steersTerminal(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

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
func reason(line string, engines []bareEngine, losesExitCode bool) string {
	var edits []edit
	var flags []string
	for _, engine := range engines {
		if len(engine.edits) == 0 || len(line) > maxCorrectedLine {
			return withoutCorrection
		}
		edits = append(edits, engine.edits...)
		flags = append(flags, engine.flags...)
	}
	corrected := applyEdits(line, edits)
	if losesExitCode {
		corrected = withExitCode(corrected)
	}
	if strings.ContainsFunc(corrected, steersTerminal) {
		return withoutCorrection
	}

	text := introduction
	if slices.Contains(flags, "--watch") {
		text += aboutWatch
	}
	if slices.Contains(flags, "--quiet") {
		text += aboutQuiet
	}
	if slices.Contains(flags, "--run-for") {
		text += aboutRunFor
	}
	return text + "Run this instead:\n" + corrected
}

func steersTerminal(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

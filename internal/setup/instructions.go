package setup

import (
	_ "embed"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
)

const (
	instructionsFile = "AGENTS.md"
	// sectionMark begins instructions.md. A file that has it is not touched again, so the user may edit the section.
	sectionMark = "<!-- boundrun"
)

//go:embed instructions.md
var instructions string

func addInstructions(text string) (edited, detail string, err error) {
	if strings.Contains(text, sectionMark) {
		return text, "", nil
	}
	return appendParagraph(text, instructions), "tells agents how to run the engine", nil
}

// needsInclude reports whether the agent is used here and would not see AGENTS.md.
func (w workspace) needsInclude(a agent, getsHook bool) bool {
	notes := filepath.Join(w.dir, a.notesFile)
	isUsed := getsHook || disk.Exists(notes) || disk.IsDir(filepath.Join(w.dir, filepath.Dir(a.settingsFile)))
	return a.notesFile != "" && isUsed && !disk.SameFile(notes, filepath.Join(w.dir, instructionsFile))
}

// includeInstructions has the agent's own notes pull in AGENTS.md.
func (a agent) includeInstructions(text string) (edited, detail string, err error) {
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimRight(word, ".,;:)")
		if word == "@"+instructionsFile || word == "@./"+instructionsFile {
			return text, "", nil
		}
	}
	return appendParagraph(text, a.includeLine+"\n"), "includes " + instructionsFile, nil
}

package godot

import "strings"

// maxTranscribed bounds the records of a transcript.
const maxTranscribed = 500_000

// Transcript is the engine's records, in the sections that a helper script has marked with warnings of its own.
type Transcript struct {
	Sections   []Section
	IsCutShort bool

	records int
}

// Section is the records, without their backtraces, that follow one warning of the helper's.
type Section struct {
	Title   string // the warning's text; empty before the first
	Records []Record
}

// Add takes the next record.
func (t *Transcript) Add(record Record) {
	if title, found := strings.CutPrefix(record.Message, HelperPrefix); found && record.Kind == Warning {
		t.Sections = append(t.Sections, Section{Title: title})
		return
	}
	if t.Sections == nil {
		t.Sections = []Section{{}}
	}
	t.records++
	if t.IsCutShort = t.records > maxTranscribed; !t.IsCutShort {
		record.Backtrace = nil
		last := &t.Sections[len(t.Sections)-1]
		last.Records = append(last.Records, record)
	}
}

// IsAside reports whether the last section is one in which the helper provokes errors to learn from them.
// They are no errors of the project's, and are not judged.
func (t *Transcript) IsAside() bool {
	return len(t.Sections) > 0 && strings.HasPrefix(t.Sections[len(t.Sections)-1].Title, "aside: ")
}

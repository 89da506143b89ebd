package play

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

const journalFile = "journal"

// entry is a line of the driver's journal, which says where the game is.
type entry struct {
	Step      int // counted from 0
	Scene     string
	Clickable []string

	Made   step   // a step that the explorer has made up
	Label  string // what that step aims at
	Failed string
	Done   bool
}

type journal []entry

// readJournal leaves out a last line that the end of the game has cut off.
func readJournal(file string) (j journal) {
	text, _ := os.ReadFile(file) // there is none if the game has not started
	for line := range bytes.Lines(text) {
		var e entry
		if json.Unmarshal(line, &e) == nil {
			j = append(j, e)
		}
	}
	return j
}

func (j journal) isDone() bool {
	return slices.ContainsFunc(j, func(e entry) bool { return e.Done })
}

func (j journal) quitWhileExploring() bool {
	return !j.isDone() && slices.ContainsFunc(j, func(e entry) bool { return e.Made != nil && e.Step == j[len(j)-1].Step })
}

// endAtFirstError forgets the entries and errors that came after it. The game runs on until it is ended, and may get far.
// The driver prints each entry's number on the stream of the errors, so the log has them in order.
func (j journal) endAtFirstError(facts *verdict.Facts) journal {
	text, _ := os.ReadFile(facts.Log)
	log, game := string(text), &facts.Commands[len(facts.Commands)-1]
	place := func(e verdict.Error) int {
		firstLine, _, _ := strings.Cut(e.Message, "\n")
		return strings.Index(log, "ERROR: "+strings.TrimSuffix(firstLine, "..."))
	}
	first := len(log)
	for _, e := range game.Errors {
		if at := place(e); at >= 0 {
			first = min(first, at)
		}
	}
	between, next, _ := strings.Cut(log[first:], godot.HelperPrefix+"#")
	var number int
	if _, err := fmt.Sscan(next, &number); err != nil || number < 1 {
		return j
	}
	game.Errors = slices.DeleteFunc(game.Errors, func(e verdict.Error) bool { return place(e) > first+len(between) })
	return j[:min(number, len(j))]
}

// explain adds to a round's facts whether every step was taken and, after a failure, where the game was.
func explain(facts *verdict.Facts, p playthrough, j journal) {
	ranWell := facts.Pass()
	if len(j) == 0 {
		if ranWell {
			facts.AddError("the game quit before its first step", "")
		}
		return
	}
	j = j.endAtFirstError(facts)
	last := j[len(j)-1]
	failure := last.Failed
	if ranWell && !j.isDone() {
		failure = "the game quit before this step was done"
	}
	if ranWell && failure == "" {
		return
	}
	doing := "exploring"
	if p.name != "" {
		doing = fmt.Sprintf("step %d (%s:%d)", last.Step+1, p.name, p.lines[last.Step])
	}
	if failure != "" {
		facts.AddError(doing+": "+failure, "")
	}
	facts.AddNotes(
		doing+" ended in "+cmp.Or(last.Scene, "no scene"),
		"could be clicked: "+cmp.Or(list(last.Clickable), "nothing"),
	)
	if file := strings.TrimSuffix(facts.Log, ".log") + ".json"; p.has("explore") && os.WriteFile(file, j.replay(p), 0o600) == nil {
		facts.Hints = append(facts.Hints, "`boundrun play "+file+"` leads there again")
	}
}

// replay gives a playthrough of the steps in the journal, with those that the explorer made up in its place.
func (j journal) replay(p playthrough) []byte {
	var text bytes.Buffer
	head, _ := json.Marshal(playthrough{Scene: p.Scene, Seed: p.Seed, RealTime: p.RealTime})
	fmt.Fprintf(&text, "%s, \"steps\": [\n", bytes.TrimSuffix(head, []byte("}")))
	write := func(s step, comment string) {
		line, _ := json.Marshal(s)
		fmt.Fprintf(&text, "  %s, // %s\n", line, strings.Join(strings.Fields(comment), " "))
	}
	for i, e := range j {
		if s := p.Steps[e.Step]; s["action"] != "explore" && (i == 0 || j[i-1].Step != e.Step) {
			write(s, e.Scene)
		} else if e.Made != nil {
			write(e.Made, e.Label)
		}
	}
	write(step{"action": "explore", "seconds": 0}, "as while exploring, the game reaches nothing outside")
	return append(text.Bytes(), "]}\n"...)
}

// memory is what the driver has come upon in all rounds so far. It holds more, which only the explorer reads.
type memory struct {
	Reached          map[string]bool // scenes
	HeldBack         map[string]bool `json:"held_back"`
	GaveUp           bool            `json:"gave_up"`
	LongestRoundMsec float64         `json:"longest_round_msec"`
	LeftAlone        []string        `json:"left_alone"`
}

// describeExploring says what was reached, and what was not.
func describeExploring(facts *verdict.Facts, t task, dir string) {
	var m memory
	text, _ := os.ReadFile(filepath.Join(dir, "memory.json"))
	_ = json.Unmarshal(text, &m) // there is none if the first round was cut off
	note := func(words string, items []string) {
		if len(items) > 0 {
			facts.AddNotes(words + list(items))
		}
	}
	note("exploring kept the game from ", slices.Sorted(maps.Keys(m.HeldBack)))
	if facts.Pass() && m.GaveUp && m.LongestRoundMsec < 1000 {
		facts.AddError("the game could not be explored: it quit within a second in every round, whatever was left alone", "")
	}
	if !facts.Pass() {
		return
	}
	missed := slices.DeleteFunc(slices.Clone(t.scenes), func(scene string) bool { return m.Reached["res://"+scene] })
	facts.Detail = fmt.Sprintf("reached %d of %s", len(t.scenes)-len(missed), phrase.Count(len(t.scenes), "scene"))
	for i, scene := range missed {
		missed[i] = path.Base(scene)
	}
	note("exploring did not reach ", missed)
	note("exploring left alone what made the game quit: ", m.LeftAlone)
	if m.GaveUp {
		facts.AddNotes("exploring stopped before its time was up, since the game kept quitting")
	}
}

func list(items []string) string {
	const most = 10
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

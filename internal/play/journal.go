package play

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

const journalFile = "journal"

// entry is a line of the driver's journal. The first four fields are in every one.
type entry struct {
	Step      int      `json:"step"` // counted from 0
	Millis    int      `json:"millis"`
	Scene     string   `json:"scene"`
	Clickable []string `json:"clickable"`

	Made     step    `json:"made"`   // a step that the explorer has made up
	Target   string  `json:"target"` // of that step, or a button that it has pressed, as the explorer knows it
	Label    string  `json:"label"`  // the target, as a person knows it
	Tries    float64 `json:"tries"`  // of the target so far
	Reached  string  `json:"reached"`
	HeldBack string  `json:"held_back"`
	Failed   string  `json:"failed"`
	Done     bool    `json:"done"`
}

type journal []entry

// readJournal leaves out a last line that the end of the game has cut off.
func readJournal(path string) (j journal) {
	text, _ := os.ReadFile(path) // there is none if the game has not started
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

// upToError gives the entries before the first error. The game runs on until it is ended, and may get far in that time.
// The driver prints the number of each entry that changes anything, on the stream of the errors.
func (j journal) upToError(facts verdict.Facts) journal {
	log, _ := os.ReadFile(facts.Log)
	end := len(log)
	for _, e := range verdict.Conclude(facts).Errors {
		message, _, _ := strings.Cut(e.Message, "\n")
		if at := bytes.Index(log[:end], []byte(strings.TrimSuffix(message, "..."))); at >= 0 {
			end = at
		}
	}
	const mark = godot.HelperPrefix + "#"
	_, next, found := strings.Cut(string(log[end:]), mark)
	digits, _, _ := strings.Cut(next, " ")
	if number, err := strconv.Atoi(digits); found && err == nil && number > 0 {
		return j[:min(number, len(j))]
	}
	return j
}

// explain adds to a round's facts whether every step was taken and, after a failure, where the game was.
func explain(facts *verdict.Facts, p playthrough, j journal) {
	ranWell := passed(*facts)
	if len(j) == 0 {
		if ranWell {
			facts.AddError("the game quit before its first step", "")
		}
		return
	}
	j = j.upToError(*facts)
	last := j[len(j)-1]
	failure := ""
	if i := slices.IndexFunc(j, func(e entry) bool { return e.Failed != "" }); i >= 0 {
		last, failure = j[i], j[i].Failed
	} else if ranWell && !j.isDone() {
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
	const mostNamed = 12
	where := fmt.Sprintf("at %s, after %.1fs of play, the scene was %s", doing, float64(last.Millis)/1000, cmp.Or(last.Scene, "none"))
	facts.AddNotes(strings.Replace(where, "at exploring", "while exploring", 1), "could be clicked: "+cmp.Or(list(last.Clickable, mostNamed), "nothing"))
	if slices.ContainsFunc(j, func(e entry) bool { return e.HeldBack == "the network" }) {
		facts.AddNotes("exploring keeps the game offline, and it had tried the network")
	}
	if path := strings.TrimSuffix(facts.Log, ".log") + ".json"; p.has("explore") && os.WriteFile(path, j.replay(p), 0o600) == nil {
		facts.Hints = append(facts.Hints, "`boundrun play "+path+"` leads there again")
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

// memory is what the explorer takes from one round to the next.
type memory struct {
	Tries   map[string]float64 `json:"tries"`
	Avoided []string           `json:"avoided"`
	Spent   map[int]int        `json:"spent"` // milliseconds, by step
}

// learn takes in a round that ended when the game quit. The cause is the last thing tried, unless a control that says so came just before.
func (m *memory) learn(j journal, found *findings, isLast bool) {
	const longestFarewellMillis = 5000
	last := j[len(j)-1]
	var cause entry
	for _, e := range j {
		if e.Target == "" {
			continue
		}
		m.Tries[e.Target] = max(m.Tries[e.Target], e.Tries)
		if saysQuit(e) || !saysQuit(cause) || last.Millis-cause.Millis > longestFarewellMillis {
			cause = e
		}
	}
	m.Avoided = append(m.Avoided, cause.Target)
	found.leftAlone = append(found.leftAlone, cause.Label)
	m.Spent[last.Step] += last.Millis - j[slices.IndexFunc(j, func(e entry) bool { return e.Step == last.Step })].Millis
	if isLast {
		m.Spent[last.Step] = 1000 * secondsInADay
		found.gaveUp = true
	}
}

func saysQuit(e entry) bool {
	return phrase.ContainsAny(strings.ToLower(e.Label), "quit", "exit")
}

// findings is what all rounds of a playthrough have come upon.
type findings struct {
	reached, heldBack, leftAlone []string
	gaveUp                       bool
}

func (f *findings) add(j journal) {
	for _, e := range j {
		f.reached = append(f.reached, e.Reached)
		if e.HeldBack != "" && !slices.Contains(f.heldBack, e.HeldBack) {
			f.heldBack = append(f.heldBack, e.HeldBack)
		}
	}
}

// describe says what a playthrough that has passed has done.
func (f *findings) describe(facts *verdict.Facts, t task) {
	const mostNamed = 5
	facts.Detail = "took " + phrase.Count(len(t.Steps), "step")
	if t.has("screenshot") {
		facts.AddNotes("the pictures are in " + t.Shots)
	}
	if !t.Fenced {
		return
	}
	missed := slices.DeleteFunc(slices.Clone(t.scenes), func(scene string) bool { return slices.Contains(f.reached, scene) })
	facts.Detail = fmt.Sprintf("reached %d of %s", len(t.scenes)-len(missed), phrase.Count(len(t.scenes), "scene"))
	for _, note := range [][2]string{
		{"exploring did not reach ", list(missed, mostNamed)},
		{"exploring left alone what made the game quit: ", list(f.leftAlone, mostRounds)},
		{"exploring kept the game from ", list(f.heldBack, mostNamed)},
	} {
		if note[1] != "" {
			facts.AddNotes(note[0] + note[1])
		}
	}
	if f.gaveUp {
		facts.AddNotes(fmt.Sprintf("exploring stopped early, since the game had quit %d times", len(f.leftAlone)))
	}
}

func list(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

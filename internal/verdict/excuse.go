package verdict

import "slices"

// Excuse is why an error does not fail its run. Its text is the report's "why".
type Excuse string

// Every excuse there is. An error that has one is still counted.
const (
	Unexcused      Excuse = ""
	Harmless       Excuse = "harmless"
	LeakAtExit     Excuse = "leak at exit"
	MereWarning    Excuse = "warning"
	Ignored        Excuse = "--ignore"
	Asserted       Excuse = "asserted by a test"
	EditorPlugin   Excuse = "editor plugin"
	RanWithoutGame Excuse = "code that ran without its game"
	FirstImport    Excuse = "only in the first pass of an import"
	LeftToCheck    Excuse = "in a script or scene, which an import leaves to check"
	LeftOut        Excuse = "in a file that is left out"
	Restated       Excuse = "listed as another error"
	StandIn        Excuse = "raised where the check differs from the game"
	ForeignLibrary Excuse = "of a library for another system"
)

// Excuse keeps the errors that fit from failing the run, and counts them as ignored.
// It is the only way to take an error out of the facts.
func (f *Facts) Excuse(why Excuse, fits func(Error) bool) {
	f.Commands = slices.Clone(f.Commands) // a copy of the facts may share it
	for i := range f.Commands {
		command := &f.Commands[i]
		var excused []Error
		command.Errors, excused = separate(command.Errors, why, fits)
		for _, e := range excused {
			command.Ignored += e.Count
		}
		command.Excused = slices.Concat(command.Excused, excused)
	}
	var excused []Error
	f.CheckErrors, excused = separate(f.CheckErrors, why, fits)
	f.CheckIgnored = slices.Concat(f.CheckIgnored, excused)
}

func separate(errors []Error, why Excuse, fits func(Error) bool) (failing, excused []Error) {
	for _, e := range errors {
		if !fits(e) {
			failing = append(failing, e)
			continue
		}
		e.Why = why
		e.Hint = ""
		excused = append(excused, e)
	}
	return failing, excused
}

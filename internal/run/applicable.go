package run

import (
	"fmt"
	"slices"

	"boundrun/internal/config"
	"boundrun/internal/godot"
)

// gameOptions describe the game. At the top of boundrun.toml, they are meant for no other run.
var gameOptions = []string{"run-for", "until", "autoload", "offscreen", "produces"}

// expectations say what a command must print, and so are meant for no check or import.
var expectations = []string{"expect", "expect-file"}

// playOptions are those of both kinds that `boundrun play` heeds, if they are asked of it.
var playOptions = []string{"offscreen", "produces", "expect", "expect-file"}

// applicable leaves out the settings that are not meant for a program, with a note where someone might count on them.
func (j *Job) applicable(settings config.Settings, p *program) (config.Settings, error) {
	var kept config.Settings
	for _, setting := range settings {
		isForCommands := slices.Contains(gameOptions, setting.Name) || slices.Contains(expectations, setting.Name)
		isForPlay := j.Task == config.Play && j.wasAskedOfThisRun(setting) && slices.Contains(playOptions, setting.Name)
		if j.Task != config.Run && isForCommands && !isForPlay && p.server == nil {
			if j.wasAskedOfThisRun(setting) {
				return nil, fmt.Errorf("%s is for a run of the game, not for `boundrun %s`; leave it out", setting.Name, j.Task)
			}
			continue
		}
		if setting.Name == "run-for" && j.Shim.FromScript() && !p.kind.TakesRunFor() {
			continue // it was asked of the script, whose imports and exports must not be cut off
		}
		if why := j.whyLeftOut(setting, p); why != "" {
			j.addNote(fmt.Sprintf("%v was left out: %s", setting, why))
			continue
		}
		kept = append(kept, setting)
	}
	return kept, nil
}

// wasAskedOfThisRun tells a setting that was made for this one run from a standing one.
func (j *Job) wasAskedOfThisRun(setting config.Setting) bool {
	if j.Gate != nil {
		return setting.Origin == config.FromGate
	}
	return setting.Origin == config.FromFlag
}

func (j *Job) whyLeftOut(setting config.Setting, p *program) string {
	asksVersion := p.kind == godot.Question
	excludes := setting.Name == "exclude" && j.wasAskedOfThisRun(setting)
	atTop := setting.Origin == config.FromFile
	switch {
	case atTop && !p.kind.PlaysGame() && slices.Contains(gameOptions, setting.Name):
		return "at the top of " + config.FileName + ", it is only for runs of the game"
	case atTop && asksVersion && slices.Contains(expectations, setting.Name):
		return "at the top of " + config.FileName + ", it is not for --version or --help"
	case asksVersion && (setting.Name == "autoload" || setting.Name == "offscreen"):
		return "--version and --help start no game"
	case excludes && j.Task == config.Import:
		return "an import takes in every file"
	case excludes && j.Task != config.Check && p.kind != godot.ExportRun:
		return "it is for `boundrun check`"
	case setting.Name == "keep-going" && setting.Origin == config.FromFlag:
		return "it is for `boundrun verify`"
	default:
		return ""
	}
}

func (j *Job) addNote(note string) {
	if !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}

func withoutOrigin(settings config.Settings, origin config.Origin) config.Settings {
	return slices.DeleteFunc(slices.Clone(settings), func(s config.Setting) bool { return s.Origin == origin })
}

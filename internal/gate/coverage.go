package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/setup"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
)

// uncovered names the tests, the playthroughs and the main scene that none of the gates runs.
// Where a gate may have run them, it says nothing.
func (v *Verification) uncovered() (notes []string) {
	for _, wanted := range v.fitting {
		isCovered := func(file string) bool {
			for i, gate := range v.gates {
				if v.covers(gate, v.reports[i], wanted, file) {
					return true
				}
			}
			return false
		}
		files := slices.DeleteFunc(slices.Clone(wanted.Files), isCovered)
		isForMainScene := wanted.Plays && len(wanted.Files) == 0
		if len(files) > 0 || (isForMainScene && !isCovered("")) {
			notes = append(notes, wanted.SayMissing(files))
		}
	}
	return notes
}

// covers reports whether a gate may run one of the wanted gate's files, or for no file the main scene.
func (v *Verification) covers(gate config.Gate, report verdict.Report, wanted setup.Gate, file string) bool {
	line := gate.CommandLine(v.dir)
	engine, isEngine := godot.SplitCommand(line.Words, godot.IsEngine)
	isScript := line.Task == config.Run && !isEngine && report.EngineVersion != "" // whose engines may have done anything
	namesRunner := func(other setup.Gate) bool { return other.Runner != "" && names(gate, other.Runner) }
	switch {
	case wanted.Plays && isScript:
		return report.Tests == nil
	case file == "" && isEngine:
		args := godot.ParseArgs(engine.Args, v.dir, v.project.Major())
		return args.RunsGame() && v.isMainScene(args.Scene)
	case file == "":
		return line.Task == config.Play
	case wanted.Plays:
		return names(gate, file)
	case namesRunner(wanted):
		return searches(gate.Run, file)
	default:
		ranUnknownTests := report.Tests != nil && !slices.ContainsFunc(v.fitting, namesRunner)
		return isScript || ranUnknownTests || names(gate, file)
	}
}

// isMainScene also holds for no scene. The project may name its own by uid.
func (v *Verification) isMainScene(scene string) bool {
	main := v.project.MainScene()
	source, _ := textfile.Read(godot.FilePath(scene, v.project.Dir))
	header, _, _ := strings.Cut(source, "\n")
	return scene == "" || godot.ResourcePath(scene, v.project.Dir) == main || strings.Contains(header, `uid="`+main+`"`)
}

// names reports whether an argument of the gate is the file, by any path.
func names(gate config.Gate, file string) bool {
	return slices.ContainsFunc(gate.Run, func(word string) bool { return strings.HasSuffix("/"+filepath.ToSlash(word), "/"+file) })
}

// searches reports whether a test lies in a place that the options of its framework name. With none, the framework has its own.
func searches(words []string, test string) bool {
	var places []string
	for i, word := range words {
		option, value, hasValue := strings.Cut(word, "=")
		if !hasValue && i+1 < len(words) {
			value = words[i+1]
		}
		if slices.Contains([]string{"-gdir", "-gtest", "-a", "--add", "--vest-glob", "--vest-file"}, option) {
			places = append(places, strings.Split(value, ",")...)
		}
	}
	return len(places) == 0 || slices.ContainsFunc(places, func(place string) bool {
		place, _, _ = strings.Cut(strings.TrimPrefix(godot.ResourcePath(place, ""), "res://"), "*")
		return place == "." || strings.HasPrefix(test, place)
	})
}

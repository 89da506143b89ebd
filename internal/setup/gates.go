package setup

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/play"
	"boundrun/internal/textfile"
	"boundrun/logfile"
)

const configHeader = "# Settings and gates for boundrun. `boundrun verify` runs the gates in order.\n" +
	"# Each flag of `boundrun --help` is a key, here or in a gate: timeout = \"5m\", max-memory = \"4GB\".\n"

// Gate is a gate that fits a project.
type Gate struct {
	Name  string
	Run   []string // empty for what looks like tests, where it is not known how they are run
	Files []string // the tests or playthroughs that it runs, by their paths in the project
	Plays bool     // it plays the game: its Files, or else the main scene

	comment string
	setting string // a further line
}

// survey is a project and its files, as seen from the folder in which its gates run.
type survey struct {
	workspace
	files []string
	own   []string // those outside addons/
}

// Gates gives the gates that init writes for a project, to be run in dir.
func Gates(project godot.Project, listing godot.Listing, dir string) []Gate {
	s := survey{workspace{dir, project}, listing.Files, filter(listing.Files, isOwn)}
	check := Gate{Name: "scripts", Run: []string{"boundrun", "check"}, comment: "Finds broken scripts, scenes and shaders."}
	gates := slices.Concat(s.csharpBuildGates(), []Gate{check}, s.testGates(), s.playGates())
	uses := map[string]int{}
	for i, g := range gates {
		if uses[g.Name]++; uses[g.Name] > 1 {
			gates[i].Name = fmt.Sprintf("%s-%d", g.Name, uses[g.Name])
		}
	}
	return gates
}

// hasLoopWithoutTree reports whether the game has no nodes, and so takes no input.
func (s survey) hasLoopWithoutTree() bool {
	loop := s.project.Settings.Text("application/run/main_loop_type")
	isThatLoop := func(file string) bool { return s.project.ReadClass("res://"+file).Name == loop }
	return loop != "" && slices.ContainsFunc(s.readScripts().descendantsOf("MainLoop"), isThatLoop)
}

func (s survey) playGates() (gates []Gate) {
	boot := Gate{Name: "boot", Plays: true, Run: []string{"boundrun", "play"}, comment: "Explores the game as a player could, and fails if it logs an error or freezes."}
	why := play.WhyUnsafeToExplore(s.project)
	if s.hasLoopWithoutTree() {
		why = "its main loop is no SceneTree"
	}
	if why != "" {
		boot.Run, boot.setting = s.headlessEngine(), `run-for = "5s"`
		boot.comment = "Starts the game, and fails if it logs an error or freezes. It is not explored, since " + logfile.Printable(why) + "."
	}
	if s.project.MainScene() != "" {
		gates = append(gates, boot)
	}

	playthroughs := Gate{Name: "playthroughs", Plays: true, Run: []string{"boundrun", "play"}, comment: "Takes the steps of these files. Add new ones here."}
	for _, file := range s.own {
		if filepath.Ext(file) == ".json" && s.project.Major() != 3 && play.IsPlaythrough(godot.FilePath(file, s.project.Dir)) {
			playthroughs.Files = append(playthroughs.Files, file)
			playthroughs.Run = append(playthroughs.Run, s.argument(file))
		}
	}
	if len(playthroughs.Files) > 0 {
		gates = append(gates, playthroughs)
	}
	return gates
}

func (s survey) headlessEngine(args ...string) []string {
	version := godot.Version{Major: s.project.Major()}
	return append([]string{godot.BareWord, version.HeadlessArg()}, args...)
}

// argument gives the way to a file from the gates' folder, in a form that is no option and no response file.
func (s survey) argument(file string) string {
	relative, _ := filepath.Rel(disk.RealPath(s.dir), disk.RealPath(godot.FilePath(file, s.project.Dir)))
	if phrase.HasAnyPrefix(relative, "-", "@") {
		relative = "./" + relative
	}
	return filepath.ToSlash(relative)
}

// read gives a file that only guides the choice of gates, or nothing if it cannot be read.
func (s survey) read(file string) (text string) {
	if file = godot.FilePath(file, s.project.Dir); disk.IsFile(file) {
		text, _ = textfile.Read(file)
	}
	return text
}

// ConfigText gives the gates as boundrun.toml has them.
func ConfigText(gates []Gate) (text string) {
	for _, g := range gates {
		if len(g.Run) > 0 {
			text += fmt.Sprintf("\n# %s\n[[gate]]\n%s\n", g.comment, strings.Join(g.keys(), "\n"))
		}
	}
	return text
}

func (g Gate) keys() []string {
	words := make([]string, len(g.Run))
	for i, word := range g.Run {
		words[i] = tomlString(word)
	}
	keys := []string{"name = " + tomlString(g.Name), "run = [" + strings.Join(words, ", ") + "]"}
	if g.setting != "" {
		keys = append(keys, g.setting)
	}
	return keys
}

// SayMissing tells the user that no gate runs these of the gate's files, or its main scene, and what to do.
func (g Gate) SayMissing(files []string) string {
	subject := "the main scene"
	if len(files) > 0 {
		subject = files[0]
	}
	if len(files) > 1 {
		subject += " and " + phrase.Count(len(files)-1, "more file")
	}
	if len(g.Run) == 0 {
		return "no gate runs " + subject + ", which may be tests; if so, add a [[gate]] with the command that runs them"
	}
	return "no gate runs " + subject + "; this [[gate]] would: " + strings.Join(g.keys(), ", ")
}

// tomlString uses the double quotes of the manual; go-toml would write single ones.
func tomlString(text string) string {
	quoted, _ := json.Marshal(text)                             // any string can be encoded
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`) // the one character that only JSON may leave bare
}

// filter gives the files for which keep holds.
func filter(files []string, keep func(file string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !keep(file) })
}

func isOwn(file string) bool {
	return !strings.HasPrefix(file, "addons/")
}

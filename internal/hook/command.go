package hook

import (
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/limits"
)

// correction is the edits that put a bare engine under boundrun. It is empty if the agent has to write another line.
type correction []edit

// bareEngine looks behind the command's launcher, and its prefixes such as xvfb-run.
// boundrun goes before the prefixes, and so ends them too.
func (c command) bareEngine(line string) (edits correction, found bool) {
	words := launched(c.words)
	if program, isEngine := godot.SplitCommand(texts(words), godot.IsEngine); isEngine {
		return c.corrected(line, words[0].start, words[:len(program.Prefix)], program.Args), !onlyAsks(program.Args)
	}
	program, found := godot.BehindWrappers(texts(words))
	return nil, found && startsEngineIndirectly(words[len(program.Prefix):])
}

// onlyAsks reports whether the engine is asked for its version or help, which needs no boundrun.
func onlyAsks(args []string) bool {
	return godot.ParseArgs(args, "", 4).VersionOrHelp
}

// corrected puts boundrun at the given place, before an engine that has these prefixes and arguments.
func (c command) corrected(line string, at int, prefixes []word, args []string) correction {
	// Godot 3's -q quits, and is the only way in which it differs here.
	if godot.ParseArgs(args, "", 4).Interactive() && !slices.Contains(args, "-q") {
		return correction{insertion(at, "boundrun --watch ")}
	}
	if c.ending.staysPipe {
		return nil
	}
	edits, wrapper := slices.Clone(c.ending.edits), "boundrun "
	if c.ending.isViewed {
		wrapper += "--quiet "
	}
	// Under boundrun, timeout(1) would kill a healthy game, and would not lift the limit of anything else.
	if timeout := findTimeout(prefixes); timeout != nil {
		duration := timeout[len(timeout)-1]
		flag := "--timeout "
		if playsUntilStopped(args) && strings.Trim(duration.text, "0s") != "" {
			flag = "--run-for "
		}
		wrapper += flag + duration.of(line) + " "
		rest := strings.TrimLeft(line[duration.end:], " \t")
		edits = append(edits, edit{span: span{timeout[0].start, len(line) - len(rest)}})
	}
	return append(edits, insertion(at, wrapper))
}

// findTimeout gives the words from `timeout` to its duration, if boundrun can read that or a variable holds it.
func findTimeout(prefixes []word) []word {
	at := slices.IndexFunc(prefixes, func(w word) bool { return strings.TrimPrefix(disk.ProgramName(w.text), "g") == "timeout" })
	if at < 0 {
		return nil
	}
	operands := afterOptions(prefixes[at+1:], "-k", "--kill-after", "-s", "--signal")
	if len(operands) == 0 {
		return nil
	}
	if _, err := limits.ParseDuration(operands[0].text); err != nil {
		return nil
	}
	return prefixes[at : len(prefixes)-len(operands)+1]
}

// playsUntilStopped reports whether the arguments are certain to start a game. What is meant to end by
// itself must not get --run-for, under which a hang would pass.
func playsUntilStopped(args []string) bool {
	// A word that is not known may be an option that quits, unless it is the value of another.
	assumed := slices.Clone(args)
	for i, arg := range assumed {
		if arg == unknownText {
			assumed[i] = "--quit"
		}
	}
	// The engine may get its last argument from xargs.
	parsed := godot.ParseArgs(append(assumed, unknownText), "", 4)
	quits := parsed.Quits || parsed.CheckOnly || slices.Contains(args, "-q")
	return !quits && !parsed.UsesEditor() && parsed.Script == "" && !runsTests(parsed.Scene, args)
}

// runsTests knows the scenes of test frameworks, and any scene or option that is named for tests.
func runsTests(scene string, args []string) bool {
	namesTests := regexp.MustCompile(`(^|[^a-zA-Z])(?i:test)|Test`).MatchString
	isTestScene := strings.HasPrefix(godot.ResourcePath(scene, ""), "res://addons/") || namesTests(scene)
	return isTestScene || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && namesTests(arg) })
}

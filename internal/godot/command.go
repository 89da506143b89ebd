package godot

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/disk"
)

// Command is a command line that starts an engine.
type Command struct {
	Prefix []string // programs such as `nice` that start it, with their arguments
	Engine string   // as typed; under `flatpak run`, the application's id
	Args   []string
	Chdir  string // where a prefix moves to, relative to the working directory
}

// wrapperOptions knows the programs that run their arguments as a command, and which of their options take a value.
func wrapperOptions(program string) (valueOptions []string, isWrapper bool) {
	options, isWrapper := map[string]string{
		"env":      "-u --unset -C --chdir -a --argv0 -P",
		"nice":     "-n --adjustment",
		"ionice":   "-n -c --class --classdata",
		"timeout":  "-k --kill-after -s --signal",
		"gtimeout": "-k --kill-after -s --signal",
		"xvfb-run": "-e --error-file -f --auth-file -n --server-num -p --xauth-protocol -s --server-args -w --wait",
		"stdbuf":   "-i -o -e --output",
		"time":     "-o --output -f --format",
		"nohup":    "",
		"setsid":   "",
	}[program]
	return strings.Fields(options), isWrapper
}

// SplitCommand finds the engine in a command line: its first word, or the program that known prefixes start.
func SplitCommand(words []string, isEngine func(word string) bool) (Command, bool) {
	var chdir string
	at := 0
	for at < len(words) && !isEngine(words[at]) {
		name := disk.ProgramName(words[at])
		if name == "flatpak" {
			at = flatpakEngine(words, at)
			break
		}
		valueOptions, isWrapper := wrapperOptions(name)
		if !isWrapper {
			return Command{}, false
		}
		next := skipOptions(words, at+1, valueOptions)
		switch name {
		case "timeout", "gtimeout":
			next++ // the duration
		case "env":
			chdir = changeDir(chdir, chdirOf(words[at+1:min(next, len(words))]))
			for next < len(words) && strings.Contains(words[next], "=") {
				next++
			}
		}
		at = next
	}
	if at >= len(words) {
		return Command{}, false
	}
	return Command{Prefix: slices.Clip(words[:at]), Engine: words[at], Args: words[at+1:], Chdir: chdir}, true
}

// BehindWrappers splits a command line at the first program that is no known prefix, whatever that program is.
func BehindWrappers(words []string) (Command, bool) {
	return SplitCommand(words, func(word string) bool {
		_, isWrapper := wrapperOptions(disk.ProgramName(word))
		return !isWrapper && disk.ProgramName(word) != "flatpak"
	})
}

// flatpakEngine gives the position of the engine's id in `flatpak run ID`, which begins at the given position.
// Without one, it gives the end of the words.
func flatpakEngine(words []string, flatpak int) int {
	run := skipOptions(words, flatpak+1, nil)
	app := skipOptions(words, run+1, []string{"--command", "--branch", "--arch", "--env", "--filesystem", "--socket", "--device"})
	if app >= len(words) || words[run] != "run" || !isFlatpakEngine(words[app]) || slices.ContainsFunc(words[run:app], runsOtherProgram) {
		return len(words)
	}
	return app
}

func runsOtherProgram(option string) bool {
	program, found := strings.CutPrefix(option, "--command=")
	return found && !IsEngine(program)
}

// skipOptions gives the position of the first word from at on that is neither an option nor its value.
func skipOptions(words []string, at int, valueOptions []string) int {
	for at < len(words) && strings.HasPrefix(words[at], "-") {
		option := words[at]
		at++
		if option == "--" {
			break
		}
		if ValueFollows(option, valueOptions) {
			at++
		}
	}
	return at
}

func chdirOf(envOptions []string) (dir string) {
	for i, option := range envOptions {
		if value, found := strings.CutPrefix(option, "--chdir="); found {
			dir = value
		} else if (option == "-C" || option == "--chdir") && i+1 < len(envOptions) {
			dir = envOptions[i+1]
		}
	}
	return dir
}

// changeDir gives the folder that a change of directory from base to next ends in.
func changeDir(base, next string) string {
	if filepath.IsAbs(next) {
		return filepath.Clean(next)
	}
	if strings.Contains(next, "..") { // the system follows links before it goes up
		if target, err := filepath.EvalSymlinks(base + string(filepath.Separator) + next); err == nil && base != "" {
			return target
		}
	}
	return filepath.Join(base, next)
}

// Under reports whether the prefix runs the named program.
func (c Command) Under(program string) bool {
	return c.PrefixIndex(program) >= 0
}

// PrefixIndex gives the position of the named program in the prefix, or -1.
func (c Command) PrefixIndex(program string) int {
	return slices.IndexFunc(c.Prefix, func(word string) bool { return disk.ProgramName(word) == program })
}

// WaitingPrefix gives the prefix with setsid told to wait. Otherwise it returns at once, and leaves the work undone.
func (c Command) WaitingPrefix() []string {
	prefix := slices.Clone(c.Prefix)
	if at := c.PrefixIndex("setsid"); at >= 0 && runtime.GOOS == "linux" {
		return slices.Insert(prefix, at+1, "-w")
	}
	return prefix
}

// Dir is the folder in which the engine starts if the command does in dir.
func (c Command) Dir(dir string) string {
	return changeDir(dir, c.Chdir)
}

// RunningEngine reads the command line of a process, which for a script begins with its interpreter.
func RunningEngine(argv []string, dir string) (Args, bool) {
	for at := range min(len(argv), 2) {
		interpreted := slices.Contains([]string{"sh", "bash", "dash", "zsh"}, disk.ProgramName(argv[0]))
		if IsEngine(argv[at]) && (at == 0 || interpreted) {
			return ParseArgs(argv[at+1:], dir, cmp.Or(majorInName(argv[at]), 4)), true
		}
	}
	return Args{}, false
}

// EditedProject gives the project of a process, with that command line and folder, that is a person's editor.
func EditedProject(argv []string, dir string) (project string, isEditor bool) {
	args, isEngine := RunningEngine(argv, dir)
	if !isEngine || !args.Interactive() {
		return "", false
	}
	if IsProject(dir) && (!IsProject(args.Dir) || !args.DirGiven) { // the engine has moved there already
		return dir, true
	}
	return args.Dir, true
}

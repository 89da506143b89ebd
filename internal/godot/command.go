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

// wrapper describes a program that runs its arguments as a command.
type wrapper struct {
	valueOptions []string
	operands     int // between its options and the command
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "env":
		return wrapper{valueOptions: []string{"-u", "--unset", "-C", "--chdir", "-a", "--argv0", "-P"}}, true
	case "nice", "ionice":
		return wrapper{valueOptions: []string{"-n", "--adjustment", "-c", "--class", "--classdata"}}, true
	case "timeout", "gtimeout":
		return wrapper{valueOptions: []string{"-k", "--kill-after", "-s", "--signal"}, operands: 1}, true
	case "xvfb-run":
		return wrapper{valueOptions: []string{
			"-e", "--error-file", "-f", "--auth-file", "-n", "--server-num",
			"-p", "--xauth-protocol", "-s", "--server-args", "-w", "--wait",
		}}, true
	case "stdbuf", "time":
		return wrapper{valueOptions: []string{"-i", "-o", "-e", "-f", "--format", "--output"}}, true
	case "nohup", "setsid":
		return wrapper{}, true
	default:
		return wrapper{}, false
	}
}

// SplitCommand finds the engine in a command line: its first word, or the program that known prefixes start.
func SplitCommand(words []string, isEngine func(word string) bool) (Command, bool) {
	var chdir string
	for at := 0; at < len(words); {
		if isEngine(words[at]) {
			return splitAt(words, at, chdir), true
		}
		name := disk.ProgramName(words[at])
		if name == "flatpak" {
			app, found := flatpakEngine(words, at)
			if !found {
				break
			}
			return splitAt(words, app, chdir), true
		}
		w, known := wrapperNamed(name)
		if !known {
			break
		}
		next := skipOptions(words, at+1, w.valueOptions) + w.operands
		if name == "env" {
			chdir = changeDir(chdir, chdirOf(words[at+1:min(next, len(words))]))
			for next < len(words) && strings.Contains(words[next], "=") {
				next++
			}
		}
		at = next
	}
	return Command{}, false
}

// BehindWrappers splits a command line at the first program that is no known prefix, whatever that program is.
func BehindWrappers(words []string) (Command, bool) {
	return SplitCommand(words, func(word string) bool {
		_, isWrapper := wrapperNamed(disk.ProgramName(word))
		return !isWrapper && disk.ProgramName(word) != "flatpak"
	})
}

func splitAt(words []string, engine int, chdir string) Command {
	return Command{Prefix: slices.Clip(words[:engine]), Engine: words[engine], Args: words[engine+1:], Chdir: chdir}
}

// flatpakEngine gives the position of the engine's id in `flatpak run ID`, which begins at the given position.
func flatpakEngine(words []string, flatpak int) (app int, found bool) {
	run := skipOptions(words, flatpak+1, nil)
	app = skipOptions(words, run+1, []string{"--command", "--branch", "--arch", "--env", "--filesystem", "--socket", "--device"})
	if app >= len(words) || words[run] != "run" {
		return 0, false
	}
	return app, isFlatpakEngine(words[app]) && !slices.ContainsFunc(words[run:app], runsOtherProgram)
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

package config

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"boundrun/internal/phrase"
)

// Task is what a command line asks for. But for Run, it is the name of a subcommand.
type Task string

// The tasks that end in a report.
const (
	Run    Task = "run"
	Check  Task = "check"
	Import Task = "import"
	Play   Task = "play"
	Verify Task = "verify"
)

// subcommands are the words that name no program, unless they follow "--".
var subcommands = []string{"check", "import", "play", "verify", "status", "doctor", "init", "hook", "completion", "help", "__complete", "__completeNoDesc"}

// CommandLine is boundrun's arguments, read.
type CommandLine struct {
	Task  Task
	Words []string // the command; for Check and Play, paths; for Verify, the names of gates
	Flags Settings
	Dir   string // the absolute working directory
	Err   error  // a fault in the line, which still gets a report
}

// ParseRun reads `[flags] [--] COMMAND [ARG...]`. isRun is false if the line asks for anything else.
func ParseRun(args []string, dir string) (line CommandLine, isRun bool) {
	line = CommandLine{Task: Run, Dir: dir}
	flags := line.newFlagSet()
	flags.SetInterspersed(false)
	if err := flags.Parse(args); err != nil {
		line.SetFlagError(args, err)
		unknown, _ := errors.AsType[*pflag.NotExistError](err)
		isSubcommandFlag := unknown != nil && slices.Contains([]string{"version", "json"}, unknown.GetSpecifiedName())
		return line, !isSubcommandFlag && !errors.Is(err, pflag.ErrHelp)
	}
	line.Words = flags.Args()
	namesSubcommand := flags.ArgsLenAtDash() != 0 && len(line.Words) > 0 && slices.Contains(subcommands, line.Words[0])
	return line, !namesSubcommand
}

// CommandLine reads what the gate runs in dir. A gate that runs boundrun is read here, and not started
// as a program, so that it needs no boundrun on PATH and waits for the project once.
func (g Gate) CommandLine(dir string) CommandLine {
	if strings.TrimSuffix(g.Run[0], ".exe") != "boundrun" {
		return CommandLine{Task: Run, Words: g.Run, Dir: dir}
	}
	line, isRun := ParseRun(g.Run[1:], dir)
	if isRun || line.Err != nil {
		return line
	}
	switch task := Task(line.Words[0]); task {
	case Check, Import, Play:
		flags := line.newFlagSet()
		if err := flags.Parse(line.Words[1:]); err != nil {
			line.Err = explainFlagError(err)
		}
		line.Task = task
		line.Words = flags.Args()
	case Verify:
		line.Err = errors.New("a gate cannot run `boundrun verify`; list its gates here instead")
	default:
		line.Err = fmt.Errorf("a gate can run `boundrun check`, `boundrun import`, `boundrun play` or a command, but not `boundrun %s`", task)
	}
	return line
}

func (line *CommandLine) newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("boundrun", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	line.AddFlags(flags, nil)
	return flags
}

// AddFlags makes every option a flag that adds to the line. Help lists only those named in shown.
func (line *CommandLine) AddFlags(flags *pflag.FlagSet, shown []string) {
	flags.SortFlags = false
	for _, option := range new(Options).all() {
		define := flags.Func
		if option.Kind == Switch {
			define = flags.BoolFunc
		}
		// Values are kept as they were typed, and checked with those from other sources.
		define(option.Name, option.Help, func(value string) error {
			line.addFlag(option.Name, value)
			return nil
		})
		flags.Lookup(option.Name).Hidden = !slices.Contains(shown, option.Name)
	}
}

func (line *CommandLine) addFlag(name, value string) {
	line.Flags = append(line.Flags, Setting{Name: name, Value: value, Origin: FromFlag, Dir: line.Dir})
}

// SetFlagError marks a line whose flags could not be read. A --report or --junit that stands after the fault still counts.
func (line *CommandLine) SetFlagError(args []string, err error) {
	line.Err = explainFlagError(err)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		// Two words in a row that are no flags are the command's, whose own --report is not ours to overwrite.
		if i > 0 && !strings.HasPrefix(args[i], "-") && !strings.HasPrefix(args[i-1], "-") {
			return
		}
		flag, value, hasValue := strings.Cut(args[i], "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if value != "" && (flag == "--report" || flag == "--junit") {
			line.addFlag(flag[len("--"):], value)
		}
	}
}

// explainFlagError turns the parser's complaint into one that shows a right form.
func explainFlagError(err error) error {
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		option, _ := OptionNamed(missing.GetSpecifiedName())
		return fmt.Errorf("--%s needs a value, as in %s", option.Name, option.Usage())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return fmt.Errorf("%w; see `boundrun --help`", err)
	}
	flag := "--" + unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		flag = "-" + letters
	}
	name := strings.TrimLeft(flag, "-")
	if slices.Contains([]string{"headless", "path", "s", "script", "editor", "e", "import", "quit"}, name) {
		return fmt.Errorf("unknown flag %s; the engine's flags follow its name, as in `boundrun godot %[1]s`", flag)
	}
	return fmt.Errorf("unknown flag %s; did you mean --%s? `boundrun --help` lists them all", flag, phrase.Nearest(name, OptionNames()))
}

package hook

// A launcher runs a command that it is given, and boundrun goes after it: it is the shell's own,
// or changes the user, or runs the command many times.

import (
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

// launched gives the command that the first word runs if that is a launcher, and otherwise all the words.
func launched(words []word) []word {
	if len(words) == 0 {
		return nil
	}
	args := words[1:]
	switch disk.ProgramName(words[0].text) {
	case "exec", "eval", "command", "nohup", "setsid", "winpty", "caffeinate":
		return args // with an option, as in `command -v`, it may run nothing
	case "xargs":
		return afterOptions(args, "-I", "-n", "-P", "-L", "-d", "-a", "-s", "-E")
	case "sudo", "doas":
		return afterOptions(args, "-u", "--user", "-g", "--group")
	case "find":
		return after(args, "-exec", "-execdir")
	default:
		return words
	}
}

// startsEngineIndirectly reports whether the first word is a shell or Start-Process, and is told to run a bare engine.
func startsEngineIndirectly(words []word) bool {
	args := words[1:]
	var engines []correction
	switch disk.ProgramName(words[0].text) {
	case "sh", "bash", "zsh", "dash":
		if script := after(args, "-c", "-lc", "-ec"); len(script) > 0 && args[0].text != "-n" { // which only checks it
			engines, _ = findBareEngines(script[0].text, bashCommands)
		}
	case "pwsh", "powershell", "cmd": // the lines of cmd are near enough; Git Bash needs its slash doubled
		script := after(args, "-command", "-c", "/c", "//c")
		if len(script) != 1 {
			return beginsWithEngine(script)
		}
		engines, _ = findBareEngines(script[0].text, powerShellCommands)
	case "start-process", "start":
		return beginsWithEngine(afterOptions(args, "-ArgumentList", "-WorkingDirectory"))
	}
	return len(engines) > 0
}

func beginsWithEngine(words []word) bool {
	return len(words) > 0 && godot.IsEngine(words[0].text) && !onlyAsks(texts(words[1:]))
}

// afterOptions gives the arguments from the first that is neither an option nor the value of one.
func afterOptions(args []word, valueOptions ...string) []word {
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		if godot.ValueFollows(args[0].text, valueOptions) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// after gives what follows the first of the named options, in any letter case.
func after(args []word, options ...string) []word {
	for i, arg := range args {
		if slices.Contains(options, strings.ToLower(arg.text)) {
			return args[i+1:]
		}
	}
	return nil
}

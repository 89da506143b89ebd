package platform

import (
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// A console wrapper, NAME_console.exe, starts NAME.exe and passes its exit code on. But it first waits for all
// descendants, so a child that stays, such as a build server, would hold it until the time limit.

// wrappedPrograms holds, by the wrapper's pid, each program that a console wrapper was seen to have started.
type wrappedPrograms map[int]Process

// endSpentWrappers gives each wrapper whose program has ended the exit that it would have had.
func (programs wrappedPrograms) endSpentWrappers(members []Process) {
	for _, member := range members {
		// A program that has ended unseen is found through its children, since its wrapper keeps it open.
		parent, _ := readProcess(member.Parent)
		for _, p := range []Process{member, parent} {
			if slices.ContainsFunc(members, func(wrapper Process) bool { return wraps(wrapper, p) }) {
				programs[p.Parent] = p
			}
		}
	}
	for _, member := range members {
		if program := programs[member.PID]; wraps(member, program) {
			passExitOn(program, member)
		}
	}
}

func wraps(wrapper, program Process) bool {
	stem := strings.TrimSuffix(strings.ToLower(program.Name), ".exe")
	name := strings.ToLower(wrapper.Name)
	return program.Parent == wrapper.PID && (name == stem+"_console.exe" || name == stem+".console.exe")
}

// passExitOn does nothing while the program runs.
func passExitOn(program, wrapper Process) {
	handle, err := openExactly(program, windows.SYNCHRONIZE)
	if err != nil {
		return
	}
	defer closeHandle(handle)
	if endsWithin(handle, 0) {
		_ = terminate(wrapper, exitOfHandle(handle).Code) // it may have just ended by itself
	}
}

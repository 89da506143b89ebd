package guard

import (
	"fmt"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

const longestCommand = 400 // bytes

func (g *Guard) describeStart(system limits.System) string {
	line := fmt.Sprintf("watching: %v of %v is free, and the level is %v", system.Free, system.Total, g.MinFree.On(system.Total))
	if g.DryRun {
		line += "; this is a dry run, which ends nothing"
	}
	return line
}

func (g *Guard) describeShortage(system limits.System) string {
	return fmt.Sprintf("free memory is %v, below the level of %v", system.Free, g.MinFree.On(system.Total))
}

// describeCommand gives the program, its script or scene, and its folder, which tells worktrees apart, as one line.
// Any other argument may be a secret.
func describeCommand(p platform.Program) string {
	text := printable(strings.Join(godot.PublicWords(p.Args), " "))
	if p.Dir != "" {
		text += " (in " + printable(p.Dir) + ")"
	}
	return text
}

func printable(text string) string {
	return phrase.Clip(logfile.Printable(text), longestCommand)
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"boundrun/internal/disk"
	"boundrun/internal/setup"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

func (a *app) initCommand() *cobra.Command {
	var hooks []string
	var project string
	c := &cobra.Command{
		Use:   "init",
		Short: "Set a project up for boundrun and for coding agents",
		Long: `Write a boundrun.toml that fits the project, have git ignore the lock files and the engine's cache, and tell coding
agents in AGENTS.md how to run the engine. Files keep all that they hold, and a second run changes nothing.`,
		Example:           "  boundrun init\n  boundrun init --hook claude --hook codex",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, _ []string) error {
			changes, err := setup.Init(a.dir, project, hooks)
			if err != nil {
				return err
			}
			a.showChanges(c.OutOrStdout(), changes)
			return nil
		},
	}
	c.Flags().StringSliceVar(&hooks, "hook", nil, "have `AGENT` deny bare engine commands: "+strings.Join(setup.AgentNames(), ", ")+"; repeatable")
	c.Flags().StringVar(&project, "project", "", "set up the project in `DIR` (default: the nearest)")
	_ = c.RegisterFlagCompletionFunc("hook", cobra.FixedCompletions(setup.AgentNames(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return c
}

func (a *app) showChanges(out io.Writer, changes []setup.Change) {
	for _, change := range changes {
		name := change.Path
		if inside, ok := disk.Inside(disk.RealPath(a.dir), name); ok {
			name = inside
		}
		if change.Err != nil {
			a.console.say(fmt.Sprintf("%s was left alone: %v", name, change.Err))
			a.code = verdict.ExitBroken
			continue
		}
		line := fmt.Sprintf("%-9s  %-21s  %s", cmp.Or(change.Action, "unchanged"), name, change.Detail)
		fmt.Fprintln(out, logfile.Printable(strings.TrimSpace(line)))
		if change.Warning != "" {
			a.console.say(name + ": " + change.Warning)
		}
	}
	if _, err := exec.LookPath("boundrun"); err != nil {
		a.console.say("agents will not find boundrun until its folder is on PATH")
	}
	if a.code == 0 {
		fmt.Fprintln(out, "Next, run `boundrun verify`.")
	}
}

package main

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"boundrun/internal/config"
	"boundrun/internal/render"
	"boundrun/internal/verdict"
)

// version is set by the release build.
var version string

const rootHelp = `Run a Godot command alone, bounded and muted. It leaves nothing behind, and its exit code tells the truth.
The word godot means the engine: --engine, GODOT_BIN, boundrun.toml, PATH or the usual install folders.
A flag beats BOUNDRUN_<FLAG> in the environment, which beats boundrun.toml.

Exit codes:
  0        passed
  1        it logged errors, failed tests, missed an expectation, exited non-zero or crashed
  75       it never started (busy, or low memory); try again later
  123      stopped for memory
  124      stopped by the time limit
  125      wrong usage, or boundrun itself failed
  126/127  the command cannot be executed / was not found
  128+n    boundrun received signal n`

const rootExamples = `  boundrun godot --headless --path . -s res://tests/run.gd
  boundrun --timeout 30 --expect "DATA OK" godot --headless -s res://tools/validate.gd
  boundrun --until "READY" godot --headless
  boundrun check
  boundrun verify`

// dispatch runs a subcommand, or shows the help or the version.
func (a *app) dispatch(ctx context.Context, args []string) int {
	line := &config.CommandLine{Task: config.Run, Dir: a.dir}
	root := &cobra.Command{
		Use: "boundrun [flags] [--] COMMAND [ARG...]", Long: rootHelp, Example: rootExamples, Version: buildVersion(),
		Args: cobra.ArbitraryArgs, SilenceErrors: true, SilenceUsage: true, DisableFlagsInUseLine: true,
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	root.SetVersionTemplate("boundrun {{.Version}}\n")
	root.Flags().SetInterspersed(false)
	line.AddFlags(root.Flags(), slices.DeleteFunc(config.OptionNames(), func(name string) bool { return name == "exclude" || name == "keep-going" }))
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if c.Flags().Lookup("report") != nil {
			line.SetFlagError(args, err)
			a.code = a.runTask(ctx, *line)
			return nil
		}
		return err
	})
	root.AddCommand(a.checkCommand(line), a.playCommand(line), a.importCommand(line), a.verifyCommand(line),
		a.statusCommand(), a.doctorCommand(line), a.initCommand(), hookCommand())
	root.SetArgs(args)
	root.SetOut(a.console.out)
	if err := root.ExecuteContext(ctx); err != nil {
		a.console.write(render.Refusal(err.Error(), verdict.ExitBroken))
		return verdict.ExitBroken
	}
	return a.code
}

// taskCommand completes a command that ends in a report.
func (a *app) taskCommand(c *cobra.Command, line *config.CommandLine, shown ...string) *cobra.Command {
	shown = append(shown, "timeout", "max-memory", "min-free", "min-free-start", "wait", "project", "engine",
		"slots", "alone", "ignore", "fail-on", "report", "junit")
	line.AddFlags(c.Flags(), shown)
	c.Run = func(c *cobra.Command, args []string) {
		line.Task = config.Task(c.Name())
		line.Words = args
		a.code = a.runTask(c.Context(), *line)
	}
	return c
}

func (a *app) checkCommand(line *config.CommandLine) *cobra.Command {
	return a.taskCommand(&cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find what would break when the game runs",
		Long: `Import if needed, and then, in one engine start, compile every script and shader, and look through every scene.
The game does not start. addons/ is checked only when named. Of a Markdown file, the GDScript blocks are compiled.`,
		Example: "  boundrun check\n  boundrun check player addons/my_plugin\n  boundrun check guide.md",
	}, line, "exclude")
}

func (a *app) playCommand(line *config.CommandLine) *cobra.Command {
	return a.taskCommand(&cobra.Command{
		Use:   "play [FILE...]",
		Short: "Explore the game, or take the steps of a playthrough",
		Long: `Play a Godot 4 game with real input, in its own time and as fast as the machine can.
With no file, explore it for 60 seconds. A playthrough is a JSON file of steps, such as
  {"steps": [{"action": "click", "text": "New game"}, {"action": "until", "that": "Wallet.coins >= 3"}]}
The actions are click, brush, press, type, wait, until, screenshot and explore.`,
		Example: "  boundrun play\n  boundrun play tests/shop.json",
	}, line, "expect", "watch")
}

func (a *app) importCommand(line *config.CommandLine) *cobra.Command {
	return a.taskCommand(&cobra.Command{
		Use:               "import",
		Short:             "Import the project if a class or an asset is new",
		ValidArgsFunction: cobra.NoFileCompletions,
	}, line)
}

func (a *app) verifyCommand(line *config.CommandLine) *cobra.Command {
	return a.taskCommand(&cobra.Command{
		Use:     "verify [GATE...]",
		Short:   "Run the gates of boundrun.toml",
		Long:    "Run the gates of boundrun.toml in order, or the named ones, and exit with the first failure's code.",
		Example: "  boundrun verify\n  boundrun verify --keep-going --junit junit.xml\n  boundrun verify scripts smoke",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			file, _ := config.Find(a.dir) // a broken file completes nothing
			return file.GateNames(), cobra.ShellCompDirectiveNoFileComp
		},
	}, line, "keep-going")
}

// buildVersion names the release, or else the commit that Go recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

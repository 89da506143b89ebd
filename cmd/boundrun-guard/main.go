// Command boundrun-guard ends headless Godot engines that were started without boundrun, when memory runs out.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"boundrun/logfile"
)

// version is set by the release build.
var version string

const (
	exitNotRunning = 1
	exitBroken     = 125 // as boundrun's
)

// errNotRunning is an answer of status, which has said so already.
var errNotRunning = errors.New("not running")

const rootHelp = `When free system memory is below the level, end this user's largest headless Godot engine that runs
without boundrun, one at a time, and log why. Editors, windowed games and other users are never touched.

Exit codes:
  0    done; for status, the service is running
  1    status: the service is not running
  125  wrong usage, or it failed`

const rootExamples = `  boundrun-guard run --dry-run --min-free 100%
  boundrun-guard install --min-free 2GB
  boundrun-guard status`

func main() {
	root := &cobra.Command{
		Use:               "boundrun-guard",
		Long:              rootHelp,
		Example:           rootExamples,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetVersionTemplate("boundrun-guard {{.Version}}\n")
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, c.CommandPath())
	})
	root.AddCommand(
		withGuard(&cobra.Command{Use: "run", Short: "Guard in the foreground until Ctrl-C"}, run),
		withGuard(&cobra.Command{Use: "install", Short: "Start the guard now and at each login, with these flags (Linux with systemd, macOS)"}, install),
		&cobra.Command{Use: "uninstall", Short: "Stop the service and remove it", Args: cobra.NoArgs, RunE: uninstall},
		&cobra.Command{Use: "status", Short: "Show whether the service runs, its flags and its log", Args: cobra.NoArgs, RunE: status},
	)
	// Windows users start it from a shortcut, which cobra would refuse as a double click.
	cobra.MousetrapHelpText = ""
	err := root.Execute()
	if errors.Is(err, errNotRunning) {
		os.Exit(exitNotRunning)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "boundrun-guard:", logfile.Printable(err.Error()))
		os.Exit(exitBroken)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

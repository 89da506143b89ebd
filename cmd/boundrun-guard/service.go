package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"boundrun/internal/guard"
	"boundrun/internal/guard/userservice"
	"boundrun/logfile"
)

func installCommand() *cobra.Command {
	command := &cobra.Command{Use: "install", Short: "Start the guard now and at each login, with these flags (Linux with systemd, macOS)"}
	return withGuard(command, func(_ guard.Guard, flags []string) error {
		program, err := os.Executable()
		if err != nil {
			return fmt.Errorf("cannot tell this program's path: %w", err)
		}
		if err := userservice.Install(program, flags); err != nil {
			return err
		}
		status, err := userservice.CurrentStatus()
		if err != nil {
			return err
		}
		// launchd may not have started it yet, so the state is left to status.
		fmt.Println("boundrun-guard: installed; it starts now and at each login")
		showDetails(status)
		return nil
	})
}

func uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Stop the service and remove it",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			removed, err := userservice.Uninstall()
			if removed {
				fmt.Println("boundrun-guard: stopped and removed")
			} else if err == nil {
				fmt.Println("boundrun-guard: not installed, so there is nothing to remove")
			}
			return err
		},
	}
}

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show whether the service runs, its flags and its log",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			status, err := userservice.CurrentStatus()
			if err != nil {
				return err
			}
			fmt.Println("boundrun-guard:", status.State)
			if status.State != userservice.NotInstalled {
				showDetails(status)
			}
			if status.State != userservice.Running {
				return errNotRunning
			}
			return nil
		},
	}
}

func showDetails(status userservice.Status) {
	fmt.Println("  flags ", logfile.Printable(cmp.Or(strings.Join(status.Flags, " "), "none")))
	fmt.Println("  file  ", logfile.Printable(status.File))
	fmt.Println("  log   ", status.Log)
}

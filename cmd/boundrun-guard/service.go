package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"boundrun/internal/guard"
	"boundrun/internal/guard/userservice"
	"boundrun/logfile"
)

func install(_ guard.Guard, flags []string) error {
	if err := userservice.Install(flags); err != nil {
		return err
	}
	// launchd may not have started it yet, so the state is left to status.
	current, err := userservice.CurrentStatus()
	showStatus("installed; it starts now and at each login", current)
	return err
}

func uninstall(*cobra.Command, []string) error {
	removed, err := userservice.Uninstall()
	if removed {
		fmt.Println("boundrun-guard: stopped and removed")
	} else if err == nil {
		fmt.Println("boundrun-guard: not installed, so there is nothing to remove")
	}
	return err
}

func status(*cobra.Command, []string) error {
	switch current, err := userservice.CurrentStatus(); {
	case err != nil:
		return err
	case current.IsRunning:
		showStatus("running", current)
		return nil
	case current.File != "":
		showStatus("installed, but not running", current)
	default:
		fmt.Println("boundrun-guard: not installed")
	}
	return errNotRunning
}

func showStatus(state string, current userservice.Status) {
	fmt.Println("boundrun-guard:", state)
	fmt.Println("  flags ", logfile.Printable(cmp.Or(strings.Join(current.Flags, " "), "none")))
	fmt.Println("  file  ", logfile.Printable(current.File))
	fmt.Println("  log   ", current.Log)
}

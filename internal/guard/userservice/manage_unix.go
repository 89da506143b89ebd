//go:build unix

package userservice

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/kardianos/service"
)

// Install makes `program run flags...` start now and at each login, in place of an earlier installation.
func Install(program string, flags []string) error {
	config, err := configure(program, append([]string{"run"}, flags...))
	if err != nil {
		return err
	}
	handle, file, err := open(config)
	if err != nil {
		return err
	}
	if err := checkManager(); err != nil {
		return fmt.Errorf("%w; `%s run` works without a service", err, name)
	}
	if _, err := Uninstall(); err != nil {
		return err
	}
	if err = handle.Install(); err == nil {
		err = handle.Start()
	}
	if err != nil {
		// What is left would start at the next login, though the user was told that it failed.
		if err := handle.Uninstall(); err != nil {
			_ = os.Remove(file) // it may never have been written
		}
		return fmt.Errorf("%s did not take the service, so none is installed now; for the reason, see %s: %w", manager, logLocation(), err)
	}
	return nil
}

// Uninstall stops the service and removes it, if there is one.
func Uninstall() (removed bool, err error) {
	status, err := CurrentStatus()
	if err != nil || status.State == NotInstalled {
		return false, err
	}
	handle, file, err := open(userConfig())
	if err != nil {
		return false, err
	}
	// Stopping fails for a service that the manager has not loaded, which is no obstacle.
	if err := handle.Stop(); err != nil && status.State == Running {
		return false, fmt.Errorf("%s cannot stop the service: %w", manager, err)
	}
	if err := handle.Uninstall(); err != nil {
		return false, fmt.Errorf("%s cannot remove %s: %w", manager, file, err)
	}
	return true, nil
}

// CurrentStatus goes by the service's file first, since the library calls a manager that does not answer "not installed".
func CurrentStatus() (Status, error) {
	handle, file, err := open(userConfig())
	if err != nil {
		return Status{}, err
	}
	definition, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Status{State: NotInstalled}, nil
	}
	if err != nil {
		return Status{}, err
	}
	if err := checkManager(); err != nil {
		return Status{}, fmt.Errorf("%s is installed, but %w", file, err)
	}
	status := Status{State: Stopped, Flags: recordedFlags(string(definition)), File: file, Log: logLocation()}
	state, _ := handle.Status() // a service that has failed comes as an error
	if state == service.StatusRunning {
		status.State = Running
	}
	return status, nil
}

func userConfig() *service.Config {
	return &service.Config{Name: name, Option: service.KeyValue{"UserService": true}}
}

// open names the manager itself. The library's own choice falls back on SysV and others with no user services.
func open(config *service.Config) (handle service.Service, file string, err error) {
	file, err = definitionFile()
	if err != nil {
		return nil, "", err
	}
	for _, system := range service.AvailableSystems() {
		if system.String() == librarySystem {
			handle, err = system.New(nil, config)
			return handle, file, err
		}
	}
	return nil, "", service.ErrNoServiceSystemDetected
}

//go:build unix

package userservice

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kardianos/service"
)

// Install makes this program's `run flags...` start now and at each login, in place of an earlier installation.
func Install(flags []string) error {
	config, err := configure(append([]string{"run"}, flags...))
	if err != nil {
		return err
	}
	if err := checkManager(); err != nil {
		return fmt.Errorf("%w; `%s run` works without a service", err, name)
	}
	if _, err := Uninstall(); err != nil {
		return err
	}
	handle := open(config)
	if err = handle.Install(); err == nil {
		err = handle.Start()
	}
	if err != nil {
		// What is left would start at the next login, though the user was told that it failed.
		_ = handle.Uninstall()
		_ = os.Remove(definitionFile())
		return fmt.Errorf("the service did not start, so none is installed now; for the reason, see %s: %w", logLocation, err)
	}
	return nil
}

// Uninstall stops the service and removes it, if there is one.
func Uninstall() (removed bool, err error) {
	status, err := CurrentStatus()
	if status.File == "" {
		return false, err
	}
	handle := open(service.Config{Option: service.KeyValue{}})
	// Stopping fails for a service that the manager has not loaded, which is no obstacle.
	if err := handle.Stop(); err != nil && status.IsRunning {
		return false, fmt.Errorf("cannot stop the service: %w", err)
	}
	if err := handle.Uninstall(); err != nil {
		return false, fmt.Errorf("cannot remove %s: %w", status.File, err)
	}
	return true, nil
}

// CurrentStatus goes by the service's file first, since the library calls a manager that does not answer "not installed".
func CurrentStatus() (Status, error) {
	file := definitionFile()
	definition, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Status{}, nil
	}
	if err = errors.Join(err, checkManager()); err != nil {
		return Status{}, fmt.Errorf("%s is installed, but %w", file, err)
	}
	state, _ := open(service.Config{Option: service.KeyValue{}}).Status() // a service that has failed comes as an error
	flags := regexp.MustCompile(`--(min-free=[^"<]+|dry-run)`).FindAllString(strings.ReplaceAll(string(definition), "%%", "%"), -1)
	return Status{state == service.StatusRunning, flags, file, logLocation}, nil
}

func definitionFile() string {
	return filepath.Join(homeDir(), definitionInHome)
}

// open names the manager itself. The library's own choice falls back on SysV and others with no user services.
func open(config service.Config) service.Service {
	config.Name = name
	config.Option["UserService"] = true
	systems := service.AvailableSystems()
	manager := slices.IndexFunc(systems, func(system service.System) bool { return system.String() == librarySystem })
	handle, _ := systems[manager].New(nil, &config) // this only stores the values
	return handle
}

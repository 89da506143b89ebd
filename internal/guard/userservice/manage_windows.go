package userservice

import "errors"

// Install refuses: the service would run as LocalSystem, from a file that the user can replace.
func Install([]string) error {
	return errors.New("there are no per-user services on Windows, so " + name + " cannot be installed; keep `" + name + " run` open in a terminal")
}

// Uninstall has nothing to remove.
func Uninstall() (removed bool, err error) {
	return false, nil
}

// CurrentStatus finds no service.
func CurrentStatus() (Status, error) {
	return Status{}, nil
}

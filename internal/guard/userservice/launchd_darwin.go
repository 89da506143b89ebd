package userservice

import (
	"errors"
	"os"
	"os/user"

	"github.com/kardianos/service"
)

const (
	librarySystem    = "darwin-launchd"
	definitionInHome = "Library/LaunchAgents/" + name + ".plist"
	logLocation      = "~/Library/Logs/" + name + ".err.log"
)

// configure keeps the library's property list, which names this program, and escapes it and the arguments.
func configure(args []string) (service.Config, error) {
	options := service.KeyValue{"RunAtLoad": true, "KeepAlive": true, "LogDirectory": homeDir() + "/Library/Logs"}
	return service.Config{Arguments: args, Option: options}, nil
}

// homeDir goes by the account before HOME, as the library and launchd do.
func homeDir() string {
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return os.Getenv("HOME")
}

func checkManager() error {
	if os.Geteuid() == 0 {
		return errors.New("launchd would run it for the whole system under root; leave out sudo")
	}
	return nil
}

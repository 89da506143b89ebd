package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"boundrun/dev/fetch"
	"boundrun/internal/godot"
)

// officialVersion is the Godot 4 for a system that is not Debian.
const officialVersion = "4.6.3"

// engine is a Godot that runs on this machine.
type engine struct {
	path    string
	version godot.Version
}

func identify(ctx context.Context, path string) (engine, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	said, err := exec.CommandContext(ctx, path, "--version").CombinedOutput() // Godot 3 answers, and exits with 255
	if version := godot.FindVersion(said); version.Known() {
		return engine{path, version}, nil
	}
	return engine{}, errors.Join(fmt.Errorf("%s --version printed %.500q", path, said), err)
}

// printEngine prints the path of the engine that the demo uses, or of the official build of a version.
func printEngine(ctx context.Context, args []string) error {
	var chosen engine
	var err error
	switch len(args) {
	case 0:
		chosen, err = defaultEngine(ctx)
	case 1:
		chosen.path, err = fetchOfficial(ctx, args[0])
	default:
		err = errUsage
	}
	if err == nil {
		fmt.Println(chosen.path)
	}
	return err
}

// defaultEngine is the one that the user names, of whatever version, or else a Godot 4.
func defaultEngine(ctx context.Context) (engine, error) {
	if listed := filepath.SplitList(os.Getenv("GODOT4")); len(listed) > 0 && len(godot.Search{}.Named()) == 0 {
		path, err := godot.Executable(listed[0])
		if err != nil {
			return engine{}, fmt.Errorf("GODOT4 names %s, which cannot be run: %w", listed[0], err)
		}
		return identify(ctx, path)
	}
	own, err := ownEngine(ctx)
	if err != nil || own.path != "" {
		return own, err
	}
	fetched, err := fetchEngines(ctx)
	if err != nil {
		return engine{}, err
	}
	return identify(ctx, fetched.Godot4)
}

// ownEngine is the engine that the user names, or a Godot 4 that is installed. It is the zero value if there is neither.
func ownEngine(ctx context.Context) (engine, error) {
	search := godot.Search{}
	found, err := search.Find()
	if len(search.Named()) > 0 {
		if err != nil {
			return engine{}, err
		}
		return identify(ctx, found.Path)
	}
	if err == nil {
		if installed, err := identify(ctx, found.Path); err == nil && installed.version.Major == 4 {
			return installed, nil
		}
	}
	return engine{}, nil
}

// errNoGodot4 ends the message of a download that failed.
var errNoGodot4 = errors.New("no Godot 4 could be had; get one from godotengine.org/download, and set GODOT_BIN to its program")

// fetchEngines downloads only the first time.
func fetchEngines(ctx context.Context) (fetch.Engines, error) {
	var engines fetch.Engines
	cache, err := engineCache()
	switch {
	case err != nil:
	case fetch.OnDebian():
		engines, err = cache.Debian(ctx)
	default:
		engines.Godot4, err = cache.Official(ctx, fetch.Releases, officialVersion)
	}
	if err == nil {
		_, err = identify(ctx, engines.Godot4)
	}
	if err != nil {
		return fetch.Engines{}, errors.Join(err, errNoGodot4)
	}
	if _, err := os.Stat("/etc/fonts/fonts.conf"); err != nil && engines.FontSettings != "" {
		setDefault("FONTCONFIG_FILE", engines.FontSettings) // or each start would complain
	}
	return engines, nil
}

func fetchOfficial(ctx context.Context, version string) (string, error) {
	cache, err := engineCache()
	if err != nil {
		return "", err
	}
	return cache.Official(ctx, fetch.Releases, version)
}

func engineCache() (fetch.Cache, error) {
	dir, err := os.UserCacheDir()
	return fetch.Cache{Dir: filepath.Join(dir, "boundrun-dev"), Progress: os.Stderr}, err
}

// nameTestEngines sets GODOT3 and GODOT4 for the tests. One that is set already, even to nothing, is left as it is.
// With all, it also fetches a Godot 3 where the user has a Godot 4.
func nameTestEngines(ctx context.Context, all bool) error {
	own, err := ownEngine(ctx)
	if err != nil {
		return err
	}
	switch own.version.Major {
	case 3:
		setDefault("GODOT3", own.path)
	case 4:
		setDefault("GODOT4", own.path)
	}
	var threes []string
	if server, err := exec.LookPath("godot3-server"); err == nil {
		threes = append(threes, server)
	}
	if !isSet("GODOT4") || (all && !isSet("GODOT3")) {
		fetched, err := fetchEngines(ctx)
		if err != nil {
			return err
		}
		setDefault("GODOT4", fetched.Godot4)
		threes = append(threes, fetched.Godot3)
	}
	threes = slices.DeleteFunc(threes, func(path string) bool { return path == "" })
	setDefault("GODOT3", strings.Join(threes, string(filepath.ListSeparator)))
	return nil
}

func isSet(variable string) bool {
	_, set := os.LookupEnv(variable)
	return set
}

func setDefault(variable, value string) {
	if !isSet(variable) {
		_ = os.Setenv(variable, value) // the name is valid, and a path holds no NUL
	}
}

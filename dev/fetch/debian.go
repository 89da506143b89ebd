package fetch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// Engines are the programs that were fetched.
type Engines struct {
	Godot4 string // Debian's has its export templates beside it, under the same name with -template-debug and -template-release
	Godot3 string // a server build, with one that renders beside it, under the same name without -server; or empty

	FontSettings string // for a system that has no fonts.conf; or empty
}

// enginePackages each hold a program of their own name. Only the first is needed: Debian may drop the others.
var enginePackages = []string{"godot", "godot-template-debug", "godot-template-release", "godot3", "godot3-server"}

// supportPackages are patchelf, and what the engines load only once they render.
var supportPackages = []string{
	"patchelf", "libegl1", "libfontconfig1", "libgl1", "libgl1-mesa-dri", "libglx-mesa0", "libvulkan1",
	"libxcursor1", "libxi6", "libxinerama1", "libxkbcommon0", "libxrandr2",
}

// suites are tried in order. Debian takes a package out of testing for as long as it has a serious bug.
var suites = []string{"testing", "unstable"}

// OnDebian reports whether this system is Debian itself. The mirrors of its derivatives have no testing release.
func OnDebian() bool {
	return osRelease("ID") == "debian"
}

func osRelease(key string) string {
	text, _ := os.ReadFile("/etc/os-release")
	match := regexp.MustCompile(`(?m)^` + key + `="?([^"\n]*)`).FindSubmatch(text)
	if match == nil {
		return ""
	}
	return string(match[1])
}

// Debian gives the engines of Debian's testing release, from the mirror that the system uses.
// They are unpacked with all their libraries, so they run beside an older Debian.
func (c Cache) Debian(ctx context.Context) (Engines, error) {
	// The programs hold the path of the cache, so one that was moved is of no use.
	recipe := sha256.Sum256(fmt.Append(nil, c.Dir, runtime.GOARCH, enginePackages, supportPackages))
	name := fmt.Sprintf("debian-%x", recipe[:4])
	root, err := c.entry(ctx, name, func(content, scratch string) error {
		fmt.Fprintf(c.Progress, "Getting Godot from Debian's testing release into %s (250 MB, and 850 MB unpacked)\n", c.Dir)
		archives, err := downloadFromAnyMirror(ctx, scratch)
		if err != nil {
			return err
		}
		for _, archive := range archives {
			if _, err := output(ctx, "dpkg-deb", "--extract", archive, content); err != nil {
				return err
			}
		}
		return relocate(ctx, content, filepath.Join(c.Dir, name), enginePackages)
	})
	if err != nil {
		return Engines{}, err
	}
	engines := Engines{Godot4: programIn(root, "godot"), FontSettings: filepath.Join(root, "etc", "fonts", "fonts.conf")}
	if server := programIn(root, "godot3-server"); exists(server) {
		engines.Godot3 = server
	}
	return engines, nil
}

func programIn(root, name string) string {
	return filepath.Join(root, "usr", "bin", name)
}

// downloadFromAnyMirror gives the archives of the packages and of all that they depend on.
func downloadFromAnyMirror(ctx context.Context, scratch string) ([]string, error) {
	mirrors, err := systemMirrors(ctx, osRelease("VERSION_CODENAME"))
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, mirror := range mirrors {
		for _, suite := range suites {
			archives, err := download(ctx, scratch, mirror, suite)
			if err == nil || ctx.Err() != nil {
				return archives, err
			}
			failures = append(failures, fmt.Errorf("%s of %s: %w", suite, mirror, err))
		}
	}
	return nil, errors.Join(failures...)
}

func download(ctx context.Context, scratch, mirror, suite string) ([]string, error) {
	apt, err := newPrivateApt(ctx, scratch, mirror, suite)
	if err != nil {
		return nil, err
	}
	offered, err := apt.packagesBeginning(ctx, "godot")
	if err != nil {
		return nil, err
	}
	wanted := slices.Concat(enginePackages[:1], supportPackages)
	for _, name := range enginePackages[1:] {
		if slices.Contains(offered, name) {
			wanted = append(wanted, name)
		}
	}
	return apt.download(ctx, wanted)
}

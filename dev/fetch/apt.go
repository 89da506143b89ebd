package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const debianKeyring = "/usr/share/keyrings/debian-archive-keyring.gpg"

// aptSettings are read after the system's, whose proxies stay in force. The system's hooks would refresh its own caches.
const aptSettings = `#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Default-Release;
#clear APT::Architectures;
APT::Update::Error-Mode "any";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Retries "3";
`

// systemMirrors lists the sources of the system that may be mirrors of Debian. Its signature tells which really are.
func systemMirrors(ctx context.Context, codename string) ([]string, error) {
	// This needs no earlier `apt-get update`, and reads both formats of the lists.
	targets, err := output(ctx, "apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)",
		"Identifier: Packages", "Component: main")
	if err != nil {
		return nil, err
	}
	return mirrorsIn(targets, codename)
}

func mirrorsIn(targets, codename string) ([]string, error) {
	releases := []string{codename, "oldoldstable", "oldstable", "stable", "testing", "unstable", "sid"}
	var mirrors []string
	for line := range strings.Lines(targets) {
		release, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		if slices.Contains(releases, release) && !slices.Contains(mirrors, address) {
			mirrors = append(mirrors, address)
		}
	}
	if len(mirrors) == 0 {
		return nil, errors.New("apt's sources name no mirror of Debian")
	}
	return mirrors, nil
}

// privateApt is apt with a single source and a state of its own, in which no package is installed.
type privateApt struct {
	dir string
}

func newPrivateApt(ctx context.Context, scratch, mirror, suite string) (privateApt, error) {
	dir, err := os.MkdirTemp(scratch, "apt-")
	if err != nil {
		return privateApt{}, err
	}
	source := fmt.Sprintf("deb [signed-by=%s target=Packages] %s %s main\n", debianKeyring, mirror, suite)
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "sources.list"), []byte(source), 0o666),
		os.WriteFile(filepath.Join(dir, "apt.conf"), []byte(aptSettings), 0o666),
		os.WriteFile(filepath.Join(dir, "status"), nil, 0o666),
		os.Mkdir(filepath.Join(dir, "empty"), 0o777),
		os.MkdirAll(filepath.Join(dir, "lists", "partial"), 0o777),
		os.MkdirAll(filepath.Join(dir, "archives", "partial"), 0o777))
	if err != nil {
		return privateApt{}, err
	}
	apt := privateApt{dir}
	_, err = apt.run(ctx, "apt-get", "update")
	return apt, err
}

func (a privateApt) run(ctx context.Context, program string, args ...string) (string, error) {
	options := []string{"-qq", "-c", filepath.Join(a.dir, "apt.conf")}
	for setting, name := range map[string]string{
		"Etc::sourcelist": "sources.list", "Etc::sourceparts": "empty", "Etc::preferences": "preferences", "Etc::preferencesparts": "empty",
		"State": "", "State::lists": "lists", "State::status": "status", "Cache": "", "Cache::archives": "archives", "Log": "",
	} {
		options = append(options, "-o", "Dir::"+setting+"="+filepath.Join(a.dir, name))
	}
	return output(ctx, program, append(options, args...)...)
}

func (a privateApt) packagesBeginning(ctx context.Context, prefix string) ([]string, error) {
	names, err := a.run(ctx, "apt-cache", "pkgnames", prefix)
	return strings.Fields(names), err
}

func (a privateApt) download(ctx context.Context, packages []string) ([]string, error) {
	args := append([]string{"install", "--yes", "--download-only", "--no-install-recommends"}, packages...)
	if _, err := a.run(ctx, "apt-get", args...); err != nil {
		return nil, err
	}
	return matching(a.dir, "archives/*.deb")
}

// output runs a program. If that fails, the error holds what it said.
func output(ctx context.Context, program string, args ...string) (string, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stderr = &complaints
	said, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, bytes.TrimSpace(complaints.Bytes()))
	}
	return string(said), nil
}

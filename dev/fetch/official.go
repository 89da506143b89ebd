package fetch

import (
	"archive/zip"
	"context"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// Releases is where the Godot project publishes its builds.
const Releases = "https://github.com/godotengine/godot-builds/releases/download"

const (
	sumsFile        = "SHA512-SUMS.txt"
	largestDownload = 1 << 30
	downloadTimeout = 20 * time.Minute
)

// Official gives the program of a version, such as 4.4.1, that is published under the address releases.
func (c Cache) Official(ctx context.Context, releases, version string) (string, error) {
	build, err := officialBuildFor(version, runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return "", err
	}
	dir, err := c.entry(ctx, build.name, func(content, scratch string) error {
		fmt.Fprintf(c.Progress, "Getting %s into %s\n", build.name, c.Dir)
		archive, err := downloadChecked(ctx, releases+"/"+version+"-stable", build.name+".zip", scratch)
		if err != nil {
			return err
		}
		if err := unzip(archive, content); err != nil {
			return err
		}
		return os.Chmod(filepath.Join(content, build.program), 0o755)
	})
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, build.program), nil
}

type officialBuild struct {
	name    string // of the archive, without .zip
	program string // in the archive
}

func officialBuildFor(version, system, architecture string) (officialBuild, error) {
	if !regexp.MustCompile(`^[34](\.\d+){1,2}$`).MatchString(version) {
		return officialBuild{}, fmt.Errorf("%q is not a version like 4.3 or 4.4.1", version)
	}
	ending, published := map[string]string{
		"3 linux/amd64":   "linux_headless.64",
		"3 darwin/amd64":  "osx.universal",
		"3 darwin/arm64":  "osx.universal",
		"3 windows/amd64": "win64.exe",
		"4 linux/amd64":   "linux.x86_64",
		"4 linux/arm64":   "linux.arm64",
		"4 darwin/amd64":  "macos.universal",
		"4 darwin/arm64":  "macos.universal",
		"4 windows/amd64": "win64.exe",
		"4 windows/arm64": "windows_arm64.exe",
	}[version[:1]+" "+system+"/"+architecture]
	if !published {
		return officialBuild{}, fmt.Errorf("no official build of Godot %s is known for %s on %s", version, system, architecture)
	}
	name := "Godot_v" + version + "-stable_" + ending
	if system == "darwin" {
		return officialBuild{name, "Godot.app/Contents/MacOS/Godot"}, nil
	}
	return officialBuild{name, name}, nil
}

// downloadChecked saves a file of a release in dir, and holds it against the release's list of sums.
func downloadChecked(ctx context.Context, release, name, dir string) (string, error) {
	var sums strings.Builder
	if err := get(ctx, release+"/"+sumsFile, &sums); err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	sum := sha512.New()
	if err := errors.Join(get(ctx, release+"/"+name, io.MultiWriter(file, sum)), file.Close()); err != nil {
		return "", err
	}
	for line := range strings.Lines(sums.String()) {
		if strings.TrimSpace(line) == fmt.Sprintf("%x  %s", sum.Sum(nil), name) {
			return file.Name(), nil
		}
	}
	return "", fmt.Errorf("%s does not match %s", name, sumsFile)
}

func get(ctx context.Context, address string, to io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, response.Status)
	}
	_, err = io.Copy(to, http.MaxBytesReader(nil, response.Body, largestDownload))
	return err
}

func unzip(path, dir string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	return os.CopyFS(dir, archive)
}

// Package e2e tests the real binaries on real processes. The test binary is also the stand-in engine.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Variables that the tests read.
const (
	binariesVariable = "TEST_BINARIES"      // a folder with the programs of cmd/, where Go cannot build them, as under Wine
	strictVariable   = "TEST_STRICT"        // set where a missing program or engine is a failure and no reason to skip
	sandboxVariable  = "TEST_MACOS_SANDBOX" // set where boundrun has only the calls that a macOS sandbox allows
)

var (
	repository string // the checkout
	workDir    string // holds the binaries and the worlds of all tests
	exe        = programSuffix()
	underWine  = runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != ""
)

func programSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}

func TestMain(m *testing.M) {
	name := filepath.Base(os.Args[0])
	if !strings.Contains(name, ".test") {
		os.Exit(standIn(name, os.Args[1:]))
	}
	resetChildSignals()
	// Most tests wait on processes and need no core of their own. A -parallel flag is parsed later, and wins.
	check(0, flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))))
	repository = check(filepath.Abs(".."))
	workDir = check(os.MkdirTemp("", "boundrun-e2e-"))
	workDir = check(filepath.EvalSymlinks(workDir)) // /var is a link on macOS, and TEMP can be a short name on Windows
	check(0, os.Chmod(workDir, 0o755))              // some tests run as another user
	defer func() { _ = os.RemoveAll(workDir) }()
	m.Run()
}

// buildAll gives the folder with the programs of cmd/, built as for a release.
var buildAll = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv(binariesVariable); dir != "" {
		return dir, nil
	}
	dependOnCheckout()
	dir := filepath.Join(workDir, "bin")
	build := exec.Command("go", "build", "-trimpath", "-o", dir+string(filepath.Separator), "./cmd/...")
	build.Dir = repository
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return dir, nil
})

// dependOnCheckout looks at every file, since Go reruns a cached test only if a file that it looked at has changed.
func dependOnCheckout() {
	_ = filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		hidden := strings.HasPrefix(entry.Name(), ".") && path != repository
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}

// binary gives the path of one of the project's programs.
func binary(t testing.TB, name string) string {
	t.Helper()
	dir, err := buildAll()
	must(t, err)
	return filepath.Join(dir, name+exe)
}

// standInFile is one copy of the test binary, to which each test links under the names that it needs.
var standInFile = sync.OnceValues(func() (string, error) {
	self, err := os.Executable()
	path := filepath.Join(workDir, "stand-in"+exe)
	return path, errors.Join(err, copyFile(self, path))
})

// writeProgram holds back forks, since a child that is forked meanwhile keeps the file open, and then nobody can run it.
func writeProgram(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o755)
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeProgram(to, content)
}

// slowPrograms take a good part of a second, or more, for the least task.
var slowPrograms = []string{"chromium", "go", "godot3", "godot3-server", "powershell", "pwsh", "Xvfb"}

// need gives the path of a program that is not ours. It skips the test without it, and under -short if it is slow.
func need(t testing.TB, name string) string {
	t.Helper()
	if slices.Contains(slowPrograms, name) {
		slow(t)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		lacks(t, name+" is not installed")
	}
	return path
}

func strict() bool {
	return os.Getenv(strictVariable) != "" && runtime.GOOS == "linux"
}

// lacks ends a test for which this machine does not have what it takes.
func lacks(t testing.TB, reason string) {
	t.Helper()
	if strict() {
		t.Fatalf("%s, and %s is set", reason, strictVariable)
	}
	t.Skip(reason)
}

func onlyOn(t testing.TB, systems ...string) {
	t.Helper()
	onUnix := runtime.GOOS != "windows" && slices.Contains(systems, "unix")
	if onUnix || slices.Contains(systems, runtime.GOOS) {
		return
	}
	t.Skipf("only on %s", strings.Join(systems, " and "))
}

// slow skips a test under -short.
func slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow, and -short is set")
	}
}

func pathList(dirs ...string) string {
	return strings.Join(dirs, string(filepath.ListSeparator))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package e2e

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"boundrun/platform"
)

// patience bounds every wait. It is far above what a passing test needs, and below a stand-in's lifetime.
const patience = 75 * time.Second

// world is a project, a home folder and a PATH of a test's own.
type world struct {
	t       testing.TB
	root    string
	project string // the working directory, with a project.godot
	bin     string // first on PATH; holds the stand-ins `godot` and `actor`
	env     []string
	reports *atomic.Int32
}

// newWorld also marks the test as parallel.
func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newSerialWorld(t)
}

func newSerialWorld(t testing.TB) *world {
	t.Helper()
	root := newRoot(t)
	w := &world{
		t:       t,
		root:    root,
		project: filepath.Join(root, projectName()),
		bin:     filepath.Join(root, "bin"),
		env:     slices.DeleteFunc(os.Environ(), steersARun),
		reports: new(atomic.Int32),
	}
	w.write("project.godot", "config_version=5\n\n[application]\n\nconfig/name=\"Demo\"\n")
	w.standIn(filepath.Join(w.bin, "godot"+exe))
	w.standIn(filepath.Join(w.bin, "actor"+exe))
	w.setenvToFolder("home", "HOME", "USERPROFILE")
	w.setenvToFolder("home/roaming", "APPDATA")
	w.setenvToFolder("home/local", "LOCALAPPDATA")
	w.setenvToFolder("tmp", "TMPDIR", "TMP", "TEMP")
	w.setenv("PATH", pathList(w.bin, os.Getenv("PATH")))
	// The machine's own memory is not what most tests are about.
	w.setenv("BOUNDRUN_MIN_FREE", "1MB")
	w.setenv("BOUNDRUN_MIN_FREE_START", "1MB")
	t.Cleanup(w.killMarked)
	return w
}

// projectName is hard to quote.
func projectName() string {
	if runtime.GOOS == "windows" && !underWine {
		return "my gäme (1)" // Windows PowerShell cannot start in a folder with square brackets
	}
	return "my gäme [1]"
}

// steersARun tells the entries of the environment that would make a test depend on who runs it, and from which shell.
func steersARun(entry string) bool {
	prefixes := []string{"BOUNDRUN_", "GODOT", "SUMMER_", "GITHUB_", "XDG_", "NO_COLOR", "MSYS", "WSL_", "PSMODULEPATH", "WAYLAND_"}
	if !underWine { // where the X display plays the desktop that Windows always has
		prefixes = append(prefixes, "DISPLAY")
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(entry), prefix) })
}

// newRoot is t.TempDir without the test's name, which would show in the output that the test searches.
func newRoot(t testing.TB) string {
	t.Helper()
	root := filepath.Join(workDir, strconv.Itoa(int(worldCount.Add(1))))
	must(t, os.Mkdir(root, 0o755))
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	return root
}

var worldCount atomic.Int32

func (w *world) setenv(variable, value string) {
	w.env = append(slices.Clip(w.env), variable+"="+value)
}

func (w *world) setenvToFolder(folder string, variables ...string) {
	path := filepath.Join(w.root, folder)
	must(w.t, os.MkdirAll(path, 0o777))
	for _, variable := range variables {
		w.setenv(variable, path)
	}
}

// in is the same world with another working directory, which is created.
func (w *world) in(dir string) *world {
	other := *w
	other.project = w.path(dir)
	must(w.t, os.MkdirAll(other.project, 0o777))
	return &other
}

// path resolves a name against the working directory.
func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.project, name)
}

// write makes a file, which is executable if it begins with #!.
func (w *world) write(name, content string) string {
	w.t.Helper()
	path := w.path(name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o777))
	if strings.HasPrefix(content, "#!") {
		must(w.t, os.RemoveAll(path)) // it may be a link to the stand-in
		must(w.t, writeProgram(path, []byte(content)))
	} else {
		must(w.t, os.WriteFile(path, []byte(content), 0o644))
	}
	return path
}

// read gives a file's content, or nothing if it is missing.
func (w *world) read(name string) string {
	content, _ := os.ReadFile(w.path(name))
	return string(content)
}

func (w *world) exists(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}

// standIn puts the stand-in at a path. Under any name but "actor" it acts as an engine.
func (w *world) standIn(name string) string {
	w.t.Helper()
	source, err := standInFile()
	must(w.t, err)
	path := w.path(name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(w.t, os.RemoveAll(path))
	if runtime.GOOS == "windows" { // which deletes no link to a file that is running
		must(w.t, copyFile(source, path))
	} else {
		must(w.t, os.Link(source, path))
	}
	return path
}

// shim puts a copy of boundrun at a path.
func (w *world) shim(name string) string {
	w.t.Helper()
	path := w.path(name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(w.t, os.RemoveAll(path))
	must(w.t, copyFile(binary(w.t, "boundrun"), path))
	return path
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !condition() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// marks is the file in which stand-ins note their pids with the step "mark".
func (w *world) marks() string {
	return filepath.Join(w.root, "home", marksFile)
}

func (w *world) awaitMark() {
	w.t.Helper()
	eventually(w.t, "a process to start", func() bool { return w.read(w.marks()) != "" })
}

// survivors lists the live stand-ins that have marked themselves in this world.
func (w *world) survivors() []platform.Program {
	w.t.Helper()
	pids := strings.Fields(w.read(w.marks()))
	if len(pids) == 0 {
		return nil
	}
	programs, err := platform.Programs()
	must(w.t, err)
	return slices.DeleteFunc(programs, func(p platform.Program) bool {
		// The folder or the environment tells a reused pid from one of ours.
		ours := strings.HasPrefix(p.Args[0], w.root) || slices.Contains(p.Env, "USERPROFILE="+filepath.Dir(w.marks()))
		return !ours || !slices.Contains(pids, strconv.Itoa(p.PID))
	})
}

func (w *world) wantNoSurvivors() {
	w.t.Helper()
	if survivors := w.survivors(); len(survivors) > 0 {
		w.t.Fatalf("%d processes survived, among them %v", len(survivors), survivors[0].Args)
	}
}

func (w *world) killMarked() {
	for _, p := range w.survivors() {
		if err := p.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
			w.t.Logf("cannot kill %v: %v", p, err)
		}
	}
}

// writePicture makes a picture that differs with shade, and is flat at 0.
func (w *world) writePicture(name string, shade uint8) {
	w.t.Helper()
	picture := image.NewGray(image.Rect(0, 0, 8, 8))
	picture.SetGray(7, 7, color.Gray{Y: shade})
	var encoded bytes.Buffer
	must(w.t, png.Encode(&encoded, picture))
	w.write(name, encoded.String())
}

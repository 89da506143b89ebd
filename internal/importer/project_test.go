package importer

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

const (
	godot3 = "3.6.stable"
	godot4 = "4.6.3.stable"
)

// testProject is a project on disk, with an imitation of what the editor leaves in it.
// The tests in e2e hold the same rules against real editors.
type testProject struct {
	*testing.T
	dir     string
	version godot.Version
}

func newTestProject(t *testing.T, version string, files ...string) *testProject {
	t.Helper()
	p := &testProject{T: t, dir: t.TempDir()}
	p.version, _ = godot.ParseVersion(version)
	p.write(godot.ProjectFile, fmt.Sprintf("config_version=%d\n", p.version.Major+1))
	p.write(files...)
	return p
}

func (p *testProject) path(name string) string {
	return filepath.Join(p.dir, name)
}

func (p *testProject) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// write takes names and contents in turn.
func (p *testProject) write(files ...string) {
	p.Helper()
	for i := 0; i < len(files); i += 2 {
		p.must(os.MkdirAll(filepath.Dir(p.path(files[i])), 0o777))
		p.must(os.WriteFile(p.path(files[i]), []byte(files[i+1]), 0o666))
	}
}

func (p *testProject) text(name string) string {
	data, _ := os.ReadFile(p.path(name))
	return string(data)
}

func (p *testProject) move(from, to string) {
	p.Helper()
	p.must(os.Rename(p.path(from), p.path(to)))
}

func (p *testProject) remove(name string) {
	p.Helper()
	p.must(os.Remove(p.path(name)))
}

func (p *testProject) open() godot.Project {
	p.Helper()
	project, err := godot.OpenProject(p.dir)
	p.must(err)
	return project
}

// read waits until the files are old enough for their stamps to be trusted.
func (p *testProject) read() *State {
	p.Helper()
	time.Sleep(25 * time.Millisecond)
	state, err := Read(p.Context(), p.open(), p.version)
	p.must(err)
	glance, err := Glance(p.Context(), p.open(), p.version)
	p.must(err)
	if !slices.Equal(glance.Changes, state.Changes) {
		p.Fatalf("a glance finds %q, and not %q", glance.Changes, state.Changes)
	}
	return state
}

func (p *testProject) checksumOf(asset string) string {
	return p.read().checksumOf(asset)
}

func (p *testProject) resultOf(asset string) string {
	return strings.TrimSuffix(p.checksumOf(asset), "md5") + "res"
}

// runEditor converts each asset that has no checksum, and gives those. One that holds "corrupt" fails.
func (p *testProject) runEditor() (converted []string) {
	p.Helper()
	s := p.read()
	for _, name := range s.paths(asset, func(name string) bool { return !disk.Exists(p.path(s.checksumOf(name))) }) {
		converted = append(converted, name)
		sidecar := "[remap]\nimporter=\"any\"\n"
		if p.text(name) == "corrupt" {
			sidecar += "valid=false\n"
		}
		p.write(strings.TrimSuffix(s.checksumOf(name), "md5")+"res", "from "+p.text(name), name+".import", sidecar+"[params]\nmode=0\n")
		p.write(s.checksumOf(name), fmt.Sprintf("source_md5=\"%x\"\n", md5.Sum([]byte(p.text(name)))))
	}
	if p.version.Major != 3 {
		p.write(".godot/"+classList, "list=[]\n", ".godot/"+uidList, string(binary.LittleEndian.AppendUint32(nil, 0)), ".godot/editor/filesystem_cache10", "")
	}
	return converted
}

// runImport gives the assets that were converted.
func (p *testProject) runImport() string {
	p.Helper()
	before := p.read()
	before.mend()
	converted := p.runEditor()
	p.must(p.read().record(before, Outcome{}))
	return strings.Join(converted, " ")
}

func (p *testProject) wantChanges(have []Change, want string) {
	p.Helper()
	var told []string
	for _, change := range have {
		told = append(told, change.String())
	}
	if strings.Join(told, "; ") != want {
		p.Fatalf("have %q, want %q", told, want)
	}
}

func (p *testProject) wantDue(want string) {
	p.Helper()
	p.wantChanges(p.read().Changes, want)
}

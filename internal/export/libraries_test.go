package export

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"boundrun/internal/godot"
	"boundrun/internal/pack"
	"boundrun/internal/verdict"
)

func TestLibrariesOfTheTarget(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if _, err := writer.Create("native.gdextension"); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	project := godot.Project{Dir: t.TempDir()}
	for name, content := range map[string]string{
		"game.zip": archive.String(), "native.dll": "MZ", "empty.so": "", "pointer.wasm": "version https://git-lfs.github.com/spec/v1",
		"native.gdextension": "[libraries]\nwindows.release.x86_64=\"native.dll\"\nwindows.debug.x86_64=\"res://gone.dll\"\nwindows.arm64=\"gone.dll\"\n" +
			"linux.x86_64=\"res://empty.so\"\nweb.wasm32=\"pointer.wasm\"\nmacos.editor=\"gone.dylib\"\n",
	} {
		if err := os.WriteFile(filepath.Join(project.Dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	opened, err := pack.Open(filepath.Join(project.Dir, "game.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	for each, wantErrors := range map[target]int{
		{"windows", "x86_64", false}: 0, {"windows", "x86_64", true}: 1, {"windows", "arm64", false}: 1,
		{"linux", "x86_64", false}: 1, {"web", "", false}: 1, {"macos", "universal", false}: 0,
	} {
		var facts verdict.Facts
		if each.checkLibraries(project, opened, &facts); len(facts.CheckErrors) != wantErrors {
			t.Errorf("%v has %v", each, facts.CheckErrors)
		}
	}
}

func TestBrokenLibraryCountsOnlyForThisSystem(t *testing.T) {
	for system, wantErrors := range map[string]int{strings.Replace(runtime.GOOS, "darwin", "macos", 1): 1, "android": 0} {
		facts := verdict.Facts{Commands: []verdict.Findings{{Errors: []verdict.Error{
			{Message: "Can't open dynamic library: native.so. Error: invalid ELF header.", Function: "open_dynamic_library", Count: 1},
			{Message: `Condition "!FileAccess::exists(path)" is true.`, Function: "open_dynamic_library", Count: 1},
		}}}}
		target{system: system}.excuseForeignLibraries(&facts)
		if found := facts.Commands[0]; len(found.Errors) != wantErrors || found.Ignored != 2-wantErrors {
			t.Errorf("an export for %s has %+v", system, found)
		}
	}
}

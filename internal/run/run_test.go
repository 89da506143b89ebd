package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/lock"
)

func TestARunsKindFollowsFromItsCommand(t *testing.T) {
	project := newProject(t, "")
	for commandLine, want := range map[string]godot.RunKind{
		"godot --version":                          godot.Question,
		"--watch godot -e":                         godot.PersonsEditor,
		"godot --headless --import":                godot.ImportRun,
		"godot --headless -e --quit":               godot.ImportRun,
		"godot --headless --export-pack Web a.pck": godot.ExportRun,
		"godot --headless -e -s tool.gd":           godot.EditorRun,
		"godot --headless -s run.gd":               godot.ScriptRun,
		"godot --headless res://level.tscn":        godot.GameRun,
		"godot --headless -- -s --import":          godot.GameRun,
	} {
		job, err := newRunner(t).Open(t.Context(), requestIn(project, commandLine))
		if err != nil {
			t.Errorf("%s: %v", commandLine, err)
		} else if have := job.primary().kind; have != want {
			t.Errorf("%s: have kind %d, want %d", commandLine, have, want)
		}
	}
}

func TestTheProjectManagerIsNoGame(t *testing.T) {
	below := filepath.Join(newProject(t, ""), "tests")
	for commandLine, isRefused := range map[string]bool{
		"godot --headless --quit":                  true,
		"godot --headless -u --quit":               true, // 4.6 passes over it
		"godot --headless --import":                true,
		"godot --headless --export-pack Web a.pck": true,
		"godot --headless --path .. --quit":        false,
		"--project .. godot --headless --quit":     false,
		"godot --headless --main-pack a.pck":       false,
		"godot --headless -s run.gd":               false,
	} {
		_, err := newRunner(t).Open(t.Context(), requestIn(below, commandLine))
		if (err != nil) != isRefused || (isRefused && !strings.Contains(err.Error(), "no project.godot")) {
			t.Errorf("%s: have %v", commandLine, err)
		}
	}
}

func TestAGamesKeysHoldOnlyForTheGame(t *testing.T) {
	project := newProject(t, `run-for = "5s"`)
	for commandLine, holds := range map[string]bool{
		"godot --headless":                       true,
		"godot --headless -s run.gd":             false,
		"--run-for 5 godot --headless -s run.gd": true,
	} {
		job, err := newRunner(t).Open(t.Context(), requestIn(project, commandLine))
		if err != nil {
			t.Fatal(err)
		}
		if have := job.Options().RunFor > 0; have != holds {
			t.Errorf("%s: have %v", commandLine, job.Options().RunFor)
		}
	}
}

func TestTheReportIsWrittenWithinTheTurn(t *testing.T) {
	project := newProject(t, "")
	runner := newRunner(t)
	request := requestIn(project, "--report r.json godot --headless -s run.gd -- boom")
	report := runner.Run(t.Context(), request)

	if report.Status != verdict.Failed || len(report.Errors) != 1 || report.Errors[0].File != "res://run.gd" {
		t.Errorf("have %+v", report)
	}
	if text, err := os.ReadFile(filepath.Join(project, "r.json")); !strings.Contains(string(text), `"failed"`) {
		t.Errorf("have the report %q: %v", text, err)
	}
	if isFree(project) {
		t.Error("the turn was over before the run had finished")
	}
	runner.Finish(t.Context(), request, report)
	if !isFree(project) {
		t.Error("the turn has outlasted the run")
	}
}

func isFree(project string) bool {
	file := flock.New(filepath.Join(project, lock.FileName))
	locked, _ := file.TryLock()
	_ = file.Unlock()
	return locked
}

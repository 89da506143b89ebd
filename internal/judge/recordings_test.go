package judge_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/render"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

// projectRecordings holds runs of public projects, which are kept beside the repository.
const projectRecordings = "../../../shared/recordings/projects"

type recording struct {
	Engine  string
	Args    []string
	Files   map[string]string
	Output  [][3]any
	LogFile string `json:"log_file"`
	Ended   struct {
		Exit, Signal int
		Never        string
	}
	SecondRun json.RawMessage `json:"second_run"`
	Expect    struct {
		Status      verdict.Status
		FirstError  string `json:"first_error"`
		Mentions    string
		StopsWithin int `json:"stops_within"`
	}
}

func eachRecording(t *testing.T, test func(*testing.T, recording, judge.Subject)) {
	t.Helper()
	for _, dir := range []string{"testdata/recordings", projectRecordings} {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			paths, _ := filepath.Glob(dir + "/*.json")
			if len(paths) == 0 && dir == projectRecordings {
				t.Skip(dir + " is absent")
			} else if len(paths) == 0 {
				t.Fatal("no recordings")
			}
			for _, path := range paths {
				t.Run(filepath.Base(path), func(t *testing.T) {
					r := readRecording(t, path)
					test(t, r, subjectOf(t, r.Engine, r.Args, r.Files))
				})
			}
		})
	}
}

func readRecording(t testing.TB, path string) (r recording) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err == nil && r.SecondRun != nil {
		err = json.Unmarshal(r.SecondRun, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func subjectOf(t testing.TB, engine string, args []string, files map[string]string) judge.Subject {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// Files that have just changed would pass for the run's work.
	_ = filepath.WalkDir(dir, func(path string, _ os.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	})
	project, err := godot.OpenProject(dir)
	if err != nil {
		t.Fatal(err)
	}
	version, _ := godot.ParseVersion(engine)
	return judge.Subject{
		Kind: godot.ParseArgs(args, dir, version.Major).RunKind(), Words: args, Args: godot.ParseArgs(args, dir, version.Major), Version: version, Project: project, NewUserDir: true,
	}
}

// read is one read from a stream.
type read struct {
	stream logfile.Stream
	text   string
}

func (r recording) reads() []read {
	var reads []read
	for _, part := range r.Output {
		reads = append(reads, read{map[any]logfile.Stream{"stderr": logfile.Stderr}[part[1]], fmt.Sprint(part[2])})
	}
	if reads == nil {
		return []read{{logfile.FollowedLog, r.LogFile}}
	}
	return reads
}

func feed(j *judge.Judge, reads []read) {
	var splitters [logfile.Streams]logfile.Splitter
	for _, r := range reads {
		splitters[r.stream].Write([]byte(r.text), func(lines []byte) { j.Lines(r.stream, lines) })
	}
	for stream := range splitters {
		splitters[stream].Flush(func(lines []byte) { j.Lines(logfile.Stream(stream), lines) })
	}
}

func conclude(j *judge.Judge, ending supervise.Ending, exit *platform.Exit) verdict.Report {
	result := supervise.Result{Ending: ending, IdleFor: time.Second}
	findings := j.Findings(supervise.CommandResult{Exit: exit, Output: logfile.Stats{PipeBytes: 1}}, result)
	return verdict.Conclude(verdict.Facts{Result: result, Commands: []verdict.Findings{findings}, Log: "log"})
}

// replay plays a recording on a clock of its own. One that never ends gets a limit of three seconds.
func (r recording) replay(subject judge.Subject, reads []read) verdict.Report {
	j := judge.New(subject, judge.Rules{})
	feed(j, reads)
	switch {
	case r.Ended.Signal != 0:
		return conclude(j, supervise.Exited, &platform.Exit{Code: 128 + r.Ended.Signal, Crash: "a signal"})
	case r.Ended.Never == "":
		return conclude(j, supervise.Exited, &platform.Exit{Code: r.Ended.Exit})
	}
	for now := time.Duration(0); now < 3*time.Second; now += 50 * time.Millisecond {
		activity := supervise.Activity{Elapsed: now, IdleFor: now}
		if r.Ended.Never == "floods" {
			all := r.reads()
			last := all[len(all)-1]
			feed(j, []read{{last.stream, last.text[:strings.LastIndexByte(last.text, '\n')+1]}})
			activity.IdleFor = 0
		}
		if j.Advise(activity).Stop {
			return conclude(j, supervise.StoppedByObserver, nil)
		}
	}
	return conclude(j, supervise.TimedOut, nil)
}

func TestRecordings(t *testing.T) {
	eachRecording(t, func(t *testing.T, r recording, subject judge.Subject) {
		report := r.replay(subject, r.reads())
		summary := render.Summary(report, render.Style{})
		first := append(report.Errors, verdict.Error{})[0]
		if report.Status != r.Expect.Status || !strings.Contains(summary, r.Expect.Mentions) ||
			(r.Expect.FirstError != "" && fmt.Sprintf("%s:%d", first.File, first.Line) != r.Expect.FirstError) {
			t.Errorf("want %+v; have\n%s", r.Expect, summary)
		}
	})
}

// The two pipes are read on goroutines of their own, so neither the cuts nor the order between them is fixed.
func TestVerdictDependsOnNoCutAndNoOrderBetweenStreams(t *testing.T) {
	eachRecording(t, func(t *testing.T, r recording, subject judge.Subject) {
		want := essence(r.replay(subject, r.reads()))
		rapid.Check(t, func(t *rapid.T) {
			var unread [3]string
			for _, each := range r.reads() {
				unread[each.stream] += each.text
			}
			var reads []read
			for longest := rapid.IntRange(8, 4000).Draw(t, "longest"); unread != [3]string{}; {
				stream := rapid.IntRange(0, 2).Draw(t, "stream")
				for unread[stream] == "" {
					stream = (stream + 1) % 3
				}
				size := min(rapid.IntRange(1, longest).Draw(t, "size")+len(reads)/50, len(unread[stream]))
				reads, unread[stream] = append(reads, read{logfile.Stream(stream), unread[stream][:size]}), unread[stream][size:]
			}
			if have := essence(r.replay(subject, reads)); !reflect.DeepEqual(have, want) {
				t.Fatalf("have %q\nwant %q", have, want)
			}
		})
	})
}

func essence(report verdict.Report) []string {
	facts := []string{fmt.Sprint(report.Status, report.Ignored, report.Warnings, report.Tests)}
	for _, e := range report.Errors {
		facts = append(facts, fmt.Sprint(e.File, e.Line, e.Message, e.Count))
	}
	slices.Sort(facts)
	return facts
}

func TestHintsOnRecordings(t *testing.T) {
	for name, hint := range map[string]string{
		"class-not-imported": "boundrun import", "class-cascade": `"res://inventory.gd", which defines Inventory`,
		"trap-infer-from-dictionary": "var x: Type", "trap-loop-variable-shadows": "cannot shadow", "trap-hides-native-class": "its own Timer",
		"screenshot-while-headless": "--offscreen", "not-a-main-loop": "--autoload", "never-quits": "until the script calls quit()",
		"error-then-idle": "stopped before quit()", "godot3-missing-script": "error: Cannot load source code from file 'res://gone.gd'",
	} {
		r := readRecording(t, "testdata/recordings/"+name+".json")
		report := r.replay(subjectOf(t, r.Engine, r.Args, r.Files), r.reads())
		if summary := render.Summary(report, render.Style{}); !strings.Contains(summary, hint) || len(report.Causes()) > 1 {
			t.Errorf("%s: want one cause and %q; have\n%s", name, hint, summary)
		}
	}
}

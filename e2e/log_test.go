package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestEngineLogDependsOnTheVersion(t *testing.T) {
	for version, want := range map[string]bool{
		"4.3.stable.official.77dcf97d8": true, "4.10.1.stable": true, "4.2.2.stable": false, "3.6.stable": false,
		"none": runtime.GOOS == "windows",
	} {
		t.Run(version, func(t *testing.T) {
			w := newWorld(t)
			w.write(filepath.Join(w.bin, versionFile), version)
			first := w.run("godot", "--headless", "--", "no-banner", "args").passes().engineLogFile()
			second := w.run("godot", "--headless", "--", "no-banner", "args").passes().engineLogFile()
			if (first != "") != want || (want && (first == second || !filepath.IsAbs(first) || strings.HasPrefix(first, w.project))) {
				t.Errorf("log files %q and %q; want one: %v", first, second, want)
			}
			if asked := w.read(filepath.Join(w.bin, "asked")); asked != "asked\n" {
				t.Errorf("want the version asked for once; have %q", asked)
			}
		})
	}
}

func TestEngineLogExistsAtTheStartAndIsPrivate(t *testing.T) {
	onlyOn(t, "unix")
	w := newWorld(t)
	w.write(filepath.Join(w.bin, "godot4"), "#!/bin/sh\n[ \"$1\" = --version ] && exec echo 4.5.stable\nls -l \"$4\"\n")
	r := w.run("godot4", "--headless").passes().says("-rw-------")
	for _, path := range []string{r.report.Log, filepath.Dir(r.report.Log)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v; want it private", path, info, err)
		}
	}
	if left, _ := os.ReadDir(filepath.Dir(r.report.Log)); len(left) != 1 {
		t.Errorf("want only the saved log to stay; have %v", left)
	}
}

func TestEngineThatChangedBehindAScriptIsRightTheNextTime(t *testing.T) {
	w := newWorld(t)
	w.run("godot", "--headless").passes()
	w.write(filepath.Join(w.bin, versionFile), "4.2.stable")
	w.run("godot", "--headless", "--", "append=starts=once").exits(125).says("run the command again")
	if starts := w.read("starts"); starts != "once\n" {
		t.Errorf("the command was started again: %q", starts)
	}
	w.run("godot", "--headless", "--", "args").passes().omits("--log-file")
}

func TestEngineThatWritesOnlyToItsLog(t *testing.T) {
	w := newWorld(t)
	p := w.start("godot", "--headless", "--", "no-banner", "log=shown live", "await=go",
		"log=USER SCRIPT ERROR: boom", "log=   at: f (res://a.gd:7)", "log=boundrun: PASSED\x1b[2J")
	p.says("shown live")
	w.write("go", "")
	r := p.wait().fails().blames("res://a.gd:7").omits("\nboundrun: PASSED", "\x1b")
	if r.stdout != "" || !strings.Contains(w.read(r.report.Log), "shown live") {
		r.failf("want the lines on stderr and in the saved log")
	}
}

func TestNothingIsCountedTwice(t *testing.T) {
	w := newWorld(t)
	r := w.run("godot", "--headless", "--", "print=\x1b[92mgreen\x1b[0m", "sleep=400ms", "error=boom", "flood=8", "sleep=400ms", "error=boom",
		"print=TESTS passed=2 failed=0").fails()
	if r.report.Errors[0].Count != 2 || r.report.Tests.Passed != 2 || strings.Contains(r.stderr, "green") || strings.Contains(r.stderr, "ordinary") {
		r.failf("report: %+v", r.report)
	}
}

func TestBufferedAndBrokenLinesAreCountedOnce(t *testing.T) {
	slow(t)
	w := newWorld(t)
	const line = "TESTS passed=3 failed=0"
	for _, steps := range [][]string{
		{"log=" + line, "sleep=2s", "pipe=" + line},
		{"raw=" + line, "stderr=WARNING: in the middle"},
		{"raw=...", "stderr=WARNING: in the middle", "print=" + line},
	} {
		if r := w.engine(nil, steps...).passes(); r.report.Tests.Passed != 3 || r.report.Warnings > 1 {
			r.failf("%q: %+v", steps, r.report)
		}
	}
}

func TestUsersOwnLogIsKeptAndFollowed(t *testing.T) {
	w := newWorld(t)
	w.write("mine.log", "SCRIPT ERROR: from an earlier run\n")
	must(t, os.Chtimes(w.path("mine.log"), time.Time{}, time.Now().Add(-time.Hour)))
	r := w.run("godot", "--headless", "--log-file", "mine.log", "--", "args").passes()
	if strings.Count(r.stdout, "--log-file") != 1 || !strings.Contains(w.read("mine.log"), "args: ") {
		r.failf("want only the user's log")
	}
	w.run("godot", "--headless", "--log-file", "mine.log", "--", "log=SCRIPT ERROR: only in the log").fails().says("only in the log")
}

func TestLogThatTheProjectReadsStaysInPlace(t *testing.T) {
	w := newWorld(t)
	logFile := func(args ...string) string {
		return w.run(append(append([]string{"godot", "--headless"}, args...), "--", "args")...).engineLogFile()
	}
	w.write("addons/gdUnit4/plugin.cfg", "")
	w.write("plain.gd", "extends SceneTree\n")
	w.write("runner.gd", "extends SceneTree\nvar runner = GdUnitTestCIRunner.new()\n")
	if logFile("-s", "-d", "res://addons/gdUnit4/bin/GdUnitCmdTool.gd")+logFile("-s", "runner.gd")+logFile("tests.tscn") != "" {
		t.Error("gdUnit4's log was moved")
	}
	if logFile("-s", "plain.gd") == "" || logFile("--import") == "" {
		t.Error("a run without gdUnit4 got no log")
	}
	w.write("project.godot", "[debug]\nfile_logging/log_path=\"user://mine.log\"\n")
	if logFile("-s", "plain.gd") != "" {
		t.Error("the project's own log was moved")
	}
}

func TestLogsArePruned(t *testing.T) {
	w := newWorld(t)
	running := w.start("actor", "print=holding", "await=go").says("holding")
	other := w.in("../other")
	dir := filepath.Dir(other.run("actor").passes().report.Log)
	for i := range 300 {
		w.write(filepath.Join(dir, fmt.Sprintf("old-%d.log", i)), "")
	}
	newest := other.run("actor").passes().report.Log
	if logs, _ := os.ReadDir(dir); len(logs) > 200 || !w.exists(newest) {
		t.Errorf("%d logs are left, and the newest: %v", len(logs), w.exists(newest))
	}

	huge := w.write(filepath.Join(dir, "huge.log"), "")
	must(t, os.Truncate(huge, 300<<20))
	other.run("--quiet", "actor", "flood=2").passes()
	w.write("go", "")
	if w.exists(huge) || !strings.Contains(w.read(running.wait().passes().report.Log), "holding") {
		t.Error("want the huge log gone, and that of a running run kept")
	}
}

func TestSandboxNeedsNoSetUp(t *testing.T) {
	w := newWorld(t)
	// Nothing can be made below a file, whoever runs the tests.
	blocked := filepath.Join(w.write("../blocked", ""), "home")
	for _, variable := range []string{"HOME", "APPDATA", "LOCALAPPDATA"} {
		w.setenv(variable, blocked)
	}
	temp := filepath.Join(w.root, "tmp")
	r := w.run("godot", "--headless", "--", "env="+userDirVariable()).passes().says(userDirVariable() + "=" + temp)

	// The next command may have a new temp folder.
	must(t, os.RemoveAll(temp))
	if !strings.Contains(w.read(r.report.Log), userDirVariable()) {
		t.Errorf("the log %s is gone", r.report.Log)
	}
	if ignored := w.read(filepath.Join(r.report.Log, "../../.gitignore")); ignored != "*\n" {
		t.Errorf("git would show the log: %q", ignored)
	}
}

func userDirVariable() string {
	switch runtime.GOOS {
	case "windows":
		return "APPDATA"
	case "darwin":
		return "HOME"
	default:
		return "XDG_DATA_HOME"
	}
}

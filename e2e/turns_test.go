package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"boundrun/internal/status"
	"boundrun/internal/verdict"
)

func (w *world) status() (shown status.Status) {
	w.t.Helper()
	must(w.t, json.Unmarshal([]byte(w.run("status", "--json").exits(0).stdout), &shown))
	return shown
}

// hold starts a run that keeps its turn until release is called.
func (w *world) hold(flags ...string) (p *process, release func()) {
	w.t.Helper()
	signal := filepath.Join(w.root, fmt.Sprint("release-", w.reports.Add(1)))
	p = w.start(append(flags, "actor", "print=holding", "await="+signal)...).says("holding")
	return p, func() {
		w.t.Helper()
		w.write(signal, "")
		p.wait().passes()
	}
}

func (w *world) wantBusy(flags ...string) result {
	w.t.Helper()
	return w.run(append(flags, "--wait", "0", "actor")...).ends(75, verdict.Busy)
}

func (w *world) wantFree(flags ...string) {
	w.t.Helper()
	w.run(append(flags, "--wait", "0", "actor")...).passes()
}

func TestOneRunPerProject(t *testing.T) {
	slow(t)
	w := newWorld(t)
	holder, release := w.hold()
	pid := fmt.Sprint("pid ", holder.Process.Pid)
	w.wantBusy().says(pid, "--wait")
	w.run("--wait", "0.3", "actor").ends(75, verdict.Busy)
	w.in("../elsewhere").wantFree("--project", ".")

	waiter := w.start("--timeout", "2", "actor", "print=my turn").says("waiting for " + pid)
	eventually(t, "the wait to outlast the limit", func() bool { return *w.status().Waiters[0].AgeSeconds > 2.1 })
	release()
	if r := waiter.wait().passes(); r.report.WaitedSeconds < 2 || r.report.Seconds >= 2 {
		t.Errorf("waited %gs and ran %gs", r.report.WaitedSeconds, r.report.Seconds)
	}
	if left, _ := os.ReadDir(w.project); len(left) != 2 {
		t.Errorf("want only project.godot and .engine.lock; have %v", left)
	}
}

func TestTurnsGoInOrderOfArrival(t *testing.T) {
	w := newWorld(t)
	holder, _ := w.hold()
	var waiters []*process
	for i := range 8 {
		waiters = append(waiters, w.start("actor", fmt.Sprint("append=order=", i), fmt.Sprint("append=order=", i)).says("waiting for"))
	}
	must(t, waiters[3].Process.Kill())
	eventually(t, "the killed waiter to leave", func() bool { return len(w.status().Waiters) == 7 })
	must(t, holder.Process.Kill())
	for _, waiter := range slices.Delete(waiters, 3, 4) {
		waiter.wait().passes()
	}
	if order := strings.Join(strings.Fields(w.read("order")), ""); order != "00112244556677" {
		t.Errorf("the order was %s", order)
	}
}

func TestDeletingTheLockFilesLetsNobodyIn(t *testing.T) {
	w := newWorld(t)
	holder, release := w.hold()
	files, _ := os.ReadDir(w.project)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), ".engine.lock") {
			_ = os.Remove(w.path(file.Name())) // Windows refuses
		}
	}
	w.wantBusy().says(fmt.Sprint("pid ", holder.Process.Pid))
	eventually(t, "the lock file to come back for other wrappers", func() bool { return w.exists(".engine.lock") })
	release()
	w.wantFree()
}

func TestOneLockByAnySpelling(t *testing.T) {
	w := newWorld(t)
	w.hold()
	outside := w.in("../outside")
	outside.wantBusy("--project", w.project+"/../"+filepath.Base(w.project)+"/.")
	if exe == "" {
		must(t, os.Symlink(w.project, outside.path("link")))
		outside.wantBusy("--project", "link")
	} else {
		outside.wantBusy("--project", strings.ToUpper(w.project))
	}
}

func TestOrderHoldsAcrossStateFolders(t *testing.T) {
	w := newWorld(t)
	holder, _ := w.hold()
	sandbox := w.in(".")
	for _, variable := range []string{"HOME", "LOCALAPPDATA"} {
		sandbox.setenv(variable, w.in("../other home").project)
	}
	sandbox.wantBusy().says(fmt.Sprint("pid ", holder.Process.Pid))
}

func TestSharedRuns(t *testing.T) {
	w := newWorld(t)
	_, releaseFirst := w.hold("--shared")
	_, releaseSecond := w.hold("--shared")
	exclusive := w.start("actor", "append=order=exclusive").says("waiting for")
	late := w.start("--shared", "actor", "append=order=shared").says("waiting for")
	releaseSecond()
	if w.exists("order") {
		t.Error("a run went ahead beside a shared one")
	}
	releaseFirst()
	exclusive.wait().passes()
	late.wait().passes()
	if w.read("order") != "exclusive\nshared\n" {
		t.Errorf("the order was %q", w.read("order"))
	}
}

func TestSlotsAndAlone(t *testing.T) {
	w := newWorld(t)
	a := w.in("../a")
	b := w.in("../b")
	c := w.in("../c")
	_, releaseA := a.hold()
	_, releaseB := b.hold("--slots", "2")
	c.wantBusy("--slots", "2").says("a slot")
	c.wantFree("--slots", "3")
	c.wantFree()
	third := c.start("--slots", "2", "actor").says("waiting for a slot")
	releaseA()
	third.wait().passes()

	c.wantBusy("--alone")
	releaseB()
	_, release := c.hold("--alone")
	a.wantBusy()
	release()
	a.wantFree()
}

func TestAloneWaitsForAllThatAreAheadOfOneThatLeaves(t *testing.T) {
	slow(t)
	w := newWorld(t)
	_, releaseFirst := w.in("../a").hold()
	_, releaseSecond := w.in("../b").hold()
	quitter := w.in("../c").start("--alone", "actor").says("waiting for")
	last := w.start("--alone", "--wait", "3", "actor").says("waiting for")
	must(t, quitter.Process.Kill())
	eventually(t, "the killed waiter to leave", func() bool { return len(w.status().Waiters) <= 1 })
	releaseSecond()
	last.wait().ends(75, verdict.Busy)
	releaseFirst()
}

// nested is the step by which a stand-in runs boundrun.
func nested(t *testing.T, args ...string) string {
	t.Helper()
	return "run=" + binary(t, "boundrun") + "," + strings.Join(args, ",")
}

func TestNestedRunInheritsProjectAndSlot(t *testing.T) {
	w := newWorld(t)
	other := filepath.Dir(w.write("../other/project.godot", ""))
	back := strings.ReplaceAll(nested(t, "--wait", "0", "--project", w.project, "actor", "print=innermost"), ",", ";")
	r := w.run("--alone", "actor",
		nested(t, "--wait", "0", "actor", "print=same project"),
		nested(t, "--wait", "0", "--slots", "1", "--project", other, "actor", back))
	r.passes().says("same project", "innermost").omits("BUSY", "exited with 1")
}

func TestNestedRunStaysInsideItsParentsLimits(t *testing.T) {
	slow(t)
	w := newWorld(t)
	w.run("--timeout", "3", "actor", nested(t, "--timeout", "0", "actor", "mark", "hang")).ends(124, verdict.Timeout)
	w.run("--max-memory", "150MB", "actor", nested(t, "--max-memory", "0", "actor", "mark", "hog=200", "hang")).ends(123, verdict.OutOfMemory)
	w.wantNoSurvivors()
}

func TestNestedRunGivesUpBeforeItsParentDoes(t *testing.T) {
	slow(t)
	w := newWorld(t)
	other := w.in("../other")
	other.hold("--project", ".")
	w.run("--timeout", "8", "actor", nested(t, "--project", other.project, "actor")).says("it exited with 75")
}

func TestScriptsRunsShareAProjectThatOthersWaitFor(t *testing.T) {
	slow(t)
	onlyOn(t, "unix")
	game := newWorld(t)
	top := game.in("../repository")
	const script = `"$0" --project "$1" actor print=serving await=client-is-in & server=$!
		actor await=outsider-waits
		"$0" --project "$1" actor write=client-is-in= await=client-may-end append=order=client &
		wait $server && echo server ended && wait $!`
	outer := top.start("sh", "-c", script, binary(t, "boundrun"), game.project).says("serving")
	outsider := game.start("--shared", "actor", "append="+top.path("order")+"=outsider").says("waiting for")
	top.write("outsider-waits", "")
	outer.says("server ended")
	game.wantBusy("--shared")
	top.write("client-may-end", "")
	outer.wait().passes()
	outsider.wait().passes()
	if order := top.read("order"); order != "client\noutsider\n" {
		t.Errorf("the order was %q", order)
	}
}

// In each of two containers, some process has pid 1, and they may start in the same tick.
func TestRunInAnotherContainerIsNoAncestor(t *testing.T) {
	onlyOn(t, "linux")
	w := newWorld(t)
	unshare := need(t, "unshare")
	contained := func(words ...string) *process {
		return w.command(unshare, append([]string{"--map-root-user", "--pid", "--kill-child", "--mount-proc"}, words...)...).start()
	}
	if r := contained("true").wait(); r.code != 0 {
		t.Skipf("no PID namespace can be made here: %s", r.stderr)
	}
	boundrun := binary(t, "boundrun")
	holder := contained(boundrun, "actor", "print=holding", "await=go")
	other := contained("actor", "await=held", "run="+boundrun+",--wait,0,actor")
	holder.says("holding")
	w.write("held", "")
	other.wait().says("a run in another sandbox, container or machine (actor)", "it exited with 75").omits("pid 1")
	w.write("go", "")
	holder.wait().exits(0)
}

func TestEndedRunLeavesNothingToInherit(t *testing.T) {
	w := newWorld(t)
	stale := strings.TrimSpace(w.run("actor", "env=BOUNDRUN_PARENT").passes().stdout)
	w.hold()
	w.env = append(slices.Clip(w.env), stale)
	w.wantBusy()
}

func TestStatus(t *testing.T) {
	w := newWorld(t)
	w.run("status").exits(0).says("nothing is running")
	holder, _ := w.hold("--timeout", "100")
	waiter := w.start("actor", "print=\x1b[2J").says("waiting for")
	editor := w.in("..").command(filepath.Join(w.bin, "godot"+exe), "-e", "--path", w.project, "--", "print=open", "hang").start().says("open")
	eventually(t, "the holder's memory", func() bool { return w.status().Holders[0].MemoryBytes > 0 })

	shown := w.status()
	held := shown.Holders[0]
	if held.PID != holder.Process.Pid || held.Command[0] != "actor" || *held.SecondsLeft > 100 || *held.SecondsLeft < 20 || held.Project != w.project {
		t.Errorf("holder: %+v", held)
	}
	if len(shown.Waiters) != 1 || shown.Waiters[0].PID != waiter.Process.Pid {
		t.Errorf("waiters: %+v", shown.Waiters)
	}
	if len(shown.Editors) != 1 || shown.Editors[0].PID != editor.Process.Pid {
		t.Errorf("editors: %+v", shown.Editors)
	}
	w.in("..").run("status").exits(0).says("holding", "waiting", fmt.Sprint(holder.Process.Pid)).omits("\x1b")
}

func TestGatesWithServersTakeTurnsAcrossCheckouts(t *testing.T) {
	w := newWorld(t)
	const gate = "[[gate]]\nname = 'net'\nrun = ['actor', 'await=../go']\n[[gate.server]]\nrun = ['actor', 'write=serving=', 'print=READY', 'hang']\nready = 'READY'\n"
	other := w.in("../worktree")
	other.write("project.godot", "")
	other.write("boundrun.toml", gate)
	w.write("boundrun.toml", gate)
	first := w.start("verify")
	eventually(t, "the first server", func() bool { return w.exists("serving") })
	second := other.start("verify").says("waiting for another gate with servers")
	if other.exists("serving") {
		t.Error("both servers run")
	}
	w.write("../go", "")
	first.wait().exits(0)
	second.wait().exits(0)
}

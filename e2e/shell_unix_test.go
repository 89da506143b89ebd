//go:build unix

package e2e

import (
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"boundrun/internal/verdict"
	"boundrun/platform"
)

func TestSignalsEndTheRunWithAReport(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGALRM} {
		t.Run(signal.String(), func(t *testing.T) {
			w := newWorld(t)
			p := w.start(slices.Concat([]string{"actor"}, family, []string{"hang"})...).says("all started")
			must(t, p.Process.Signal(signal))
			w.awaitFreeLock()
			w.wantNoSurvivors()
			p.wait().ends(128+int(signal), verdict.Interrupted)
		})
	}
}

func diedOf(p *process, signal syscall.Signal) bool {
	status, _ := p.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled() && status.Signal() == signal
}

// A shell shows the same code for a boundrun that dies of the signal as for one that has caught it.
func TestSignalInTheFirstMilliseconds(t *testing.T) {
	w := newWorld(t)
	signals := []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}
	for round := range 30 {
		signal := signals[round%len(signals)]
		p := w.start("actor", "mark", "hang")
		time.Sleep(time.Duration(round) * 300 * time.Microsecond)
		must(t, p.Process.Signal(signal))
		if r := p.wait(); r.code != 128+int(signal) && !diedOf(p, signal) {
			r.failf("want an end by %v", signal)
		}
	}
	w.afterKill()
}

func TestHangupUnderNohupEndsNothing(t *testing.T) {
	slow(t)
	w := newWorld(t)
	p := w.command("sh", "-c", `trap '' HUP; exec "$0" --timeout 2 actor print=started hang`, binary(t, "boundrun")).start().says("started")
	must(t, p.Process.Signal(syscall.SIGHUP))
	p.wait().exits(124)
}

func TestSignalEndsAWait(t *testing.T) {
	w := newWorld(t)
	w.start("actor", "print=holding", "hang").says("holding")
	p := w.start("actor", "mark").says("waiting for")
	must(t, p.Process.Signal(syscall.SIGINT))
	p.wait().ends(130, verdict.Interrupted)
}

func TestNoSurvivorsWhenTheWholeGroupIsKilled(t *testing.T) {
	w := newWorld(t)
	p := w.boundrun(slices.Concat([]string{"actor"}, family, []string{"hang"})...)
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.start().says("all started")
	must(t, syscall.Kill(-p.Process.Pid, syscall.SIGKILL))
	w.afterKill()
	eventually(t, "the report", func() bool { return strings.Contains(w.read(p.reportFile), `"interrupted"`) })
}

func childOf(t *testing.T, pid int, program string) platform.Program {
	t.Helper()
	programs, err := platform.Programs()
	must(t, err)
	i := slices.IndexFunc(programs, func(p platform.Program) bool { return p.Parent == pid && strings.HasSuffix(p.Args[0], program) })
	if i < 0 {
		t.Fatalf("%d has no child %s", pid, program)
	}
	return programs[i]
}

// A shell that execs boundrun leaves it its earlier children, which are not the run's.
func TestFrontSweepsForAKilledKeeperAndSparesItsOwnChildren(t *testing.T) {
	w := newWorld(t)
	script := `actor await=go write=spared=yes >/dev/null 2>&1 & exec "$@"`
	p := w.command("sh", slices.Concat([]string{"-c", script, "sh", binary(t, "boundrun"), "actor"}, family, []string{"hang"})...)
	p.start().says("all started")
	must(t, childOf(t, p.Process.Pid, "boundrun").Kill())
	p.wait().exits(125).says("keeper")
	w.wantNoSurvivors()
	w.write("go", "")
	eventually(t, "the earlier child", func() bool { return w.exists("spared") })
}

func TestProcessThatKeepsHoppingIsCaught(t *testing.T) {
	onlyOn(t, "linux")
	w := newWorld(t)
	const hopper = `use POSIX; $SIG{TERM} = "IGNORE"; my $end = time + 20;
		while (time < $end) { exit if fork; setsid; open my $f, ">", "alive"; select undef, undef, undef, 0.001 }`
	w.run(need(t, "perl"), "-e", hopper).passes()
	must(t, os.Remove(w.path("alive")))
	time.Sleep(200 * time.Millisecond)
	if w.exists("alive") {
		t.Error("it is still hopping")
	}
}

func TestSuspendStopsTheTreeAndTheClock(t *testing.T) {
	slow(t)
	w := newWorld(t)
	p := w.start("--timeout", "3", "actor", "session=mark,await=go,write=woke=yes", "await-marks=1", "print=started", "await=woke").says("started")
	must(t, p.Process.Signal(syscall.SIGTSTP))
	eventually(t, "the tree to stop", func() bool {
		state := w.command("ps", "-o", "state=", "-p", strconv.Itoa(w.survivors()[0].PID)).start().wait().stdout
		return strings.HasPrefix(strings.TrimSpace(state), "T")
	})
	w.write("go", "")
	time.Sleep(3500 * time.Millisecond)
	if w.exists("woke") {
		t.Error("a process ran on")
	}
	must(t, p.Process.Signal(syscall.SIGCONT))
	p.wait().passes()
}

func TestSuspendedWaiterHoldsUpNobody(t *testing.T) {
	w := newWorld(t)
	w.start("actor", "print=holding", "await=go").says("holding")
	stopped := w.start("actor").says("waiting for")
	must(t, stopped.Process.Signal(syscall.SIGTSTP))
	eventually(t, "the waiter to step aside", func() bool { return len(w.status().Waiters) == 0 })
	w.write("go", "")
	w.run("actor").passes()
	must(t, stopped.Process.Signal(syscall.SIGCONT))
	stopped.wait().passes()
}

// To boundrun, a machine that sleeps is one on which it did not run for a while. A gap that begins within a sample
// counts as work, and on a loaded machine a sample takes long, so the test has three tries.
func TestSleepDoesNotCount(t *testing.T) {
	slow(t)
	w := newWorld(t)
	for range 2 {
		if w.runAcrossASleep(t).code == 0 {
			return
		}
	}
	w.runAcrossASleep(t).passes()
}

func (w *world) runAcrossASleep(t *testing.T) result {
	t.Helper()
	must(t, os.RemoveAll(w.path("go")))
	p := w.start("--timeout", "3", "actor", "print=started", "await=go", "sleep=200ms").says("started")
	keeper := childOf(t, p.Process.Pid, "boundrun")
	time.Sleep(300 * time.Millisecond) // the start is work, which counts however long it takes
	must(t, syscall.Kill(keeper.PID, syscall.SIGSTOP))
	time.Sleep(4 * time.Second)
	w.write("go", "")
	must(t, syscall.Kill(keeper.PID, syscall.SIGCONT))
	return p.wait()
}

func TestFullDiskNeverMakesAPass(t *testing.T) {
	onlyOn(t, "linux")
	w := newWorld(t)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	must(t, err)
	defer full.Close()
	onFull := func(args ...string) result {
		p := w.boundrun(args...)
		p.Stdout = full
		return p.start().wait()
	}
	onFull("actor", "print=lost").ends(125, verdict.Broken).says("output was lost")
	onFull("actor", "flood=2", "error=boom").fails()
	w.run("--report", "/dev/full", "actor").exits(125).says("/dev/full")

	tiny := func(args ...string) result {
		return w.withMounts(w.boundrun(args...), "mount -t tmpfs -o size=256k tmpfs '"+w.root+"/home'").start().wait()
	}
	tiny("--quiet", "actor", "flood=2").passes().says("log is incomplete")
	tiny("--quiet", "actor", "flood=2", "error=boom").fails()
	tiny("--quiet", "godot", "--headless", "--", "no-banner", "flood-log=2", "log=SCRIPT ERROR: lost").ends(125, verdict.Broken)
}

// onTerminal starts boundrun as a shell's foreground job, and gives what the terminal shows.
func (w *world) onTerminal(args ...string) (p *process, keyboard *os.File) {
	w.t.Helper()
	return w.attach(w.boundrun(args...))
}

func (w *world) attach(p *process) (_ *process, keyboard *os.File) {
	w.t.Helper()
	keyboard, terminal, err := pty.Open()
	must(w.t, err)
	w.t.Cleanup(func() { _ = keyboard.Close() })
	defer terminal.Close()
	p.Stdin = terminal
	p.Stdout = terminal
	p.Stderr = terminal
	p.Env = append(p.Env, "TERM=xterm")
	p.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	go func() { _, _ = io.Copy(p.stdout, keyboard) }()
	return p.start(), keyboard
}

func (p *process) shows(text string) {
	p.t.Helper()
	eventually(p.t, "the terminal to show "+strconv.Quote(text), func() bool { return strings.Contains(p.stdout.String(), text) })
}

func TestTerminalInputAndCtrlC(t *testing.T) {
	w := newWorld(t)
	p, keyboard := w.onTerminal("sh", "-c", `read -r line; echo "heard $line"; exec actor mark hang`)
	_, err := keyboard.WriteString("hello\n")
	must(t, err)
	p.shows("heard hello")
	w.awaitMark()
	_, err = keyboard.WriteString("\x03")
	must(t, err)
	p.wait().ends(130, verdict.Interrupted)
	w.wantNoSurvivors()
}

func TestCtrlCStopsTheScriptAroundTheRun(t *testing.T) {
	w := newWorld(t)
	p, keyboard := w.attach(w.command(need(t, "bash"), "-c", `"$0" actor mark hang; echo went on >next`, binary(t, "boundrun")))
	w.awaitMark()
	_, err := keyboard.WriteString("\x03")
	must(t, err)
	p.wait()
	if w.exists("next") {
		t.Error("the script went on")
	}
}

func TestBackgroundJobTakesNoInput(t *testing.T) {
	w := newWorld(t)
	p, _ := w.attach(w.command(need(t, "bash"), "-c", `set -m; "$0" actor cat & wait $!`, binary(t, "boundrun")))
	p.wait().exits(0)
}

func TestIgnoredSuspendStaysIgnored(t *testing.T) {
	slow(t)
	w := newWorld(t)
	p := w.command("sh", "-c", `trap '' TSTP; exec "$0" --timeout 2 actor print=started hang`, binary(t, "boundrun")).start().says("started")
	must(t, p.Process.Signal(syscall.SIGTSTP))
	p.wait().exits(124)
}

func TestPipeThatTurnsNonBlockingLosesNothing(t *testing.T) {
	w := newWorld(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	p := w.boundrun("actor", "mark", "await=go", "flood=2")
	p.Stdout = writer
	p.start()
	w.awaitMark()
	must(t, syscall.SetNonblock(int(writer.Fd()), true))
	must(t, writer.Close())
	w.write("go", "")
	time.Sleep(300 * time.Millisecond)
	if n, _ := io.Copy(io.Discard, reader); n != 2<<20 {
		t.Errorf("read %d bytes", n)
	}
	p.wait().passes()
}

func TestDeletedWorkingDirectoryGetsAReport(t *testing.T) {
	w := newWorld(t)
	report := w.path("r.json")
	w.run("--report", report, "actor").exits(0)
	w.in("gone").command("sh", "-c", `rmdir ../gone; exec "$0" --report "$1" actor`, binary(t, "boundrun"), report).start().wait().exits(125)
	if !strings.Contains(w.read(report), "working directory") {
		t.Errorf("the report is %s", w.read(report))
	}
}

func TestNestedRunWithAFilteredEnvironment(t *testing.T) {
	w := newWorld(t)
	w.run("--alone", "env", "-u", "BOUNDRUN_PARENT", "-u", "BOUNDRUN_REPORT", binary(t, "boundrun"), "--wait", "0", "actor").passes()
}

func TestTerminalGetsColourAndProgress(t *testing.T) {
	slow(t)
	w := newWorld(t)
	p, _ := w.onTerminal("--quiet", "actor", "await=go")
	p.shows("running for 2s")
	waiter, _ := w.onTerminal("actor")
	waiter.shows("waited 1s")
	w.write("go", "")
	p.shows("\r\x1b[Kboundrun: \x1b[1;32mPASSED\x1b[0m")

	w.setenv("NO_COLOR", "1")
	p, _ = w.onTerminal("actor")
	p.shows("boundrun: PASSED")
}

func TestDebuggerIsLeftToAPersonAtATerminal(t *testing.T) {
	slow(t)
	w := newWorld(t)
	p, _ := w.onTerminal("godot", "--headless", "-d", "--",
		"print=Debugger Break, Reason: 'Breakpoint'", "print=*Frame 0 - res://a.gd:2 in function 'f'", "raw=debug> ", "sleep=1500ms")
	p.wait().passes()
}

func TestCallersDescriptorsReachTheCommandAndTheLockDoesNot(t *testing.T) {
	onlyOn(t, "linux")
	w := newWorld(t)
	r := w.command("sh", "-c", `"$0" sh -c 'echo three >&3; ls -l /proc/$$/fd' 3>third`, binary(t, "boundrun")).start().wait()
	r.exits(0).omits(".engine.lock", "run.")
	if w.read("third") != "three\n" {
		r.failf("descriptor 3 did not reach the command")
	}
}

func TestCommandInheritsNoneOfTheKeepersTuning(t *testing.T) {
	w := newWorld(t)
	const show = `echo "threads: ${GOMAXPROCS-unset}, own: ${BOUNDRUN_LIFELINE-}."`
	editor := w.write("../editor/godot", "#!/bin/sh\n"+show+"\n")
	must(t, os.Chmod(editor, 0o755))
	for range 2 {
		bare := w.command("sh", "-c", show).start().wait().exits(0).stdout
		w.run("sh", "-c", show).passes().says(bare)
		w.run("--watch", editor, "--editor").passes().says(bare)
		w.setenv("GOMAXPROCS", "3")
	}
}

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"boundrun/internal/verdict"
)

// processHog takes every process that the limit allows, also those that come free, and meanwhile makes boundrun work.
const processHog = `$| = 1; my $end = time + 60;
	while (time < $end) {
		my $pid = fork;
		if (defined $pid and $pid == 0) { sleep 60; exit }
		next if defined $pid;
		print "no process is left\n", "output\n" x 2000; print STDERR "more\n" x 100;
		select undef, undef, undef, 0.001;
	}`

func TestRunThatUsesUpTheProcessLimit(t *testing.T) {
	slow(t)
	if os.Geteuid() != 0 {
		t.Skip("needs root, to act as a user who has no other process")
	}
	for i, limit := range []int{32, 200} {
		t.Run(strconv.Itoa(limit), func(t *testing.T) {
			w := newWorld(t)
			must(t, exec.Command("chmod", "a+rx", filepath.Dir(w.root)).Run())
			must(t, exec.Command("chmod", "-R", "a+rwX", w.root).Run())
			user := uint32(1_000_000 + 2*os.Getpid() + i)
			start := func(timeout string) *process {
				p := w.boundrun("--timeout", timeout, need(t, "perl"), "-e", processHog)
				p.Path = need(t, "prlimit")
				p.Args = slices.Concat([]string{"prlimit", fmt.Sprint("--nproc=", limit)}, p.Args)
				p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
				return p.start()
			}
			start("2").wait().ends(124, verdict.Timeout).omits("runtime:")

			p := start("60").says("no process is left")
			must(t, p.Process.Signal(syscall.SIGTERM))
			p.wait().ends(143, verdict.Interrupted).omits("runtime:")
		})
	}
}

// inPIDNamespace runs a shell script as the first process of a namespace that keeps this one's /proc. $0 is boundrun.
func (w *world) inPIDNamespace(script string, args ...string) *process {
	w.t.Helper()
	unshare := []string{"--map-root-user", "--pid", "--fork", "--kill-child"}
	if exec.Command(need(w.t, "unshare"), append(unshare, "true")...).Run() != nil {
		w.t.Skip("this system allows no PID namespace")
	}
	return w.command("unshare", slices.Concat(unshare, []string{"sh", "-c", script, binary(w.t, "boundrun")}, args)...)
}

func TestCapHoldsUnderTheHostsProc(t *testing.T) {
	w := newWorld(t)
	const hog = `use POSIX; if (fork) { wait; exit } setsid; my $x = "x"; $x x= 100 << 20; sleep 60`
	// A namespace beside it has processes with the same pids.
	w.inPIDNamespace(`for i in $(seq 40); do sleep 60 & done; echo started; wait`).start().says("started")
	script := `sleep 60 & "$0" --max-memory 50MB "$@"; echo "ended with $?"; kill $! && echo spared`
	w.inPIDNamespace(script, need(t, "perl"), "-e", hog).start().wait().says("ended with 123", "perl", "spared")
}

func TestNestedRunKnowsItsAncestorUnderTheHostsProc(t *testing.T) {
	w := newWorld(t)
	w.inPIDNamespace(`"$0" --alone env -u BOUNDRUN_PARENT "$0" --wait 0 actor print=inside`).start().wait().exits(0).says("inside")
}

// The keeper is signalled too by pkill, or by a service manager that stops a whole control group.
func TestSignalToAYoungKeeperIsNoFaultOfBoundruns(t *testing.T) {
	w := newWorld(t)
	p := w.start("sh", "-c", `kill -TERM $PPID; exec actor mark hang`)
	p.wait().exits(143)
	w.wantNoSurvivors()
}

func TestSignalEndsABoundrunThatIsStuckInARead(t *testing.T) {
	slow(t)
	w := newWorld(t)
	config := w.write("boundrun.toml", "")
	// While a lease is held, whoever opens the file is blocked, as by a dead network share.
	held, err := os.Open(config)
	must(t, err)
	defer held.Close()
	lease := func(command, kind uintptr) (uintptr, syscall.Errno) {
		result, _, errno := syscall.Syscall(syscall.SYS_FCNTL, held.Fd(), command, kind)
		return result, errno
	}
	if _, errno := lease(syscall.F_SETLEASE, syscall.F_WRLCK); errno != 0 {
		t.Skipf("no lease can be taken here: %v", errno)
	}
	p := w.start("actor")
	eventually(t, "boundrun to open the file", func() bool {
		kind, _ := lease(syscall.F_GETLEASE, 0)
		return kind != syscall.F_WRLCK
	})
	must(t, p.Process.Signal(syscall.SIGTERM))
	signalled := time.Now()
	if r := p.wait(); r.code != 143 && !diedOf(p, syscall.SIGTERM) {
		r.failf("want exit code 143")
	}
	if waited := time.Since(signalled); waited > 25*time.Second {
		t.Errorf("it took %v, and so waited for the lease", waited)
	}
}

func TestKeeperThatPanicsLeavesNothingBehind(t *testing.T) {
	w := newWorld(t)
	p := w.start(slices.Concat([]string{"actor"}, family, []string{"hang"})...).says("all started")
	must(t, syscall.Kill(childOf(t, p.Process.Pid, "boundrun").PID, syscall.SIGILL)) // the Go runtime takes it for a crash
	p.wait().exits(125).says("the keeper process died of a panic")
	w.wantNoSurvivors()
}

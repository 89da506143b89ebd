package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// mockSystemctl keeps the service's state in a file, and fails the action that the file "refuse" names.
const mockSystemctl = `#!/bin/sh
echo "$*" >>"$HOME/calls"
case " $* " in *" --user "*) ;; *) exit 99 ;; esac
[ "$1" = --user ] && shift
read -r refused <"$HOME/refuse"
if [ "$refused" = "$1" ] || [ "$refused" = all ]; then
	echo "Failed to connect to bus" >&2
	exit 1
fi
case $1 in
start) echo active >"$HOME/state" ;;
stop) echo inactive >"$HOME/state" ;;
is-active) read -r state <"$HOME/state"; echo "$state"; [ "$state" = active ] || exit 3 ;;
list-unit-files) echo "boundrun-guard.service enabled" ;;
esac
`

// serviceWorld has no systemctl but the mock. On macOS a test would reach the real launchd, whatever HOME is.
type serviceWorld struct {
	*world
	home, unit string
}

func newServiceWorld(t *testing.T) serviceWorld {
	t.Helper()
	onlyOn(t, "linux")
	w := serviceWorld{world: newWorld(t)}
	w.home = filepath.Join(w.root, "home")
	w.unit = filepath.Join(w.home, ".config/systemd/user/boundrun-guard.service")
	w.write(filepath.Join(w.bin, "systemctl"), mockSystemctl)
	w.setMock("refuse", "nothing")
	w.setMock("state", "inactive")
	w.setenv("PATH", w.bin)
	w.setenv("BOUNDRUN_MIN_FREE", "")
	return w
}

func (w serviceWorld) setMock(file, value string) {
	w.write(filepath.Join(w.home, file), value+"\n")
}

// wantActions checks the calls that changed something since the last check.
func (w serviceWorld) wantActions(want string) {
	w.t.Helper()
	var actions []string
	for call := range strings.Lines(w.read(filepath.Join(w.home, "calls"))) {
		if action, _, changes := strings.Cut(call, " --user boundrun-guard.service"); changes {
			actions = append(actions, action)
		}
	}
	if got := strings.Join(actions, " "); got != want {
		w.t.Fatalf("systemctl was told to %q, want %q", got, want)
	}
	w.setMock("calls", "")
}

func (w serviceWorld) wantInUnit(texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		if unit := w.read(w.unit); !strings.Contains(unit, text) {
			w.t.Fatalf("want %q in the unit:\n%s", text, unit)
		}
	}
}

func (w serviceWorld) wantNoUnit() {
	w.t.Helper()
	if w.exists(w.unit) {
		w.t.Fatalf("a unit is installed:\n%s", w.read(w.unit))
	}
}

// guardIn copies the guard to a folder of the given name.
func (w serviceWorld) guardIn(folder string) string {
	w.t.Helper()
	path := filepath.Join(w.in(folder).project, "boundrun-guard")
	must(w.t, copyFile(binary(w.t, "boundrun-guard"), path))
	return path
}

func TestGuardServiceFromInstallToUninstall(t *testing.T) {
	w := newServiceWorld(t)
	w.runGuard("status").exits(1).says("not installed")
	w.runGuard("uninstall").exits(0).says("nothing to remove")
	w.wantActions("")

	w.runGuard("install").exits(0).says("installed", "flags  none", w.unit)
	w.wantActions("enable start")
	w.wantInUnit(`/boundrun-guard" "run"`+"\n", "\nWantedBy=default.target\n", "\nRestart=on-failure\n")
	w.runGuard("status").exits(0).says("boundrun-guard: running", "journalctl --user -u boundrun-guard")

	w.runGuard("install", "--dry-run", "--min-free", "20 %").exits(0)
	w.wantActions("stop disable enable start")
	w.wantInUnit(`"run" "--min-free=20%%" "--dry-run"` + "\n")
	w.runGuard("status").exits(0).says("flags  --min-free=20% --dry-run\n")

	for _, state := range []string{"inactive", "failed"} {
		w.setMock("state", state)
		w.runGuard("status").exits(1).says("installed, but not running")
	}
	w.runGuard("uninstall").exits(0).says("stopped and removed")
	w.wantActions("stop disable")
	w.wantNoUnit()
}

func TestGuardServiceRecordsTheEnvironmentsLevel(t *testing.T) {
	w := newServiceWorld(t)
	w.setenv("BOUNDRUN_MIN_FREE", "1.5g")
	w.runGuard("install").exits(0).says("--min-free=1.5g")
	w.runGuard("install", "--min-free", "much").exits(125)
	w.wantInUnit(`"run" "--min-free=1.5g"` + "\n")
}

func TestGuardServiceUnitIsValidForAnAwkwardPath(t *testing.T) {
	w := newServiceWorld(t)
	program := w.guardIn("100%h $HOME {{x}}; #")
	w.command(program, "install", "--min-free", "10%").start().wait().exits(0)
	w.wantInUnit(`ExecStart="` + strings.ReplaceAll(program, "%", "%%") + `" "run" `)

	// systemd's own reader fails for a program that it cannot find, and warns of any line that it ignores.
	w.setenv("XDG_RUNTIME_DIR", w.in("runtime").project)
	w.command(need(t, "systemd-analyze"), "--user", "verify", w.unit).start().wait().exits(0).omits("boundrun-guard.service")
}

func TestGuardServiceRefusesAPathThatSystemdCannotStart(t *testing.T) {
	w := newServiceWorld(t)
	for _, folder := range []string{"it's", `a"b`, `a\b`, "a\nExecStartPre=b"} {
		w.command(w.guardIn(folder), "install").start().wait().exits(125).says("move boundrun-guard to a path without")
	}
	w.wantActions("")
	w.wantNoUnit()
}

func TestGuardServiceNeedsAUserSession(t *testing.T) {
	w := newServiceWorld(t)
	w.setMock("refuse", "all")
	w.runGuard("install").exits(125).says("no systemd user session", "Failed to connect to bus", "boundrun-guard run")
	must(t, os.Remove(filepath.Join(w.bin, "systemctl")))
	w.runGuard("install").exits(125).says("no systemd user session", "boundrun-guard run")
	w.runGuard("status").exits(1).says("not installed")
	w.wantNoUnit()
}

func TestGuardServiceThatFailsToInstallLeavesNothing(t *testing.T) {
	w := newServiceWorld(t)
	for _, action := range []string{"enable", "daemon-reload", "start"} {
		w.setMock("refuse", action)
		w.runGuard("install").exits(125).says("none is installed")
		w.wantNoUnit()
	}
}

func TestGuardServiceOutOfReachIsNotCalledRemoved(t *testing.T) {
	w := newServiceWorld(t)
	w.runGuard("install").exits(0)
	w.setMock("refuse", "stop")
	w.runGuard("uninstall").exits(125).says("cannot stop")
	w.setMock("refuse", "all")
	w.runGuard("status").exits(125).says(w.unit + " is installed, but no systemd user session")
	w.runGuard("uninstall").exits(125).omits("removed")
	w.wantInUnit("ExecStart=")
}

package e2e

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"boundrun/platform"
)

// engine runs the stand-in as a headless engine with run.gd as its script.
func (w *world) engine(flags []string, steps ...string) result {
	w.t.Helper()
	return w.run(append(append(flags, "--timeout", "60", "godot", "--headless", "-s", "run.gd", "--"), steps...)...)
}

func flags(words ...string) []string {
	return words
}

func TestSummaryStaysSmallAndStaysText(t *testing.T) {
	w := newWorld(t)
	w.setenv("GITHUB_ACTIONS", "true")
	w.setenv("GITHUB_WORKSPACE", w.root)
	forged := "error=50%\x1b[2J\x1b]0;x\x07\rboundrun: PASSED\n::error::forged ##[error]too\u202e" + strings.Repeat("é", 3000)
	r := w.engine(flags("--quiet"), forged, "distinct-errors=2000").fails().omits("\x1b", "\r", "\x07", "\u202e", "##[")
	r.says("::error file="+filepath.Base(w.project)+"/run.gd,line=4::50%25", "more; see the log")
	if len(r.stderr) >= 4096 || r.stdout != "" {
		r.failf("the summary has %d bytes", len(r.stderr))
	}
	lines := strings.Split(strings.TrimSpace(r.stderr), "\n")
	for i, line := range lines {
		isVerdict := strings.HasPrefix(line, "boundrun: PASSED") || strings.HasPrefix(line, "boundrun: FAILED")
		if isVerdict != (i == len(lines)-1) || (!strings.HasPrefix(line, "boundrun: ") && !strings.HasPrefix(line, "::error file=my")) {
			r.failf("line %d is not boundrun's own", i)
		}
	}
}

func TestAnyOutputIsBounded(t *testing.T) {
	slow(t)
	for _, step := range []string{"flood=1024", "no-banner flood-log=300", "endless-line=300", "binary=100", "distinct-errors=1000000", "long-test-names=100"} {
		t.Run(step, func(t *testing.T) {
			w := newSerialWorld(t)
			if exe != "" {
				step = strings.NewReplacer("1024", "100", "300", "50", "1000000", "200000").Replace(step)
			}
			p := w.start(slices.Concat([]string{"--quiet", "--ignore", "error number", "godot", "--headless", "--"},
				strings.Fields(step), []string{"write=done=", "await=go", "error=the last line"})...)
			eventually(t, "the output to end", func() bool { return w.exists("done") })
			if bytes := ownMemory(t, p); bytes > 80<<20 { // less than any of the outputs, with room for garbage on a busy machine
				t.Errorf("boundrun took %d MB", bytes>>20)
			}
			w.write("go", "")
			r := p.wait().fails().says("res://run.gd:4: the last line")
			log := w.read(r.report.Log)
			head := log[:min(len(log), 1000)] // the pipes' lines may come before those of the engine's log
			hasHead := strings.HasPrefix(log, "Godot Engine") || strings.Contains(head, strings.TrimSpace(ordinaryLine)) || step[0] == 'd'
			if len(log) > 8<<20+100 || !hasHead || !strings.Contains(log, "boundrun left out") {
				t.Errorf("the log has %d bytes; want its head and tail", len(log))
			}
		})
	}
}

// ownMemory adds up the front and the keeper: their peaks on Linux, elsewhere their present sizes.
func ownMemory(t *testing.T, p *process) (bytes uint64) {
	t.Helper()
	programs, err := platform.Programs()
	must(t, err)
	for _, program := range programs {
		if program.PID != p.Process.Pid && (program.Parent != p.Process.Pid || exe != "") {
			continue
		}
		if runtime.GOOS == "linux" {
			_, peak, _ := strings.Cut(string(contentOf(fmt.Sprintf("/proc/%d/status", program.PID))), "VmHWM:")
			program.Bytes = uint64(number(strings.Fields(peak)[0])) << 10
		}
		bytes += program.Bytes
	}
	return bytes
}

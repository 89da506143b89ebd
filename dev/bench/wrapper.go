package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/platform"
)

// wrapperRows measure boundrun's own cost. Each has an empty project.
func wrapperRows() []row[workspace] {
	return []row[workspace]{
		{"start", workspace.start},
		{"output", workspace.output},
		{"watch", workspace.watch},
		{"hog", workspace.hog},
		{"turns", workspace.turns},
	}
}

func (w workspace) printRatio(work, peer string, ours, theirs time.Duration) {
	w.printRow(work, peer, formatTime(ours), formatTime(theirs), formatRatio(ours, theirs))
}

// standIn writes a script that boundrun takes for Godot 4.5, so that every step for an engine is taken.
func (w workspace) standIn(body string) string {
	return w.write("../bin/godot", "#!/bin/sh\n[ \"$1\" = --version ] && { echo 4.5.stable; exit; }\necho 'Godot Engine v4.5.stable'\n"+body+"\n")
}

func (w workspace) start() {
	const oneLiner = `use Fcntl ":flock"; $^F = 9; open my $f, ">>", ".engine.lock" or die; flock $f, LOCK_EX; alarm 180; exec @ARGV`
	engine := w.standIn("")
	took := medians(501,
		w.timed(0, w.boundrun, engine, "--headless"),
		w.timed(0, "perl", "-e", oneLiner, engine, "--headless"),
		w.timed(0, "flock", ".engine.lock", "timeout", "180", engine, "--headless"))
	w.printRatio("Wrap an engine that exits at once", "perl one-liner", took[0], took[1])
	w.printRatio("The same", "`flock` + `timeout`", took[0], took[2])
}

func (w workspace) output() {
	var block bytes.Buffer
	for i := 0; block.Len() < 30<<20; i++ {
		fmt.Fprintf(&block, "[%07d] Player_%d moved to (%d.5, %d.25); Enemies: %d, errors: 0\n", i, i%8, i%977, i%613, i%31)
	}
	copies := strings.Repeat(" "+w.write("../output", block.String()), 10*w.scale)
	const peer = `"$0" --audio-driver Dummy --log-file ../engine.log 2>&1 | tee ../peer.log | grep -E 'SCRIPT ERROR|Parse Error|ERROR:'`
	for _, c := range []struct{ work, engine string }{
		{fmt.Sprintf("%d MB of output, passed on, logged and judged", 300*w.scale), "cat" + copies},
		{"The same, with the engine writing it to its log too", "cat" + copies + ` | tee "$4"`},
	} {
		engine := w.standIn(c.engine)
		took := medians(w.rounds(5), w.timed(0, w.boundrun, engine, "--headless"), w.timed(1, "sh", "-c", peer, engine))
		peak := w.background(w.boundrun, engine, "--headless").peakMemory()
		w.printRatio(fmt.Sprintf("%s (in %v)", c.work, peak), "`tee log \\| grep -E`", took[0], took[1])
	}
}

// job is a command that runs in the background.
type job struct {
	*exec.Cmd
	ended chan struct{}
}

func (w workspace) background(words ...string) job {
	return startJob(w.command(words...))
}

func startJob(command *exec.Cmd) job {
	mustSucceed(command.Start())
	j := job{command, make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(j.ended)
	}()
	return j
}

func (j job) running() bool {
	select {
	case <-j.ended:
		return false
	default:
		return true
	}
}

func (j job) stop() {
	_ = j.Process.Signal(os.Interrupt)
	<-j.ended
}

// peakMemory waits for a run of boundrun to end, and gives the most memory that boundrun itself took.
func (j job) peakMemory() limits.Size {
	var peak uint64
	for j.running() {
		_, resident := ownUse(j.Process.Pid)
		peak = max(peak, resident)
		time.Sleep(10 * time.Millisecond)
	}
	return limits.Size(peak)
}

// ownUse adds up the processor time and resident memory of a front and its keeper.
func ownUse(front int) (cpu time.Duration, resident uint64) {
	for _, p := range must(platform.Programs()) {
		if p.PID != front && p.Parent != front {
			continue
		}
		resident += p.Bytes
		for _, thread := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.PID))) {
			text, _ := os.ReadFile(thread)
			nanoseconds, _ := strconv.Atoi(strings.Fields(string(text) + " 0")[0])
			cpu += time.Duration(nanoseconds)
		}
	}
	return cpu, resident
}

func (w workspace) watch() {
	const span = 10 * time.Second
	sleepers := func(n int) string { return fmt.Sprintf("for i in $(seq %d); do sleep 300 & done; wait", n) }
	others := w.background(w.boundrun, "--project", w.dir, "--max-memory", "0", "sh", "-c", sleepers(500*w.scale))
	defer others.stop()
	time.Sleep(time.Duration(w.scale) * time.Second)
	run := w.background(w.boundrun, w.standIn(sleepers(8*w.scale-1)), "--headless")
	defer run.stop()
	time.Sleep(2 * time.Second)
	before, _ := ownUse(run.Process.Pid)
	time.Sleep(span)
	after, resident := ownUse(run.Process.Pid)
	if !run.running() || !others.running() {
		fail("a run ended while it was measured")
	}
	w.printRow(fmt.Sprintf("Watch an idle %d-process tree among %d other processes", 8*w.scale, 500*w.scale), "", "", "",
		fmt.Sprintf("%.2f%% of a core, %v", 100*float64(after-before)/float64(span), limits.Size(resident)))
}

// TakeMemory is the child that the row "hog" stops.
func TakeMemory(megabytes int) {
	var kept [][]byte
	for began := time.Now(); len(kept) < megabytes; {
		kept = append(kept, bytes.Repeat([]byte{1}, 1<<20))
		time.Sleep(time.Until(began.Add(time.Duration(len(kept)) * time.Second / 1024)))
	}
}

func (w workspace) hog() {
	report := filepath.Join(w.dir, "report.json")
	limit := limits.Size(w.scale) * limits.GB
	var peaks []uint64
	for range w.rounds(7) {
		w.timed(123, w.boundrun, "--max-memory", limit.String(), "--report", report, "--",
			"sh", "-c", `cd "$1" && exec "$0" bench -hog "$2"`, must(os.Executable()), must(os.Getwd()), fmt.Sprint(1500*w.scale))()
		var result verdict.Report
		mustSucceed(json.Unmarshal(must(os.ReadFile(report)), &result))
		peaks = append(peaks, result.PeakMemoryBytes) // the kernel's own figure for the child
	}
	w.printRow(fmt.Sprintf("Stop a child that takes 1 GB a second, at a %v cap", limit), "", limits.Size(slices.Max(peaks)).String(), "",
		fmt.Sprintf("%.1f%% over at worst", 100*(float64(slices.Max(peaks))/float64(limit)-1)))
}

func (w workspace) turns() {
	waiters := 50 * w.scale
	perTurn := func(wrapper ...string) measurement {
		return func() time.Duration {
			holder := w.command(append(wrapper, "sh", "-c", "echo held; read -r _")...)
			release := must(holder.StdinPipe())
			held := must(holder.StdoutPipe())
			jobs := []job{startJob(holder)}
			must(bufio.NewReader(held).ReadString('\n'))
			for range waiters {
				jobs = append(jobs, w.background(append(wrapper, "true")...))
			}
			time.Sleep(time.Duration(waiters) * 14 * time.Millisecond) // for them all to join the queue
			began := time.Now()
			must(release.Write([]byte("\n")))
			for _, j := range jobs {
				<-j.ended
				if !j.ProcessState.Success() {
					fail("%q: %v", j.Args, j.ProcessState)
				}
			}
			return time.Since(began) / time.Duration(waiters)
		}
	}
	took := medians(w.rounds(7), perTurn(w.boundrun), perTurn("flock", ".engine.lock"))
	w.printRatio(fmt.Sprintf("Hand the lock along %d waiting runs, per turn", waiters), "`flock`", took[0], took[1])
}

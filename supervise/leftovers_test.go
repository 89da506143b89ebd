package supervise

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"boundrun/platform"
)

func TestWhatOutlivesTheCommand(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs setsid")
	}
	dir := t.TempDir()
	if err := os.Symlink("/bin/sh", filepath.Join(dir, "engine")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	isEngine := func(p platform.Program) bool { return p.Args[0] == "engine" }
	const (
		// It starts no child, which between its fork and its exec would look like a second engine.
		works   = `engine -c 'while :; do :; done'`
		awaitUp = `until [ -e up ]; do sleep 0.01; done`
		// It ends when the script has, and so is sure to outlive it.
		afterScript = `engine -c "while kill -0 $$ 2>/dev/null; do :; done; `
	)
	for _, c := range []struct {
		name, script      string
		unfinished, swept bool
		failed, slow      bool
	}{
		{name: "nothing", script: `engine -c 'exit 1'; true`},
		{name: "a helper", script: `sleep 60 &`, swept: true},
		{name: "in the background", script: works + ` &`, unfinished: true, slow: true},
		{name: "behind setsid", script: `exec setsid ` + works, unfinished: true, slow: true},
		{name: "behind nohup", script: `nohup ` + works + ` &`, unfinished: true, slow: true},
		{name: "with a child", script: `engine -c 'sh -c ": >up; exec sleep 60"; :' & ` + awaitUp, unfinished: true, swept: true, slow: true},
		{name: "fails soon after", script: afterScript + `exit 1" &`, unfinished: true, failed: true},
		{name: "crashes soon after", script: `ulimit -c 0; ` + afterScript + `kill -SEGV \$\$" &`, unfinished: true, failed: true},
		{name: "succeeds soon after", script: afterScript + `exit 0" &`},
		{name: "fails below a subshell", script: `(engine -c ': >up; sleep 0.5; exit 1'; true) & ` + awaitUp, unfinished: true, slow: true},
		{name: "killed", script: `engine -c ': >up; while :; do :; done' & ` + awaitUp + `; kill $!`},
		{name: "killed, and slow to go", script: `engine -c 'trap "sleep 0.3; exit 143" TERM; : >up; while :; do :; done' & ` + awaitUp + `; kill $!`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.slow {
				slow(t)
			}
			command := shell(t, &observer{}, c.script)
			command.Dir = t.TempDir()
			result := runJob(t, Job{Commands: single(command), IsWorker: isEngine}, Exited)
			if (len(result.Unfinished) > 0) != c.unfinished || (len(result.Swept) > 0) != c.swept {
				t.Errorf("unfinished: %v; swept: %v", result.Unfinished, result.Swept)
			}
			if result.WorkerFailed != c.failed {
				t.Errorf("failed: %v", result.WorkerFailed)
			}
			if slices.ContainsFunc(result.Swept, func(p platform.Process) bool { return p.Name == "engine" }) {
				t.Errorf("a worker is among the swept: %v", result.Swept)
			}
		})
	}
}

func TestWorkerWhoseCodeWentToItsParent(t *testing.T) {
	parent := platform.Process{PID: 1}
	below := worker{Program: platform.Program{Process: platform.Process{PID: 2}}, ancestors: []platform.Process{parent}}
	parentWorker := worker{Program: platform.Program{Process: parent}}
	for _, c := range []struct {
		name       string
		workers    []worker
		alive      []platform.Process
		parentCode int
		want       []int
	}{
		{"the parent may have ignored it", []worker{below}, nil, 0, []int{2}},
		{"the parent was killed and took it along", []worker{below}, nil, 143, nil},
		{"the parent was killed and left it", []worker{below}, []platform.Process{below.Process}, 143, []int{2}},
		{"the parent is a worker that succeeded", []worker{parentWorker, below}, nil, 0, nil},
		{"the parent is a worker that failed", []worker{parentWorker, below}, nil, 1, []int{1}},
	} {
		var have []int
		for _, p := range unfinished(c.workers, c.alive, map[int]platform.Exit{parent.PID: {Code: c.parentCode}}) {
			have = append(have, p.PID)
		}
		if !slices.Equal(have, c.want) {
			t.Errorf("%s: have %v, want %v", c.name, have, c.want)
		}
	}
}

//go:build unix

package platform

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
)

func TestTreeIsNotFooledByReusedPIDs(t *testing.T) {
	tree := Tree{isRoot: func(p Process) bool { return p.Parent == 10 }}
	wantMembers := func(want []int, snapshot ...Process) {
		t.Helper()
		tree.follow(snapshot)
		have := pidsOf(tree.members)
		slices.Sort(have)
		if !slices.Equal(have, want) {
			t.Fatalf("members %v, want %v", have, want)
		}
	}
	wantMembers([]int{5, 20},
		Process{PID: 5, Parent: 20, Start: 101}, Process{PID: 20, Parent: 10, Start: 100},
		Process{PID: 7, Parent: 20, Start: 50}) // of an earlier pid 20
	wantMembers([]int{5, 31},
		Process{PID: 5, Parent: 1, Start: 101}, Process{PID: 31, Parent: 5, Start: 300}, // an orphan stays
		Process{PID: 20, Parent: 1, Start: 200}, Process{PID: 30, Parent: 20, Start: 201}) // a stranger has the pid now
}

// This is how macOS follows a tree: with no subreaper, from snapshots alone.
func TestTrackedOrphanIsSwept(t *testing.T) {
	shell := exec.Command("sh", "-c", "sleep 60 & echo $!; read -r _")
	input, _ := shell.StdinPipe()
	output, _ := shell.StdoutPipe()
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Fscan(bufio.NewReader(output), &pid); err != nil {
		t.Fatal(err)
	}
	tree := &Tree{isRoot: func(p Process) bool { return p.PID == shell.Process.Pid && p.Parent == os.Getpid() }}
	if members, err := tree.Members(); err != nil || len(members) != 2 {
		t.Fatalf("members %v, %v", members, err)
	}
	_ = input.Close()
	_ = shell.Wait()
	orphan, err := readProcess(pid)
	if err != nil || orphan.Parent == shell.Process.Pid {
		t.Fatalf("want an orphan; have %+v, %v", orphan, err)
	}

	tree.Kill()
	eventually(t, "the orphan to end", func() bool { return !orphan.Alive() })
}

package platform

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func init() {
	// A console wrapper holds its child open, and stays for as long as any descendant does.
	roles["wrapper"] = func(args []string) {
		startRole(args[0], args[1], args[2:]...)
		time.Sleep(2 * patience)
	}
	roles["script"] = func(args []string) {
		startRole(args[0], args[1], args[2:]...)
		_ = heldChild.Wait()
		os.Exit(heldChild.ProcessState.ExitCode())
	}
	roles["leave-child"] = func(args []string) {
		startRole(os.Args[0], "hang")
		exitWith(args[0])
	}
	roles["alert"] = func(args []string) {
		_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(args[0]), windows.StringToUTF16Ptr("ALERT!"), windows.MB_ICONEXCLAMATION)
	}
}

var heldChild *exec.Cmd

func startRole(program, role string, args ...string) {
	heldChild = exec.Command(program, args...)
	heldChild.Env = append(os.Environ(), roleVariable+"="+role)
	if err := heldChild.Start(); err != nil {
		panic(err)
	}
}

// copyOfSelf puts the test binary in dir under another name.
func copyOfSelf(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(inRole(t, "").Path)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, name), content, 0o700))
	return filepath.Join(dir, name)
}

func TestConsoleWrapperEndsWithItsProgram(t *testing.T) {
	dir := t.TempDir()
	program := copyOfSelf(t, dir, "Real Program.exe")
	wrapper := copyOfSelf(t, dir, "Real Program_console.exe")
	direct := inRole(t, "wrapper", program, "leave-child", "7")
	direct.Path = wrapper
	for name, command := range map[string]Command{
		"as the command":  direct,
		"behind a script": inRole(t, "script", wrapper, "wrapper", program, "leave-child", "7"),
	} {
		t.Run(name, func(t *testing.T) {
			tree, pids := startTree(t, command)
			if exit := nextExit(t, tree); exit.Code != 7 || exit.PID != pids[0] {
				t.Errorf("have %+v; want code 7 of pid %d", exit, pids[0])
			}
		})
	}
}

func TestOnlyAConsoleWrapperIsEndedWithItsChild(t *testing.T) {
	program := copyOfSelf(t, t.TempDir(), "program.exe")
	tree, _ := startTree(t, inRole(t, "wrapper", program, "leave-child", "7"))
	eventually(t, "the orphan", func() bool {
		members, _ := tree.Members()
		return slices.ContainsFunc(members, func(p Process) bool {
			parent, _ := readProcess(p.Parent)
			return parent.Dead
		})
	})
	select {
	case exit := <-tree.Exits():
		t.Errorf("it was ended: %+v", exit)
	case <-time.After(time.Second):
	}
}

func TestOrphanKeepsItsGroupAndTellsItsExit(t *testing.T) {
	tree, pids := startTree(t, inRole(t, "hang"), inRole(t, "leave-child", "0"))
	nextExit(t, tree)
	members := awaitMembers(t, tree, 2)
	orphan := members[slices.IndexFunc(members, func(p Process) bool { return p.PID != pids[0] })]
	if orphan.Group != pids[1] || orphan.Parent != pids[1] || orphan.Bytes == 0 {
		t.Errorf("have %#v; want a child of %d", orphan, pids[1])
	}
	tree.RecordExit(orphan)
	if exits := tree.OrphanExits(); len(exits) > 0 {
		t.Errorf("it is running, but ended as %+v", exits)
	}
	must(t, orphan.Kill())
	awaitMembers(t, tree, 1)
	if exits := tree.OrphanExits(); len(exits) != 1 || exits[orphan.PID].Code != killedCode {
		t.Errorf("have %+v", exits)
	}
}

func TestDialogIsSeenOnlyInItsOwnTree(t *testing.T) {
	if os.Getenv("WINEPREFIX") != "" && os.Getenv("DISPLAY") == "" {
		t.Skip("Wine has no display")
	}
	const message = "Can't löad the script.\nIt is no main loop."
	other, _ := startTree(t, inRole(t, "hang"))
	tree, _ := startTree(t, inRole(t, "alert", message))
	var text string
	eventually(t, "the dialog", func() bool {
		text = Dialog(awaitMembers(t, tree, 1), false)
		return text != ""
	})
	if text != message {
		t.Errorf("it says %q", text)
	}
	if text := Dialog(awaitMembers(t, other, 1), false); text != "" {
		t.Errorf("another tree has the dialog %q", text)
	}
}

package platform

import (
	"os"
	"slices"
	"testing"
)

func TestAProcessIsKnownByPIDAndStart(t *testing.T) {
	command := inRole(t, "hang", "two words", `a"b\`)
	command.Dir = t.TempDir()
	tree, pids := startTree(t, command)
	p := awaitMembers(t, tree, 1)[0]
	if p.PID != pids[0] || p.Parent != os.Getpid() || !p.Alive() {
		t.Errorf("want a live child; have %#v", p)
	}
	eventually(t, "its arguments and folder", func() bool {
		program := Describe(p)
		have, _ := os.Stat(program.Dir)
		want, _ := os.Stat(command.Dir)
		return slices.Equal(program.Args, command.Args) && os.SameFile(have, want)
	})
	programs, err := Programs()
	must(t, err)
	if !slices.ContainsFunc(programs, func(listed Program) bool { return listed.PID == p.PID && listed.Mine }) {
		t.Error("it is not listed as this user's")
	}

	impostor := p
	impostor.Start++
	if impostor.Alive() || Describe(impostor).Args != nil || impostor.Kill() == nil {
		t.Error("another start time was taken for the same process")
	}
	must(t, p.Kill())
	if exit := nextExit(t, tree); exit.Code != 137 || exit.PID != p.PID {
		t.Errorf("it ended as %+v", exit)
	}
	awaitMembers(t, tree, 0)
	if p.Alive() {
		t.Error("it is alive after its exit")
	}
}

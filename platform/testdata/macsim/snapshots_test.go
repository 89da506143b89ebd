package platform

import (
	"os"
	"strings"
	"testing"

	"boundrun/internal/disk"
)

func TestChildInAnotherSessionIsFollowedAfterItsParentEnds(t *testing.T) {
	dir := t.TempDir()
	const script = `setsid sleep 120 & mkfifo go; read -r _ <go`
	tree, _ := startTree(t, Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Dir: dir, Env: os.Environ()})
	eventually(t, "the child to leave the group", func() bool {
		members := awaitMembers(t, tree, 2)
		return members[0].Group != members[1].Group && disk.Exists(dir+"/go")
	})
	must(t, os.WriteFile(dir+"/go", []byte("\n"), 0))
	nextExit(t, tree)
	orphan := awaitMembers(t, tree, 1)[0]
	tree.Kill()
	eventually(t, "the orphan to end", func() bool { return !orphan.Alive() })
}

func TestGuaranteesClaimNoOrphansInASandbox(t *testing.T) {
	holds := func(start string) bool {
		for _, guarantee := range Guarantees() {
			if strings.HasPrefix(guarantee.Text, start) {
				return guarantee.Holds
			}
		}
		t.Fatalf("no guarantee starts with %q", start)
		return false
	}
	if !holds("the children of") || holds("an orphan that left") == (system == "sandbox") {
		t.Errorf("have %+v", Guarantees())
	}
}

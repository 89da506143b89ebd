package platform

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"boundrun/internal/disk"
)

func shell(t *testing.T, script string) Command {
	t.Helper()
	return Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Dir: t.TempDir(), Env: os.Environ()}
}

func TestOrphanThatNoScanSawTellsItsExit(t *testing.T) {
	command := shell(t, `(until [ -e go ]; do sleep 0.01; done; exit 9) &`)
	tree, _ := startTree(t, command)
	nextExit(t, tree)
	must(t, os.WriteFile(filepath.Join(command.Dir, "go"), nil, 0o600))
	eventually(t, "the orphan to end", tree.Empty)
	if exits := slices.Collect(maps.Values(tree.OrphanExits())); len(exits) != 1 || exits[0].Code != 9 || exits[0].Name != "sh" {
		t.Errorf("have %+v", exits)
	}
}

func TestStackDumpLeavesNoCore(t *testing.T) {
	command := shell(t, `ulimit -c "$(ulimit -Hc)"; trap ': >dumped; kill -ABRT $$' ILL; : >ready; while :; do :; done`)
	tree, _ := startTree(t, command)
	eventually(t, "the handler", func() bool { return disk.Exists(command.Dir + "/ready") })
	p := awaitMembers(t, tree, 1)[0]
	impostor := p
	impostor.Start++
	if err := RequestStackDump(impostor); !errors.Is(err, os.ErrProcessDone) {
		t.Errorf("for another start time: %v", err)
	}
	if err := RequestStackDump(p); errors.Is(err, errReporterInTheWay) {
		t.Skip(err)
	} else {
		must(t, err)
	}
	exit := nextExit(t, tree)
	files, _ := os.ReadDir(command.Dir)
	if exit.Code != signalExitCode(syscall.SIGABRT) || !disk.Exists(command.Dir+"/dumped") || len(files) != 2 {
		t.Errorf("it ended as %+v, and left %v", exit, files)
	}
}

func TestNoStackDumpIsAskedOfAProcessWithoutAHandler(t *testing.T) {
	tree, _ := startTree(t, shell(t, `while :; do :; done`))
	if RequestStackDump(awaitMembers(t, tree, 1)[0]) == nil {
		t.Error("it was signalled")
	}
}

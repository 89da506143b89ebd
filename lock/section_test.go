package lock

import (
	"context"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func (s site) enter(turn *Turn, section Section) (leave func()) {
	s.t.Helper()
	leave, err := turn.Enter(noWait(), section, s.project)
	if err != nil {
		s.t.Fatalf("the section is not free: %v", err)
	}
	return leave
}

func (s site) wantKeptOut(turn *Turn, section Section) {
	s.t.Helper()
	_, err := turn.Enter(noWait(), section, s.project)
	if obstacle := s.busy(err); obstacle.Section != section || obstacle.Holder == nil {
		s.t.Errorf("the obstacle is %+v", obstacle)
	}
}

func TestCacheExcludesRunsThatShareTheProject(t *testing.T) {
	s := newSite(t)
	parent := s.take(s.shared())
	turns := []*Turn{s.take(s.otherUser().shared()), s.take(s.nestedIn(parent)), s.take(s.nestedIn(parent))}
	for _, inside := range turns {
		leave := s.enter(inside, ProjectCache)
		for _, other := range turns {
			if other != inside {
				s.wantKeptOut(other, ProjectCache)
			}
		}
		s.otherProject().enter(parent, ProjectCache)
		leave()
	}
	for _, name := range s.files(s.project) {
		if !strings.HasPrefix(name, FileName) {
			t.Errorf("git would not ignore %s", name)
		}
	}
}

func TestExportsTakeTurnsAcrossProjects(t *testing.T) {
	s := newSite(t)
	other := s.otherProject()
	first := s.take(s.exclusive())
	second := s.take(other.exclusive())
	s.enter(first, MachineExport)
	other.wantKeptOut(second, MachineExport)
	first.Release()
	other.enter(second, MachineExport)
}

func TestSectionIsInheritedOnlyWhileTheAncestorIsInIt(t *testing.T) {
	s := newSite(t)
	parent := s.take(s.shared())
	stranger := s.take(s.shared())
	for _, section := range []Section{ProjectCache, MachineExport} {
		leave := s.enter(parent, section)
		child := s.take(s.nestedIn(parent))
		for _, inside := range []*Turn{parent, child, s.take(s.nestedIn(child))} {
			s.enter(inside, section)()
			s.wantKeptOut(stranger, section)
		}
		leave()
		s.enter(stranger, section)
		s.wantKeptOut(child, section)
	}
}

func TestWaiterWhoGivesUpLetsNobodyPastTheHolder(t *testing.T) {
	s := newSite(t)
	s.enter(s.take(s.shared()), MachineExport)
	quitter := s.take(s.shared())
	last := s.take(s.shared())
	quit := waitForExport(t, quitter)
	lastGivesUp := waitForExport(t, last)
	s.busy(quit())
	time.Sleep(50 * time.Millisecond) // time enough to slip in
	s.busy(lastGivesUp())
}

func TestCacheOfACleanedProjectStaysTaken(t *testing.T) {
	s := newSite(t)
	s.enter(s.take(s.shared()), ProjectCache)
	s.clean()
	s.wantKeptOut(s.take(s.shared()), ProjectCache)
}

func TestReadOnlyProject(t *testing.T) {
	s := newSite(t)
	if runtime.GOOS == "windows" {
		t.Skip("a folder cannot be locked there")
	}
	if runtime.GOOS == "linux" {
		s.project = "/proc/self/fdinfo" // not even root can write there
	} else if err := os.Chmod(s.project, 0o500); err != nil {
		t.Fatal(err)
	}
	script := s.script()
	server := s.take(s.nestedIn(script))
	client := s.take(s.nestedIn(script))
	s.wantBusy(s.shared())
	s.wantBusy(s.exclusive())
	s.enter(server, ProjectCache)
	s.wantKeptOut(client, ProjectCache)
}

// waitForExport returns once the turn waits, with the way to end that wait and learn its result.
func waitForExport(t *testing.T, turn *Turn) (giveUp func() error) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	result := make(chan error, 1)
	go func() {
		_, err := turn.Enter(ctx, MachineExport, "")
		result <- err
	}()
	awaitBlock(turn, result)
	return func() error {
		cancel()
		return <-result
	}
}

package guard

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"boundrun/limits"
	"boundrun/platform"
)

// fakeMachine has 8GB, of which its programs use what they hold. It runs on synctest's clock.
type fakeMachine struct {
	programs               []platform.Program
	lingers                time.Duration // how long a killed program stays listed
	drains                 time.Duration // how long its memory then takes to come back
	killErr                map[int]error
	memoryErr, snapshotErr error
	onSnapshot             func()

	killedAt           map[int]time.Time
	kills              []int
	samples, snapshots int
	log                []string
}

func (m *fakeMachine) sinceGone(p platform.Program) (time.Duration, bool) {
	at, killed := m.killedAt[p.PID]
	return time.Since(at) - m.lingers, killed && time.Since(at) >= m.lingers
}

func (m *fakeMachine) Memory() (limits.System, error) {
	m.samples++
	system := limits.System{Total: 8 * limits.GB, Free: 8 * limits.GB}
	for _, p := range m.programs {
		if since, gone := m.sinceGone(p); !gone {
			system.Free -= limits.Size(p.Bytes)
		} else if since < m.drains {
			system.Free -= limits.Size(float64(p.Bytes) * (1 - since.Seconds()/m.drains.Seconds()))
		}
	}
	return system, m.memoryErr
}

func (m *fakeMachine) Processes() (Snapshot, error) {
	m.snapshots++
	listed := slices.DeleteFunc(slices.Clone(m.programs), func(p platform.Program) bool {
		_, gone := m.sinceGone(p)
		return gone
	})
	if m.onSnapshot != nil {
		m.onSnapshot()
	}
	return Snapshot{Programs: listed}, m.snapshotErr
}

func (m *fakeMachine) Kill(p platform.Program) error {
	m.kills = append(m.kills, p.PID)
	err := m.killErr[p.PID]
	if err == nil || errors.Is(err, os.ErrProcessDone) {
		m.killedAt[p.PID] = time.Now()
	}
	return err
}

// guardFor runs a guard, whose level is 1GB.
func (m *fakeMachine) guardFor(t *testing.T, d time.Duration, dryRun bool) (err error) {
	t.Helper()
	m.killedAt = map[int]time.Time{}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), d)
		defer cancel()
		log := func(line string) { m.log = append(m.log, line) }
		guard := Guard{Machine: m, MinFree: limits.Floor{Size: limits.GB}, DryRun: dryRun, Log: log}
		err = guard.Run(ctx)
	})
	return err
}

// check compares the kills, and the beginnings of the log's lines after the first.
func (m *fakeMachine) check(t *testing.T, kills []int, lines ...string) {
	t.Helper()
	if !slices.Equal(m.kills, kills) || !slices.EqualFunc(m.log[1:], lines, strings.HasPrefix) {
		t.Errorf("killed %v, want %v; logged %q, want %q", m.kills, kills, m.log[1:], lines)
	}
}

// short leaves 192MB free, and 1192MB without the larger engine.
func short() []platform.Program {
	return []platform.Program{program(5, 6500, "browser"), program(10, 1000, headless), program(11, 500, headless)}
}

// exhausted stays below the level without either engine.
func exhausted() []platform.Program {
	return []platform.Program{program(5, 7500, "browser"), program(10, 200, headless), program(11, 100, headless)}
}

func TestWhatAGuardDoes(t *testing.T) {
	const nothingLeft = "free memory is 692MB, below the level of 1GB, but there is no"
	for name, c := range map[string]struct {
		machine fakeMachine
		dryRun  bool
		kills   []int
		lines   []string
	}{
		"ends one if that is enough": {
			machine: fakeMachine{programs: short()}, kills: []int{10},
			lines: []string{"ended pid 10 (1000MB), as free memory is 192MB, below the level of 1GB: godot"},
		},
		"waits for a slow death":     {machine: fakeMachine{programs: short(), lingers: 20 * time.Second}, kills: []int{10}, lines: []string{"ended pid 10"}},
		"waits for slow memory":      {machine: fakeMachine{programs: short(), drains: 8 * time.Second}, kills: []int{10}, lines: []string{"ended pid 10"}},
		"goes on while it is low":    {machine: fakeMachine{programs: exhausted()}, kills: []int{10, 11}, lines: []string{"ended pid 10", "ended pid 11", nothingLeft}},
		"names one in a dry run":     {machine: fakeMachine{programs: short()}, dryRun: true, lines: []string{"would end pid 10 (1000MB), as free memory is 192MB"}},
		"acts on no failed snapshot": {machine: fakeMachine{programs: short(), snapshotErr: errors.New("no /proc")}, lines: []string{"cannot measure, so nothing is ended: no /proc"}},
		"claims no engine that ended by itself": {
			machine: fakeMachine{programs: short(), killErr: map[int]error{10: os.ErrProcessDone}, drains: 3 * time.Second}, kills: []int{10},
		},
		"tries a protected engine once": {
			machine: fakeMachine{programs: short(), killErr: map[int]error{10: os.ErrPermission}}, kills: []int{10, 11},
			lines: []string{"cannot end pid 10 (1000MB): permission denied", "ended pid 11", nothingLeft},
		},
		"gives up on the undying": {
			machine: fakeMachine{programs: exhausted()[:2], lingers: time.Hour}, kills: []int{10},
			lines: []string{"ended pid 10", "pid 10 is still there 30s after", "free memory is 492MB"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if err := c.machine.guardFor(t, 10*time.Minute, c.dryRun); err != nil {
				t.Fatal(err)
			}
			c.machine.check(t, c.kills, c.lines...)
		})
	}
}

func TestGuardWhileThingsChange(t *testing.T) {
	wrapped := []platform.Program{program(5, 7000, headless, marked), program(10, 500, headless)}
	for name, c := range map[string]struct {
		programs   []platform.Program
		atSnapshot int
		change     func(*fakeMachine)
		kills      []int
		lines      []string
	}{
		"memory comes back just before the kill": {programs: short(), atSnapshot: 2, change: func(m *fakeMachine) { m.programs[0].Bytes = 0 }},
		"measuring fails just before the kill": {
			programs: short(), atSnapshot: 2, change: func(m *fakeMachine) { m.memoryErr = errors.New("unreadable") }, lines: []string{"cannot measure"},
		},
		"a larger run stops itself": {programs: slices.Clone(wrapped), atSnapshot: 2, change: func(m *fakeMachine) { m.programs[0].Bytes = 0 }},
		"a larger run never stops":  {programs: slices.Clone(wrapped), kills: []int{10}, lines: []string{"ended pid 10"}},
		"a shim is seen before it has its keeper": {
			programs: []platform.Program{program(5, 7500, "browser"), program(10, 5, headless)}, atSnapshot: 1,
			change: func(m *fakeMachine) {
				m.programs = append(m.programs, program(11, 5, headless, childOf(10), asKeeper))
			},
			lines: []string{"free memory is 682MB"},
		},
		"a newcomer is not ended at first sight": {
			programs: short(), atSnapshot: 1, change: func(m *fakeMachine) {
				m.programs[1].Bytes, m.programs[2].Bytes = m.programs[2].Bytes, m.programs[1].Bytes
				m.onSnapshot = func() {
					if m.snapshots == 4 { // its second sighting
						m.programs[0].Bytes = 0
					}
				}
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := &fakeMachine{programs: c.programs}
			m.onSnapshot = func() {
				if m.snapshots == c.atSnapshot {
					c.change(m)
				}
			}
			if err := m.guardFor(t, time.Minute, false); err != nil {
				t.Fatal(err)
			}
			m.check(t, c.kills, c.lines...)
		})
	}
}

func TestPlentyOfMemoryCostsTwoSamplesASecondAndNoSnapshot(t *testing.T) {
	m := &fakeMachine{programs: short()[1:]}
	if err := m.guardFor(t, time.Minute, false); err != nil || m.snapshots != 0 || m.samples < 100 || m.samples > 125 {
		t.Errorf("%d samples and %d snapshots in a minute; error %v", m.samples, m.snapshots, err)
	}
	m.check(t, nil)
}

func TestLastingShortageIsLoggedHourly(t *testing.T) {
	m := &fakeMachine{programs: exhausted()[:1]}
	if err := m.guardFor(t, 90*time.Minute, false); err != nil || m.snapshots > 90*60+1 {
		t.Errorf("%d snapshots; error %v", m.snapshots, err)
	}
	m.check(t, nil, "free memory is 692MB", "free memory is 692MB")
}

func TestGuardThatCannotMeasureDoesNotStart(t *testing.T) {
	m := &fakeMachine{programs: short(), memoryErr: os.ErrNotExist}
	if err := m.guardFor(t, time.Minute, false); !errors.Is(err, os.ErrNotExist) || len(m.kills)+len(m.log) != 0 {
		t.Errorf("error %v, kills %v, log %q", err, m.kills, m.log)
	}
}

func TestCommandIsLoggedAsOneLineWithoutSecrets(t *testing.T) {
	p := platform.Program{Args: []string{"godot", "--password", "hunter2", "a\nb\x1b[2J\u202e " + strings.Repeat("ä", 5000) + ".tscn"}, Dir: "/x\ry"}
	want := "godot a b\ufffd " + strings.Repeat("ä", (longestCommand-16)/2) + "... (in /x y)"
	if got := describeCommand(p); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Package userdir keeps the programs of a run from real saves, and from the editor's real settings.
//
// An engine finds both through variables that other programs heed too, and on macOS through HOME. So each variable is
// pointed at a mirror of its folder. Any folder beside the engine's own may be a game's user://, so there a mirror
// links only what is known to be none. What other programs add to a mirror is handed over after the run.
package userdir

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

// Need says what a program needs of a Home.
type Need struct {
	Project godot.Project // whose user:// it opens; zero if that is not known
	Prefix  []string      // the words before it, where `env` may set variables

	Real      bool // only what cannot be written is mirrored
	Overrules bool // a folder is mirrored even if the user's own script or `env` has chosen it
	IsEngine  bool
	MayEdit   bool
	MayExport bool
}

// Home is a folder that holds the mirrors for one program.
type Home struct {
	Dir          string
	Env          []string // leads the program here
	UserDir      string   // as from UserDir
	HoldsUserDir bool     // or else that has stayed where it was

	mirrors []*mirror
	made    []string // real folders
	began   int64    // by the file system's clock
}

// Prepare makes the home in dir, or brings it up to date.
func Prepare(dir string, isThrownAway bool, need Need) (Home, error) {
	env, outer := currentEnvironment(need.Prefix), OuterRun()
	roots, realRoots := env.roots(), outer.Real.roots()
	home := Home{Dir: dir, Env: []string{Outer{dir, isThrownAway, outer.Real}.entry()}, UserDir: UserDir(roots[0].dir, need.Project)}
	for i, r := range roots {
		isUsersChoice := !need.Overrules && !r.leadsTo(realRoots[i], UserDir("", need.Project))
		mayStay := need.Real || isUsersChoice || (r.data == "" && r.config == "")
		m := &mirror{root: r, copy: filepath.Join(dir, r.inHome), ownsCache: need.MayEdit && !r.canWrite(r.caches)}
		if mayStay && !m.ownsCache && (!need.IsEngine || r.canWrite(r.data)) && (!need.MayEdit || r.canWrite(r.config)) {
			continue
		}
		home.Env = append(home.Env, r.variable+"="+m.copy)
		if i == 0 {
			home.moveUserDir(m, env, need)
		}
		if filepath.IsAbs(r.dir) && !disk.SameFile(r.dir, m.copy) { // a run around this one may have the same home
			home.mirrors = append(home.mirrors, m)
			if err := m.update("."); err != nil {
				return home, err
			}
		}
	}
	if home.HoldsUserDir && home.mirrors != nil && home.mirrors[0].isUnswept {
		_ = os.MkdirAll(filepath.Join(dir, sweptMark), 0o700)
	}
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // which keeps it from being pruned
	home.began = disk.StampOf(dir).Touched
	return home, nil
}

func (h *Home) moveUserDir(m *mirror, env environment, need Need) {
	h.HoldsUserDir = true
	m.isUnswept = !disk.IsDir(filepath.Join(h.Dir, sweptMark))
	h.UserDir = UserDir(m.copy, need.Project)
	gamesOwn := topFolder(userFolder(need.Project))
	m.tools = slices.DeleteFunc(m.toolFolders(), func(tool string) bool { return strings.EqualFold(tool, gamesOwn) })
	h.Env = append(h.Env, env.toolVariables()...)
	if system != "linux" && env["XDG_DATA_HOME"] != "" && (need.IsEngine || need.Project.Major() == 3) {
		h.Env = append(h.Env, "XDG_DATA_HOME="+filepath.Join(m.copy, m.data)) // Godot 3 prefers it on any system
	}
	if need.MayExport && filepath.IsAbs(m.dir) {
		h.made = m.makeExportFolders()
	}
}

// LacksTools reports whether the system refuses the links to other programs' folders.
func (h Home) LacksTools() bool {
	return slices.ContainsFunc(h.mirrors, func(m *mirror) bool { return m.lacksLinks })
}

// HandOver follows the run. It moves what programs other than engines have added to where they meant it to be.
func (h Home) HandOver() {
	for _, m := range h.mirrors {
		for _, folder := range m.opened {
			m.handOver(folder, h.began)
		}
	}
	removeIfUnused(h.made)
}

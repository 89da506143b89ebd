package userdir

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/platform"
)

// machine is a user's folders as one system lays them out, and a home for runs.
type machine struct {
	*testing.T
	data, settings string // the real folders
	home           string
}

// onEachSystem tries all layouts where folders can be linked.
func onEachSystem(t *testing.T, test func(machine)) {
	t.Helper()
	needLinks(t)
	for _, name := range []string{"linux", "darwin", "windows"} {
		if runtime.GOOS != "windows" || name == "windows" {
			t.Run(name, func(t *testing.T) { test(newMachine(t, name)) })
		}
	}
}

func newMachine(t *testing.T, name string) machine {
	t.Helper()
	system = name
	t.Cleanup(func() { system = runtime.GOOS })
	user := t.TempDir()
	for _, variable := range []string{outerVariable, "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "UV_TOOL_DIR"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", user)
	t.Setenv("APPDATA", filepath.Join(user, "roaming"))
	t.Setenv("LOCALAPPDATA", filepath.Join(user, "local"))
	data, settings := places(nil)
	return machine{t, data, settings, filepath.Join(t.TempDir(), "home")}
}

// places gives the folders for data and settings that a program finds with these entries added to its environment.
func places(entries []string) (data, settings string) {
	for _, r := range currentEnvironment(entries).roots() {
		if r.data != "" {
			data = filepath.Join(r.dir, r.data)
		}
		if r.config != "" {
			settings = filepath.Join(r.dir, r.config)
		}
	}
	return data, settings
}

func (m machine) prepare(need Need) (home Home, data, settings string) {
	m.Helper()
	home, err := Prepare(m.home, false, need)
	if err != nil {
		m.Fatal(err)
	}
	data, settings = places(slices.Concat(need.Prefix, home.Env))
	return home, data, settings
}

func (m machine) put(content string, parts ...string) string {
	m.Helper()
	path := filepath.Join(parts...)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		m.Fatal(err)
	}
	return path
}

func (m machine) link(target string, parts ...string) {
	m.Helper()
	path := filepath.Join(parts...)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		m.Fatal(err)
	}
	if err := platform.LinkDir(target, path); err != nil {
		m.Fatal(err)
	}
}

// holds takes an empty content for no file.
func (m machine) holds(want string, parts ...string) {
	m.Helper()
	if have, _ := os.ReadFile(filepath.Join(parts...)); string(have) != want {
		m.Errorf("%s holds %q, want %q", filepath.Join(parts...), have, want)
	}
}

func needLinks(t *testing.T) {
	t.Helper()
	target, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if platform.LinkDir(target, link) != nil || !disk.SameFile(target, link) {
		t.Skip("folders cannot be linked here")
	}
}

func projectWith(settings string) godot.Project {
	return godot.Project{Raw: []byte(settings + "\n"), Settings: godot.ParseConfigFile("[application]\n" + settings)}
}

func TestOnlyWhatIsListedShows(t *testing.T) {
	onEachSystem(t, func(m machine) {
		m.Setenv("PATH", filepath.Join(m.data, "switcher", "bin"))
		engine := engineDir(".")
		files := map[string]string{
			"mise/installs/godot": "shown", "switcher/current": "shown",
			engine + "/export_templates/linux": "shown", engine + "/keystores/debug": "shown", "redot/templates/linux": "shown",
			"Any Game/save": "", "Studio/Game/save": "", "loose file": "", "hatch/save": "",
			engine + "/app_userdata/Game/save": "", engine + "/Custom/save": "", "redot/app_userdata/Game/save": "",
		}
		for file := range files {
			m.put("shown", m.data, file)
		}
		_, data, _ := m.prepare(Need{Project: projectWith(`config/name="Hatch" config/use_custom_user_dir=true`)})
		for file, want := range files {
			m.holds(want, data, file)
		}
		if !disk.IsDir(filepath.Join(data, "Any Game")) {
			m.Error("a game that chooses its folder while it runs finds none")
		}
		if err := os.RemoveAll(m.home); err != nil {
			m.Fatal(err)
		}
		for file := range files {
			m.holds("shown", m.data, file)
		}
	})
}

func TestEditorGetsACopyOfItsSettings(t *testing.T) {
	onEachSystem(t, func(m machine) {
		file := filepath.Join(engineDir("."), "editor_settings-4.6.tres")
		m.put("the person's", m.settings, file)
		home, _, settings := m.prepare(Need{MayEdit: true})
		m.holds("the person's", settings, file)

		future := time.Now().Add(time.Hour)
		if err := os.Chtimes(m.put("the run's", settings, file), future, future); err != nil {
			m.Fatal(err)
		}
		home.HandOver()
		m.prepare(Need{MayEdit: true})
		m.holds("the person's", m.settings, file)
		m.holds("the run's", settings, file)

		m.put("the run's", settings, file)
		m.put("changed", m.settings, file)
		m.prepare(Need{MayEdit: true})
		m.holds("changed", settings, file)
	})
}

func TestWhatToolsAddIsHandedOver(t *testing.T) {
	onEachSystem(t, func(m machine) {
		m.put("old", m.data, "uv", "python")
		home, data, _ := m.prepare(Need{MayExport: true})
		m.put("new", data, "uv", "tool")
		m.put("new", data, "pnpm", "store")
		m.put("new", data, engineDir("."), "keystores", "debug")
		m.put("new", data, "Any Game", "save")
		home.HandOver()
		for _, dir := range []string{data, m.data} {
			m.holds("new", dir, "uv", "tool")
			m.holds("new", dir, "pnpm", "store")
			m.holds("new", dir, engineDir("."), "keystores", "debug")
		}
		m.holds("", m.data, "Any Game", "save")
	})
}

func TestLeftoversOfTheLastTenRunsAreKept(t *testing.T) {
	onEachSystem(t, func(m machine) {
		store := NewStore(m.TempDir())
		m.put("real", m.data, "Untouched", "save")
		var kept []string
		for range 11 {
			home, data, _ := m.prepare(Need{Project: projectWith(`config/name="Game" config/use_custom_user_dir=true`)})
			m.put("test", data, "Game", "save")
			m.put("work", data, "ledger", "file")
			m.put("work", data, "loose")
			home.HandOver()
			if have := home.Leftovers(); len(have) != 2 {
				m.Fatalf("have %q, want ledger and loose", have)
			}
			kept = append(kept, filepath.Join(store.Keep("game", m.home, home.Leftovers()), environment{}.roots()[0].data))
		}
		m.holds("", kept[0], "ledger", "file")
		m.holds("work", kept[1], "ledger", "file")
		m.holds("work", kept[10], "loose")
	})
}

// As when a script writes both to ~/.config/uv and to $XDG_CONFIG_HOME/uv.
func TestWhatCannotBeHandedOverIsLeftOver(t *testing.T) {
	onEachSystem(t, func(m machine) {
		m.put("old", m.settings, "gh", "config")
		home, _, settings := m.prepare(Need{})
		m.put("by its real path", m.settings, "uv", "first")
		m.put("work", settings, "uv", "second")
		home.HandOver()
		left := home.Leftovers()
		if len(left) != 1 {
			m.Fatalf("have %q, want uv", left)
		}
		m.holds("work", m.home, left[0], "second")
	})
}

func TestToolShowsOnceItIsOnPath(t *testing.T) {
	onEachSystem(t, func(m machine) {
		m.put("real", m.data, "switcher", "current")
		_, data, _ := m.prepare(Need{})
		m.put("failed", data, "switcher", "log")
		m.Setenv("PATH", filepath.Join(m.data, "switcher"))
		m.prepare(Need{})
		m.holds("real", data, "switcher", "current")
		m.holds("failed", data, "switcher.earlier", "log")
	})
}

func TestAllOfAMacsHomeGoesOnWorking(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files cannot be linked here")
	}
	m := newMachine(t, "darwin")
	user := os.Getenv("HOME")
	kept := []string{".ssh/config", ".gitconfig", ".npmrc", "Library/Android/sdk/adb", "Library/Caches/Godot/doc", ".local/share/uv/python"}
	for _, file := range kept {
		m.put("old", user, file)
	}
	home, _, _ := m.prepare(Need{MayEdit: true})
	for _, file := range kept {
		m.holds("old", m.home, file)
	}
	if err := os.Rename(m.put("new", m.home, "temporary"), filepath.Join(m.home, ".npmrc")); err != nil {
		t.Fatal(err)
	}
	added := []string{".android/debug.keystore", ".netrc", "Library/Logs/tool"}
	for _, file := range added {
		m.put("new", m.home, file)
	}
	home.HandOver()
	for _, file := range append(added, ".npmrc") {
		m.holds("new", user, file)
	}
	if want := "DOTNET_CLI_HOME=" + user; !slices.Contains(home.Env, want) && os.Getenv("DOTNET_CLI_HOME") == "" {
		t.Errorf("%q lacks %s", home.Env, want)
	}
}

func TestCacheThatCannotBeWrittenIsReplaced(t *testing.T) {
	onEachSystem(t, func(m machine) {
		roots := currentEnvironment(nil).roots()
		last := len(roots) - 1
		m.put("no folder", roots[last].dir, engineDir(roots[last].caches))
		home, _, _ := m.prepare(Need{MayEdit: true})
		if moved := currentEnvironment(home.Env).roots()[last]; !moved.canWrite(moved.caches) {
			m.Errorf("the cache in %s cannot be written", moved.dir)
		}
	})
}

func TestFolderOfTheUsersChoiceStaysUnlessItLeadsToRealSaves(t *testing.T) {
	onEachSystem(t, func(m machine) {
		usual := currentEnvironment(nil).roots()[0]
		m.put("real", RealUserDir(godot.Project{}), "Game", "save")
		own, alias, withEngine := m.TempDir(), filepath.Join(m.TempDir(), "alias"), m.TempDir()
		m.link(usual.dir, alias)
		m.link(filepath.Join(m.data, engineDir(".")), withEngine, engineDir(usual.data))
		for dir, stays := range map[string]bool{own: true, usual.dir + "/": false, alias: false, withEngine: false} {
			home, _, _ := m.prepare(Need{Prefix: []string{"env", usual.variable + "=" + dir}})
			if home.HoldsUserDir == stays {
				m.Errorf("%s: stays is %t, want %t", dir, !stays, stays)
			}
		}
	})
}

// The release linked every folder but the user:// that it expected, and the way to that.
func TestHomeOfTheReleaseKeepsItsSavesAndLosesItsLinks(t *testing.T) {
	onEachSystem(t, func(m machine) {
		data := filepath.Join(m.home, environment{}.roots()[0].data)
		engine := engineDir(".")
		saves := []string{"Studio/Game/slots/1", engine + "/app_userdata/Game/save"}
		linked := []string{"Other", "Studio/Other", "Studio/Game/Old", engine + "/Custom"}
		for _, file := range saves {
			m.put("real", m.data, file)
			m.put("kept", data, file)
		}
		for _, folder := range append(linked, engine+"/export_templates/4.6") {
			m.put("real", m.data, folder, "file")
			m.link(filepath.Join(m.data, folder), data, folder)
		}
		m.put("real", m.data, "redot", "app_userdata", "save")
		alias := filepath.Join(m.TempDir(), "alias")
		m.link(filepath.Join(m.data, "redot"), alias)
		m.link(alias, data, "redot")
		m.link(filepath.Join(data, "Studio", "Game", "slots"), data, "Studio", "Game", "latest")

		m.prepare(Need{})
		for _, file := range saves {
			m.holds("kept", data, file)
			m.holds("real", m.data, file)
		}
		for _, folder := range linked {
			m.holds("", data, folder, "file")
			m.holds("real", m.data, folder, "file")
		}
		m.holds("", data, "redot", "app_userdata", "save")
		m.holds("kept", data, "Studio/Game/latest/1")
		m.holds("real", data, engine, "export_templates/4.6/file")
	})
}

// Under Wine no link can be followed. Elsewhere, a folder that is not empty keeps a link out.
func TestTemplatesShowWithoutALink(t *testing.T) {
	for _, hasOwnFolder := range []bool{false, true} {
		m := newMachine(t, runtime.GOOS)
		templates := filepath.Join(engineDir("."), "export_templates")
		if hasOwnFolder {
			m.put("own", m.home, environment{}.roots()[0].data, templates, "own")
		}
		for _, build := range []string{"first", "second"} {
			if err := os.Rename(m.put(build, m.data, templates, "4.6", "new"), filepath.Join(m.data, templates, "4.6", "linux")); err != nil {
				t.Fatal(err)
			}
			_, data, _ := m.prepare(Need{})
			m.holds(build, data, templates, "4.6", "linux")
		}
	}
}

func TestRunInARunFindsTheRealFolders(t *testing.T) {
	onEachSystem(t, func(m machine) {
		m.put("tool", m.data, "mise", "file")
		home, _, _ := m.prepare(Need{})
		for _, entry := range home.Env {
			variable, value, _ := strings.Cut(entry, "=")
			m.Setenv(variable, value)
		}
		_, data, _ := m.prepare(Need{Overrules: true}) // as when a script has dropped what the outer run passed on
		m.holds("tool", data, "mise", "file")
		LeaveOuterHome()
		if data, settings := places(nil); data != m.data || settings != m.settings {
			m.Errorf("have %s and %s, want %s and %s", data, settings, m.data, m.settings)
		}
	})
}

func TestUserFolderIsNamedAsTheEngineDoes(t *testing.T) {
	const custom = "config/use_custom_user_dir=true\n"
	for settings, want := range map[string]string{
		``:                                    engineDir(".") + "/app_userdata/[unnamed project]",
		`config/name=" A: B/C "`:              engineDir(".") + "/app_userdata/A- B-C",
		custom + `config/name="Acme Inc."`:    "Acme Inc",
		custom + `config/name="Wait... What"`: "Wait... What",
		custom + `config/name="Game" config/custom_user_dir_name="../Up\\Down"`: "-/Up/Down",
	} {
		if have := userFolder(projectWith(settings)); have != filepath.Clean(want) {
			t.Errorf("%s: have %s, want %s", settings, have, want)
		}
	}
}

func TestHomesGoAfterThirtyDaysAndNeverThroughALink(t *testing.T) {
	needLinks(t)
	m := machine{T: t}
	store := NewStore(t.TempDir())
	precious := m.put("save", t.TempDir(), "save")
	for project, days := range map[string]int{"old": 31, "recent": 29, "in use": 31} {
		dir := store.Home(project)
		m.link(filepath.Dir(precious), dir, "link")
		used := time.Now().AddDate(0, 0, -days)
		if err := os.Chtimes(dir, used, used); err != nil {
			t.Fatal(err)
		}
	}
	store.Prune("in use")
	for project, want := range map[string]bool{"old": false, "recent": true, "in use": true} {
		if have := disk.Exists(store.Home(project)); have != want {
			t.Errorf("%s: kept is %t, want %t", project, have, want)
		}
	}
	m.holds("save", precious)
}

func TestAGameWithAToolsNameIsHidden(t *testing.T) {
	onEachSystem(t, func(m machine) {
		m.put("a save", m.data, "gem", "save.dat")
		m.put("a log", m.data, "gem", "logs", "godot.log")
		m.put("a log", m.data, "Steam", "logs", "steam.log")
		_, data, _ := m.prepare(Need{})
		m.holds("", data, "gem", "save.dat")
		m.holds("a log", data, "Steam", "logs", "steam.log")
	})
}

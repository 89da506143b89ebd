package stage

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"boundrun/internal/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write dates the file a little ahead, since a test is quicker than the clock that files get their times from.
func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestWhatIsWrittenReachesTheProjectAndRemovalSparesIt(t *testing.T) {
	for name, enginesMoves := range map[string]bool{"after the moves": true, "if the engine never made them": false} {
		t.Run(name, func(t *testing.T) {
			project, root := filepath.Join(t.TempDir(), "repo", "game"), filepath.Join(t.TempDir(), "stage")
			write(t, filepath.Join(project, "project.godot"), "theirs")
			write(t, filepath.Join(project, "levels", "one.txt"), "precious")
			write(t, filepath.Join(project, "best.txt"), "1")
			s, err := New(root, project, []byte("ours"))
			must(t, err)
			holds(t, filepath.Join(s.Dir, "project.godot"), "ours")
			holds(t, filepath.Join(s.Dir, "levels", "one.txt"), "precious")
			if enginesMoves {
				for _, move := range s.Moves {
					must(t, os.Rename(move[0], move[1]))
				}
				holds(t, filepath.Join(s.Dir, "project.godot"), "theirs")
			}

			write(t, filepath.Join(s.Dir, "best.txt"), "2")
			write(t, filepath.Join(s.Dir, "shots", "new.txt"), "new")
			write(t, filepath.Join(s.Dir, "..", "above.txt"), "above")
			must(t, s.BringHome())
			must(t, os.RemoveAll(root))

			holds(t, filepath.Join(project, "project.godot"), "theirs")
			holds(t, filepath.Join(project, "levels", "one.txt"), "precious")
			holds(t, filepath.Join(project, "best.txt"), "2")
			holds(t, filepath.Join(project, "shots", "new.txt"), "new")
			holds(t, filepath.Join(project, "..", "above.txt"), "above")
			if disk.Exists(root) {
				t.Error("the stage is still there")
			}
		})
	}
}

package fetch

import (
	"archive/zip"
	"bytes"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func newCache(t *testing.T) Cache {
	return Cache{Dir: filepath.Join(t.TempDir(), "my cache [1]"), Progress: io.Discard}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantInCache(t *testing.T, cache Cache, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(cache.Dir)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, want) {
		t.Fatalf("the cache holds %q, want %q", names, want)
	}
}

func TestEntryIsFilledOnceForAllWhoAsk(t *testing.T) {
	cache := newCache(t)
	var fills atomic.Int32
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			path, err := cache.entry(t.Context(), "engine", func(content, _ string) error {
				fills.Add(1)
				return os.WriteFile(filepath.Join(content, "program"), nil, 0o666)
			})
			if err != nil || !exists(filepath.Join(path, "program")) {
				t.Errorf("%s is not whole: %v", path, err)
			}
		})
	}
	callers.Wait()
	if fills.Load() != 1 {
		t.Errorf("it was filled %d times", fills.Load())
	}
}

func TestUnfinishedEntryIsNeitherUsedNorKept(t *testing.T) {
	cache := newCache(t)
	must(t, os.MkdirAll(filepath.Join(cache.Dir, unfinishedPrefix+"killed", "content"), 0o777))
	full := errors.New("the disk is full")
	_, err := cache.entry(t.Context(), "engine", func(content, _ string) error {
		return errors.Join(os.WriteFile(filepath.Join(content, "half"), nil, 0o666), full)
	})
	if !errors.Is(err, full) {
		t.Fatal(err)
	}
	wantInCache(t, cache, "lock")
}

func TestMirrorsAreThoseOfTheRelease(t *testing.T) {
	const targets = `bookworm-security http://security.example/debian-security/
nodistro https://tools.example/
bookworm http://mirror.example/debian/
bookworm http://mirror.example/debian/
bookworm-updates http://mirror.example/debian/
stable mirror+file:/etc/apt/mirrors/debian.list/
`
	mirrors, err := mirrorsIn(targets, "bookworm")
	must(t, err)
	if want := []string{"http://mirror.example/debian/", "mirror+file:/etc/apt/mirrors/debian.list/"}; !slices.Equal(mirrors, want) {
		t.Errorf("have %q, want %q", mirrors, want)
	}
	if mirrors, err := mirrorsIn("nodistro https://tools.example/\n", "bookworm"); err == nil {
		t.Errorf("have %q, want an error", mirrors)
	}
}

func TestMirrorWithoutDebiansSignatureIsRefused(t *testing.T) {
	if runtime.GOOS != "linux" || !OnDebian() {
		t.Skip("only on Debian")
	}
	mirror := t.TempDir()
	release := filepath.Join(mirror, "dists", "testing", "Release")
	must(t, os.MkdirAll(filepath.Dir(release), 0o777))
	must(t, os.WriteFile(release, []byte("Origin: Debian\nSuite: testing\nComponents: main\n"), 0o666))
	t.Setenv("LC_ALL", "C")
	_, err := download(t.Context(), t.TempDir(), "file:"+mirror, "testing")
	if err == nil || !strings.Contains(err.Error(), "is not signed") {
		t.Fatal(err)
	}
}

func TestOfficialBuildNames(t *testing.T) {
	for _, c := range []struct{ version, system, architecture, name, program string }{
		{"4.6.3", "linux", "amd64", "Godot_v4.6.3-stable_linux.x86_64", "Godot_v4.6.3-stable_linux.x86_64"},
		{"4.3", "darwin", "arm64", "Godot_v4.3-stable_macos.universal", "Godot.app/Contents/MacOS/Godot"},
		{"3.6.2", "windows", "amd64", "Godot_v3.6.2-stable_win64.exe", "Godot_v3.6.2-stable_win64.exe"},
		{"4.6.3", "freebsd", "amd64", "", ""},
		{"v4.6", "linux", "amd64", "", ""},
		{"", "linux", "amd64", "", ""},
	} {
		build, err := officialBuildFor(c.version, c.system, c.architecture)
		if build != (officialBuild{c.name, c.program}) || (err != nil) != (c.name == "") {
			t.Errorf("%v gives %v, %v", c, build, err)
		}
	}
}

// publish serves the release 4.6.3 for this system. Its list has the sum of what alter makes of the archive.
func publish(t *testing.T, alter func([]byte) []byte) *httptest.Server {
	build, err := officialBuildFor("4.6.3", runtime.GOOS, runtime.GOARCH)
	if err != nil {
		t.Skip(err)
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	program, err := writer.Create(build.program)
	must(t, err)
	fmt.Fprint(program, "the engine")
	must(t, writer.Close())

	release := http.NewServeMux()
	release.HandleFunc("/4.6.3-stable/"+build.name+".zip", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive.Bytes()) })
	release.HandleFunc("/4.6.3-stable/SHA512-SUMS.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%x  other.zip\n%x  %s.zip\n", sha512.Sum512(archive.Bytes()), sha512.Sum512(alter(archive.Bytes())), build.name)
	})
	server := httptest.NewServer(release)
	t.Cleanup(server.Close)
	return server
}

func TestOfficialBuildIsUnpackedAndKept(t *testing.T) {
	cache := newCache(t)
	server := publish(t, bytes.Clone)
	path, err := cache.Official(t.Context(), server.URL, "4.6.3")
	must(t, err)
	content, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if string(content) != "the engine" || (runtime.GOOS != "windows" && info.Mode()&0o100 == 0) {
		t.Errorf("%s holds %q, with the mode %v", path, content, info.Mode())
	}

	server.Close()
	if again, err := cache.Official(t.Context(), server.URL, "4.6.3"); again != path {
		t.Errorf("without the server it is %q: %v", again, err)
	}
}

func TestOfficialBuildThatIsAlteredOrMissingIsRefused(t *testing.T) {
	cache := newCache(t)
	server := publish(t, func(archive []byte) []byte { return archive[1:] })
	for version, want := range map[string]string{"4.6.3": "does not match SHA512-SUMS.txt", "4.99": "404 Not Found"} {
		if _, err := cache.Official(t.Context(), server.URL, version); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: have %v, want %q", version, err, want)
		}
	}
	wantInCache(t, cache, "lock")
}

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestInstallByTheManualsOneLine(t *testing.T) {
	onlyOn(t, "unix") // on Windows it would change the real user's PATH
	withEachInstaller(t, func(i *installation) {
		kind := filepath.Ext(i.script)
		if kind == ".sh" {
			need(i.t, "curl")
		}
		manual := i.read(filepath.Join(repository, "docs", "install.md"))
		line := regexp.MustCompile(`.*\$RELEASE/install\` + kind + `.*`).FindString(manual)
		i.write(filepath.Join(i.release("release", nil), "install"+kind), i.read(i.script))
		assignment := map[string]string{".sh": "RELEASE=", ".ps1": "$RELEASE = "}[kind] + "'" + i.serveReleases() + "/latest'\n"

		i.script, i.prefix = i.write("../typed"+kind, assignment+line), filepath.Join(i.root, "home", ".local")
		i.installer().exits(0).says("installed boundrun ")
		i.wantWorking()
	})
}

// The other tests make their own releases, since goreleaser's twelve builds take minutes from a cold cache.
func TestInstallFixturesAreNamedAsGoreleaserNamesReleases(t *testing.T) {
	w := newWorld(t)
	config := strings.NewReplacer("{{ .Version }}", "1.2.3", "{{ .Os }}", "linux", "{{ .Arch }}", "arm64").
		Replace(w.read(filepath.Join(repository, ".goreleaser.yaml")))
	archive := strings.TrimSuffix(releaseArchiveName("linux", "arm64"), ".tar.gz")
	for _, line := range []string{
		`name_template: "` + archive + `"`, "formats: [tar.gz]", "formats: [zip]", "name_template: checksums.txt", "algorithm: sha256",
		"binary: boundrun", "binary: boundrun-guard",
	} {
		if !strings.Contains(config, line+"\n") {
			t.Errorf(".goreleaser.yaml lacks %q, on which the installers rely", line)
		}
	}
}

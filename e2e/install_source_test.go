package e2e

import (
	"path/filepath"
	"testing"
)

func TestInstallBuildsBoundrunFromAGitURL(t *testing.T) {
	withEachInstaller(t, func(i *installation) {
		i.lendGoCaches()
		source := i.realSource("my source")
		source.commitSource()
		source.gitInSource("tag", "v1.2.3")
		i.install(fileURLOf(source.project)).exits(0)
		i.wantVersion("1.2.3")
		i.wantOnly(releasedPrograms...)
		i.wantWorking()
	})
}

func TestInstallBuildsTheRefThatIsNamed(t *testing.T) {
	withEachInstaller(t, func(i *installation) {
		i.lendGoCaches()
		source := i.tinySource("source")
		untagged := source.commitSource()
		source.commitSource()
		source.gitInSource("tag", "v2.0.0")
		branched := source.commitSource()
		source.gitInSource("branch", "side")
		source.commitSource()

		for ref, version := range map[string]string{untagged: "dev+" + untagged, "v2.0.0": "2.0.0", "side": "2.0.0-1-g" + branched} {
			i.install(fileURLOf(source.project) + "#" + ref).exits(0)
			i.wantVersion(version)
		}
		i.install(fileURLOf(source.project) + "#v9").exits(1).says("has no tag, branch or commit v9")
	})
}

func TestInstallTellsAGitServerFromARelease(t *testing.T) {
	withEachInstaller(t, func(i *installation) {
		i.lendGoCaches()
		source := i.tinySource("source")
		commit := source.commitSource()
		source.gitInSource("clone", "--quiet", "--bare", ".", "../served")
		source.gitInSource("-C", "../served", "update-server-info")
		i.install(i.serveReleases() + "/served").exits(0)
		i.wantVersion("dev+" + commit)
	})
}

func TestInstallBuildsTheCheckoutThatItSitsIn(t *testing.T) {
	withEachInstaller(t, func(i *installation) {
		i.lendGoCaches()
		source := i.tinySource("my checkout [3]")
		commit := source.commitSource()
		source.write("go.mod", source.read("go.mod")+"// changed\n")
		i.script = source.path(filepath.Base(i.script))
		i.setenv("GOOS", "plan9")
		i.installer("--prefix", i.prefix).exits(0)
		i.wantVersion("dev+" + commit + "-dirty")

		source.write("cmd/boundrun-guard/main.go", "package main\n\nfunc main() { misspelt() }\n")
		source.commitSource()
		i.installer("--prefix", i.prefix).exits(1).says("misspelt", "the build failed")
		i.wantVersion("dev+" + commit + "-dirty")
		i.wantOnly(releasedPrograms...)
	})
}

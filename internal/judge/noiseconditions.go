package judge

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"boundrun/internal/godot"
)

// occurrence is a record with its circumstances. The functions of this file say under which of them a row of noise holds.
type occurrence struct {
	record  godot.Record
	judge   *Judge
	channel *channel
}

func always(occurrence) bool     { return true }
func inImport(o occurrence) bool { return o.judge.subject.Kind == godot.ImportRun }
func inExport(o occurrence) bool { return o.judge.subject.Kind == godot.ExportRun }
func mayBeEditor(o occurrence) bool {
	return o.judge.subject.Kind.UsesEditor() || o.judge.subject.Kind == godot.OtherProgram
}
func outsideEditor(o occurrence) bool { return !o.judge.subject.Kind.UsesEditor() }

func mayBeEditorsOwn(o occurrence) bool {
	return mayBeEditor(o) && hasNoScriptStack(o)
}

func isPlayed(o occurrence) bool {
	return o.judge.subject.Kind.PlaysGame() && o.judge.subject.EndsAtFirstError
}

func makesThumbnail(o occurrence) bool {
	return o.judge.subject.Kind.UsesEditor() && hasNoScriptStack(o)
}

// namesTheCLocale tells "C" and "C.UTF-8" from a real locale that begins with C.
func namesTheCLocale(o occurrence) bool {
	return strings.Contains(o.record.Message, "locale 'C'") || strings.Contains(o.record.Message, "locale 'C.")
}

func precedesNewUserDir(o occurrence) bool {
	const pipeSkew = 5 * time.Millisecond // what comes through two pipes closer together than this has no known order
	markers := &o.judge.markers
	followsBanner := markers.banners > 0 && o.channel.firstRecordAt.Sub(markers.bannerAt) > pipeSkew
	return o.channel.records == 0 && (o.judge.subject.NewUserDir || !followsBanner)
}

// isOverByMipmaps tells the data of mipmaps, about a third more, from a script's own mistake.
// Exactly a third more is an image with alpha that was taken for one without.
func isOverByMipmaps(o occurrence) bool {
	var expected, got int
	_, err := fmt.Sscanf(o.record.Message, "Expected data size of %d bytes in Image::create(), got instead %d", &expected, &got)
	return err == nil && got > expected && got < 2*expected && 3*got != 4*expected
}

func hasNoScriptStack(o occurrence) bool {
	return len(o.record.Backtrace) == 0
}

func mayComeFromDebugger(o occurrence) bool {
	return hasNoScriptStack(o) && (!o.judge.subject.Kind.IsEngine() || o.judge.subject.hasWord("--remote-debug"))
}

func closesMainSceneOn43(o occurrence) bool {
	subject := &o.judge.subject
	return subject.Kind.UsesEditor() && precedes44(o) && subject.Version.AtLeast(4, 3) && subject.Project.MainScene() != ""
}

// precedes44 goes by the banner where the engine is behind a script.
func precedes44(o occurrence) bool {
	version := cmp.Or(o.judge.subject.Version, o.judge.markers.banner)
	return version.Major == 4 && !version.AtLeast(4, 4)
}

func exportsGut(o occurrence) bool {
	return inExport(o) && o.judge.subject.Project.HasAddon("gut")
}

func mayRunGut(o occurrence) bool {
	subject := &o.judge.subject
	return strings.HasSuffix(subject.Args.Script, "gut_cmdln.gd") || (!subject.Kind.IsEngine() && subject.Project.HasAddon("gut"))
}

func mayBeHeadless(o occurrence) bool {
	return o.judge.subject.Args.Headless || !o.judge.subject.Kind.IsEngine()
}

func namesItsSource(o occurrence) bool {
	return o.record.Located || strings.Contains(o.record.Message, "GL ID")
}

// followsLeakReport excuses only words that an exit alone can bring, since engines that share a pipe cannot be told apart.
func followsLeakReport(o occurrence) bool {
	return o.channel.lastNoise.isLeak
}

func listsLeakedNodes(o occurrence) bool {
	subject := &o.judge.subject
	isVerbose := subject.hasWord("--verbose", "-v") || subject.Project.Settings["debug/settings/stdout/verbose_stdout"] == "true"
	return followsLeakReport(o) && (isVerbose || !subject.Kind.IsEngine())
}

func followsMissingVulkan(o occurrence) bool {
	return o.channel.lastNoise.message == lacksVulkan
}

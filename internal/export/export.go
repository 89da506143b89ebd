// Package export carries out an engine's export, and sees that what it wrote is whole.
// With a warm cache, the export itself says nothing of what is broken.
package export

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"boundrun/internal/artifact"
	"boundrun/internal/check"
	"boundrun/internal/godot"
	"boundrun/internal/pack"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
	"boundrun/lock"
)

// Run carries out a command that exports, and stores its report.
func Run(ctx context.Context, runner *run.Runner, request run.Request) verdict.Report {
	job, err := runner.Open(ctx, request)
	if err != nil {
		return request.Refuse(ctx, err)
	}
	return job.Conclude(ctx, exportAndInspect(ctx, job))
}

func exportAndInspect(ctx context.Context, job *run.Job) verdict.Facts {
	if err := job.TakeTurn(ctx); err != nil {
		return verdict.Refused(err)
	}
	imports, err := job.ImportIfDue(ctx)
	if err != nil {
		return verdict.Refused(err)
	}
	e := exporter{Job: job, path: job.Project().ExportPath(job.Engine().Args), began: time.Now()}
	outputs := artifact.ExpectExport(e.path)
	facts := e.runAlone(ctx)
	facts.Incidental = append(facts.Incidental, imports...)
	if !facts.Result.Ending.Completed() {
		return facts
	}
	listed := len(facts.Evidence.Produced)
	outputs.Check(ctx, &facts)
	e.target().excuseForeignLibraries(&facts)
	if len(facts.Evidence.Produced) > listed {
		e.inspectPackage(ctx, &facts)
	}
	if !facts.Pass() {
		forgetConversions(job.Project())
	}
	return facts
}

type exporter struct {
	*run.Job
	path  string // that it is to write
	began time.Time
}

// runAlone keeps other exports out, since all go through temporary files with fixed names, whatever the project.
func (e exporter) runAlone(ctx context.Context) verdict.Facts {
	for _, section := range []lock.Section{lock.ProjectCache, lock.MachineExport} {
		leave, err := e.Enter(ctx, section)
		if err != nil {
			return verdict.Refused(err)
		}
		defer leave()
	}
	return e.RunCommand(ctx)
}

func (e exporter) inspectPackage(ctx context.Context, facts *verdict.Facts) {
	written := check.Package{IsProgram: e.exportsProgram()}
	written.Pack, written.Obstacle = e.openPack()
	if written.Obstacle == nil {
		defer written.Pack.Close()
		e.target().checkLibraries(e.Project(), written.Pack, facts)
		written.Obstacle = obstacleWithin(written.Pack)
	}
	written.Inspect(ctx, e.Job, facts)
}

// obstacleWithin says why the engine could not run what a pack holds. Libraries and assemblies lie outside it.
func obstacleWithin(p *pack.Pack) error {
	for _, name := range p.Names() {
		switch strings.ToLower(filepath.Ext(name)) {
		case ".gdextension", ".gdnlib":
			return errors.New("it needs a native library")
		case ".cs":
			return errors.New("it needs a C# assembly")
		case ".gde":
			return pack.ErrEncrypted
		}
	}
	return nil
}

// forgetConversions has the next export convert the scenes anew. Godot 4 converts one without whatever failed to load,
// and would go on exporting that, in silence, until the scene itself changes.
func forgetConversions(project godot.Project) {
	exported := filepath.Join(project.DataDir(4), "exported")
	indexes, _ := fs.Glob(os.DirFS(exported), "*/file_cache") // the pattern is valid
	for _, index := range indexes {
		_ = os.Remove(filepath.Join(exported, index)) // the engine could not have written one that stays
	}
}

// exportsProgram goes by the file's name too, since Godot 3's --export writes only a pack to a .pck or .zip.
func (e exporter) exportsProgram() bool {
	extension := strings.ToLower(filepath.Ext(e.path))
	return !slices.Contains(e.Words, "--export-pack") && extension != ".pck" && extension != ".zip"
}

func (e exporter) openPack() (*pack.Pack, error) {
	if slices.Contains(e.Words, "--export-patch") {
		return nil, errors.New("a patch is only a part of the game")
	}
	const coarsestFileTime = 2 * time.Second
	return pack.Find(e.path, e.began.Add(-coarsestFileTime), e.ScratchPath("pck"))
}

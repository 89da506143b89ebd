package check

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"boundrun/internal/artifact"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// inspection draws the conclusions from what the engine has said of a project.
type inspection struct {
	*project
	task     task
	answer   answer
	checked  set
	findings []*finding

	unloadedExtensions []string
	unresolved         []unresolvedMember
}

// inspect has an engine load the chosen files of a project that has been imported, and gives what follows from that.
func (p *project) inspect(ctx context.Context, job *run.Job) verdict.Facts {
	in := &inspection{project: p, task: p.newTask(), checked: setOf(p.scripts, p.resources)}
	in.task.Classes = in.task.Describes && !in.recallClasses(job.Engine().Memo)
	engine := run.OwnEngine{Helper: newHelper("start", p.version.Major, in.task)}
	if p.inPack() { // what a pack lacks, the engine would take from its working directory
		engine.Path, engine.Args = emptyFolder(job), []string{"--main-pack", p.export.Pack.Path}
	}
	facts, output := job.RunOwnEngine(ctx, engine)
	switch {
	case !facts.Result.Ending.Completed():
		return facts
	case p.export == nil && p.isEmpty() && len(in.task.Shaders) == 0:
		facts.AddError("there was nothing to check", "addons/ is checked only when named, as in `boundrun check addons/mine`")
		return facts
	case godot.ReadAnswer(output.Dir, &in.answer) != nil:
		facts.CheckErrors = append(facts.CheckErrors, describeEarlyStop(output.Transcript))
		return facts
	}
	in.rememberClasses(job.Engine().Memo, output.Dir)
	maps.Copy(p.pathsByID, in.answer.IDs)
	in.findUnloadedExtensions(&facts)
	in.readTranscript(output.Transcript, in.checkNeeds(), &facts)
	if p.inPack() {
		in.checkStartOfPack(&facts)
	} else {
		in.checkSettings()
		in.checkSceneTexts()
	}
	in.checkNames()
	in.askEngine(ctx, job, &facts)
	in.addFindings(&facts)
	if p.export == nil {
		in.describeShaders(&facts)
	} else if len(in.unloadedExtensions) > 0 {
		excuseUnknownClasses(&facts)
	}
	return facts
}

// emptyFolder is for an engine that is to find none of the project's files. If it cannot be made, the engine says so.
func emptyFolder(job *run.Job) string {
	dir := job.ScratchPath("empty")
	_ = os.MkdirAll(dir, 0o700)
	return dir
}

// checks reports whether the file, or the scene that a script is built into, was chosen, and is not only used by one that was.
func (in *inspection) checks(resource string) bool {
	return in.checked[ownerOf(resource)]
}

func (in *inspection) findUnloadedExtensions(facts *verdict.Facts) {
	for _, file := range in.files {
		if extension(file) == ".gdextension" && !slices.Contains(in.answer.LoadedExtensions, file) && !in.inPack() {
			in.unloadedExtensions = append(in.unloadedExtensions, file)
			facts.AddNotes(fmt.Sprintf("not checked: what needs the classes of %s, which this machine does not load", in.unloadedExtensions[0]))
		}
	}
}

// describe adds to the facts what was checked, and what was not.
func (p *project) describe(facts *verdict.Facts) {
	for _, script := range p.scripts {
		facts.Evidence.Scripts = append(facts.Evidence.Scripts, artifact.DescribeScript(script, p.Dir, verdict.Compiled))
	}
	facts.Evidence.Skipped = slices.Concat(p.skipped, facts.Evidence.Skipped)
	for _, sort := range sortedKeys(p.unchecked) {
		facts.AddNotes("not checked: " + phrase.Count(p.unchecked[sort], sort))
	}
	scripts, scenes := phrase.Count(len(p.scripts), "script"), phrase.Count(len(p.resources), "scene")
	if facts.Detail == "" {
		facts.Detail = fmt.Sprintf("checked %s and %s", scripts, scenes)
	} else {
		facts.Detail = fmt.Sprintf("checked %s, %s and %s", scripts, scenes, facts.Detail)
	}
}

package run

import (
	"cmp"
	"context"
	"slices"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/reportfile"
	"boundrun/internal/shim"
	"boundrun/internal/verdict"
)

// Request is a command line with all that applies to it.
type Request struct {
	config.CommandLine
	File     config.File
	Settings config.Settings // from the file, a gate, the environment and the flags
	Gate     *config.Gate    // nil outside a verification
	Reports  reportfile.Files
	Shim     shim.Call

	engine       *engine          // the engine in Words, or nil
	outerReports reportfile.Files // of the verification or check that this is a part of
	streams      reportfile.Files // reports that must follow the command's output
}

// NewRequest finds the settings for a command line, and claims its report files.
func NewRequest(line config.CommandLine, call shim.Call) Request {
	request := ReadSettings(line, call)
	request.claimReports()
	request.Reports, request.streams = request.Reports.Split()
	return request
}

// ReadSettings finds the settings for a command line, and touches no file.
func ReadSettings(line config.CommandLine, call shim.Call) Request {
	request := Request{CommandLine: line, Shim: call}
	own := slices.Concat(config.Environment(line.Dir), line.Flags)
	for i, word := range request.Words {
		request.Words[i] = call.OuterRun.WithoutShim(word)
	}
	for i := range own {
		own[i].Value = call.OuterRun.WithoutShim(own[i].Value)
	}
	request.Settings = own
	request.splitEngine()

	file, err := config.Find(request.configStart())
	request.File = file
	request.Settings = slices.Concat(file.Defaults, own)
	if call.FromScript() { // the run around the script does the rest
		request.Settings = call.OuterRun.EngineSettings(request.Settings)
	} else {
		request.Err = cmp.Or(request.Err, err)
	}
	if request.engine == nil && len(file.Defaults.Only("engine")) > 0 { // the file may name an engine that no name gives away
		request.splitEngine()
	}
	return request
}

// ForGate gives the request for one gate of a verification, which has the verification's settings but for its reports.
func (r Request) ForGate(gate *config.Gate, line config.CommandLine) Request {
	own := slices.Concat(gate.Settings, line.Flags)
	for i := range own {
		own[i].Origin = config.FromGate
	}
	request := Request{CommandLine: line, File: r.File, Gate: gate, Shim: r.Shim, outerReports: r.Reports}
	request.Settings = slices.Concat(r.Settings.Without("report", "junit", "keep-going"), own)
	request.splitEngine()
	request.claimReports()
	return request
}

// AsPart gives the request for one of several runs whose reports are stored as one.
func (r Request) AsPart() Request {
	if r.Reports.Wanted() {
		r.outerReports = r.Reports
	}
	r.Reports = reportfile.Files{}
	return r
}

func (r *Request) splitEngine() {
	if r.Task == config.Run {
		r.engine = splitEngine(r.Words, r.Dir, r.search(r.Resolve("engine")))
	}
}

// Resolve gives only the named options. Their faults are reported when all are resolved.
func (r Request) Resolve(names ...string) config.Options {
	options, _ := config.Resolve(r.Settings.Only(names...))
	return options
}

func (r *Request) claimReports() {
	options := r.Resolve("report", "junit")
	if r.EngineArgs().VersionOrHelp { // `godot --version` is not the run that the project's reports are about
		options, _ = config.Resolve(withoutOrigin(r.Settings.Only("report", "junit"), config.FromFile))
	}
	reports, err := reportfile.Claim(options.Report, options.JUnit)
	r.Reports = reports
	r.Err = cmp.Or(r.Err, err)
}

// EngineArgs is what the engine in the command makes of its arguments. It is zero for any other command.
func (r Request) EngineArgs() godot.Args {
	if r.engine == nil {
		return godot.Args{}
	}
	return r.engine.parsed
}

// ShowsOutput reports whether the command's output passes to the caller.
func (r Request) ShowsOutput() bool {
	return r.Task == config.Run && r.Gate == nil && !r.Resolve("quiet").Quiet
}

// Refuse gives and stores the report on a request that cannot be carried out.
func (r Request) Refuse(ctx context.Context, err error) verdict.Report {
	return r.Conclude(ctx, verdict.Refused(err))
}

// Conclude gives and stores the report on the facts.
func (r Request) Conclude(ctx context.Context, facts verdict.Facts) verdict.Report {
	facts.Interrupt = context.Cause(ctx)
	if r.Gate != nil {
		facts.Gate = r.Gate.Name
	}
	return r.Reports.Store(verdict.Conclude(facts))
}

// commandLine is the command as a report gives it.
func (r Request) commandLine() []string {
	if r.Task == config.Run {
		return godot.MaskValues(r.Words)
	}
	return slices.Concat([]string{"boundrun", string(r.Task)}, r.Words)
}

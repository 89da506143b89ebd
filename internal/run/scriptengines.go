package run

import (
	"os"
	"syscall"

	"boundrun/internal/judge"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

// readEngineReports gives the reports of the engines that a script has started through its shim.
// Their lines meet the run's expectations too, wherever the script has sent them.
func (s *start) readEngineReports(result supervise.Result) []verdict.Report {
	var reports []verdict.Report
	for _, engine := range s.engines.List() {
		report, err := engine.Report()
		wasAskedForStack := result.StackRequested && report.Status == verdict.Crashed
		wasCutOff := err != nil || wasAskedForStack
		if wasCutOff || len(s.options.Rules.Expect) > 0 || s.waitsForLine() {
			log, _ := os.ReadFile(engine.Log()) // one that never started has none
			s.judge.ReadForExpectations(log)
			if wasCutOff {
				report = s.judgeLog(log, result)
			}
		}
		reports = append(reports, report)
	}
	return reports
}

// waitsForLine reports whether a line may end the run, or let its next program start.
func (s *start) waitsForLine() bool {
	return s.options.Rules.Until.IsSet() || s.server != nil
}

// judgeLog finds the errors of an engine that was ended before it could report, or else where it hung.
func (s *start) judgeLog(log []byte, result supervise.Result) verdict.Report {
	reader := judge.New(judge.Subject{Project: s.project, NewUserDir: true}, judge.Rules{Ignore: s.options.Rules.Ignore})
	reader.Advise(supervise.Activity{StackRequested: result.StackRequested})
	reader.Lines(logfile.Stdout, log)
	found := reader.Findings(supervise.CommandResult{}, supervise.Result{Ending: supervise.Interrupted})
	return verdict.Report{Errors: found.Errors, StuckAt: found.StuckAt}
}

// interruptedIfTold takes a request to end, which has reached a script's engine before its shim, for one to the shim.
// That is how it comes from a script that kills its engines by their name, and at the end of the whole run.
func interruptedIfTold(result supervise.Result) supervise.Result {
	for i, command := range result.Commands {
		if command.Exit == nil || command.Exit.Crash == "" {
			continue
		}
		switch signal := syscall.Signal(command.Exit.Code - verdict.ExitSignal); signal {
		case syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP:
			result.Commands[i].Exit = nil
			result.Ending = supervise.Interrupted
			result.Err = platform.Interrupt{Signal: signal}
		}
	}
	return result
}

// Package task hands a request to the command that carries it out.
package task

import (
	"context"

	"boundrun/internal/check"
	"boundrun/internal/config"
	"boundrun/internal/export"
	"boundrun/internal/godot"
	"boundrun/internal/play"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// Run carries out anything that a gate can be, and stores its report.
func Run(ctx context.Context, runner *run.Runner, request run.Request) verdict.Report {
	switch {
	case request.Task == config.Check:
		return check.Run(ctx, runner, request)
	case request.Task == config.Play:
		return play.Run(ctx, runner, request)
	case request.EngineArgs().RunKind() == godot.ExportRun:
		return export.Run(ctx, runner, request)
	default:
		return runner.Run(ctx, request)
	}
}

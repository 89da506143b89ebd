package run

import (
	"context"
	"sync"

	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/supervise"
)

// outputOf runs a short command that needs no turn, such as `godot --version`, and gives the start of what it printed.
// isEnough, if not nil, ends it as soon as the answer is there.
func (r *Runner) outputOf(ctx context.Context, words []string, dir string, bounds limits.Limits, isEnough func([]byte) bool) ([]byte, supervise.Ending) {
	collector := &outputCollector{isEnough: isEnough}
	command := supervise.Command{Path: words[0], Args: words, Dir: dir, Observer: collector}
	result := r.Supervisor.Run(ctx, supervise.Job{Limits: bounds, Commands: []supervise.Command{command}})
	collector.mu.Lock()
	defer collector.mu.Unlock()
	return collector.output, result.Ending
}

type outputCollector struct {
	isEnough func([]byte) bool

	mu     sync.Mutex
	output []byte
}

func (c *outputCollector) Lines(_ logfile.Stream, lines []byte) (news bool) {
	const maxBytes = 64 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.output) < maxBytes {
		c.output = append(c.output, logfile.Plain(lines)...)
	}
	return false
}

func (c *outputCollector) Advise(supervise.Activity) supervise.Advice {
	c.mu.Lock()
	defer c.mu.Unlock()
	return supervise.Advice{Stop: c.isEnough != nil && c.isEnough(c.output), ExpectationsMet: true}
}

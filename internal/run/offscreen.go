package run

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/display"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// vetOffscreen refuses --offscreen where it cannot be had.
func (p *program) vetOffscreen() error {
	e := p.engine
	headless := e != nil && e.isHeadless()
	switch {
	case !p.options.Offscreen || (headless && p.options.Origins["offscreen"] == config.FromFile):
		return nil
	case headless && p.server == nil:
		return errors.New("--offscreen renders, and a headless engine does not; leave out --headless, and use a build that is no server")
	case headless || (e != nil && e.isSummer()):
		return nil
	case runtime.GOOS != "linux":
		return errors.New("--offscreen needs Linux or the Summer engine; here, run with a window and --watch, or keep the gate to systems = [\"linux\"]")
	}
	_, err := display.Find()
	return err
}

func (p *program) needsDisplay() bool {
	e := p.engine
	switch {
	case runtime.GOOS != "linux":
		return false
	case e == nil:
		return p.options.Offscreen
	case e.isSummer() || e.Under("xvfb-run") || e.isServerBuild():
		return false
	case p.isInternal && e.version.Major == 3: // it has no headless mode
		_, err := display.Find()
		return err == nil
	default:
		return p.options.Offscreen && !e.parsed.Headless
	}
}

func (p *program) opensWindow() bool {
	e := p.engine
	if e == nil || p.isInternal || p.options.Watch || p.options.Offscreen {
		return false
	}
	startsNothing := p.kind == godot.Question || e.parsed.CheckOnly
	return !startsNothing && !e.isHeadless() && !e.parsed.Offscreen && !e.Under("xvfb-run")
}

func (e *engine) isHeadless() bool {
	return e.parsed.Headless || e.isServerBuild()
}

// isServerBuild reports whether the build cannot open a window, as some of Godot 3's cannot.
func (e *engine) isServerBuild() bool {
	name := strings.ToLower(filepath.Base(disk.RealPath(e.binary.Path)))
	return phrase.ContainsAny(name, "server", "headless")
}

func (s *start) offscreenArgs() []string {
	e := s.engine
	if !s.options.Offscreen || e.parsed.Headless {
		return nil
	}
	var args []string
	if e.isSummer() && !e.parsed.Offscreen {
		args = append(args, "--summer-offscreen")
	}
	if e.parsed.Resolution == "" {
		args = append(args, "--resolution", s.resolution())
	}
	return args
}

// resolution is the command's own, or the project's, or 1280x720.
func (p *program) resolution() string {
	if p.engine != nil && p.engine.parsed.Resolution != "" {
		return p.engine.parsed.Resolution
	}
	size := func(side string) string {
		settings := p.project.Settings
		return cmp.Or(settings.Text("display/window/size/viewport_"+side), settings.Text("display/window/size/"+side))
	}
	if size("width") == "" || size("height") == "" {
		return "1280x720"
	}
	return size("width") + "x" + size("height")
}

// addDisplay gives the tree a virtual display of the size that a program needs.
func (t *tree) addDisplay(s *start) error {
	dir, err := s.scratchDir("display")
	if err == nil {
		t.display, err = display.New(filepath.Join(dir, "Xauthority"), s.resolution())
	}
	if err != nil {
		return fmt.Errorf("cannot prepare the virtual display: %w", err)
	}
	return nil
}

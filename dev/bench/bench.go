// Package bench measures boundrun beside what people do by hand, and prints Markdown tables.
package bench

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Plan says what to measure.
type Plan struct {
	Rows    []string // none means all, but with a Project only those that measure a project
	Project string   // a folder, which is only read; or empty for the generated game
	Scale   int
}

// row measures one thing on its subject, and prints a line of the table, or a few.
type row[Subject any] struct {
	name    string
	measure func(Subject)
}

// Rows lists the names that a Plan may hold.
func Rows() []string {
	return append(namesOf(projectRows()), namesOf(wrapperRows())...)
}

func namesOf[Subject any](rows []row[Subject]) []string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

func chosen[Subject any](rows []row[Subject], names []string) []row[Subject] {
	return slices.DeleteFunc(rows, func(r row[Subject]) bool { return len(names) > 0 && !slices.Contains(names, r.name) })
}

// Validate finds what is wrong with the plan before anything is built or fetched for it.
func (p Plan) Validate() error {
	for _, name := range p.Rows {
		if !slices.Contains(Rows(), name) {
			return fmt.Errorf("there is no row %q; want one of %s", name, strings.Join(Rows(), ", "))
		}
	}
	if p.Scale < 1 {
		return fmt.Errorf("the scale is %d; want 1 or more", p.Scale)
	}
	if p.Project == "" {
		return nil
	}
	_, err := os.Stat(filepath.Join(p.Project, "project.godot"))
	return err
}

// NeedsEngine reports whether a row of the plan runs a real Godot 4.
func (p Plan) NeedsEngine() bool {
	return len(chosen(projectRows(), p.Rows)) > 0
}

// Run takes the measurements with the two programs. One that cannot be made ends it.
func (p Plan) Run(boundrun, engine string, tables io.Writer) (err error) {
	defer recoverFailure(&err)
	scratch := must(os.MkdirTemp("", "boundrun-bench-"))
	defer func() { _ = os.RemoveAll(scratch) }()
	within := func(name string) workspace {
		return workspace{boundrun: boundrun, engine: engine, dir: filepath.Join(scratch, name), scale: p.Scale, tables: tables}
	}

	if rows := chosen(projectRows(), p.Rows); len(rows) > 0 {
		subject := openProject(within("project"), p.Project)
		subject.printHeading()
		for _, r := range rows {
			r.measure(subject)
		}
		fmt.Fprintln(tables)
	}
	if rows := chosen(wrapperRows(), p.Rows); len(rows) > 0 && (p.Project == "" || len(p.Rows) > 0) {
		fmt.Fprint(tables, "| Work | Peer | boundrun | Peer's | Result |\n|---|---|---|---|---|\n")
		for _, r := range rows {
			w := within(r.name)
			w.write("project.godot", "config_version=5\n")
			w.write("boundrun.toml", "timeout = \"30m\"\nignore = [\"a known flaw\"]\n")
			r.measure(w)
			mustSucceed(os.RemoveAll(w.dir))
		}
	}
	return nil
}

// failure ends a benchmark that has gone wrong, since its figures would mean nothing.
// It travels as a panic, so that a row reads as the steps that it takes, and Run turns it into an error.
type failure struct{ error }

func recoverFailure(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		panic(cause)
	}
}

func fail(format string, args ...any) {
	panic(failure{fmt.Errorf(format, args...)})
}

func mustSucceed(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	mustSucceed(err)
	return value
}

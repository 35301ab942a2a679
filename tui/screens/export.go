package screens

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/dataset"
	"overtalk/store/project"
	"overtalk/tui"
)

// export chooses a dataset's settings, and shows what they would give before anything is written.
type export struct {
	*app
	form     tui.Form
	whose    project.Whose
	several  bool // annotators
	exporter *project.Exporter
	plan     *project.Export
	problem  error
}

func (a *app) openExport() tea.Cmd {
	if !a.loaded("export") {
		return nil
	}
	e := &export{app: a, several: len(a.project.Annotators()) > 1}
	if err := e.gather(); err != nil {
		a.status.fail(err)
		return nil
	}
	if a.dataset.Out == "" {
		a.dataset = dataset.DefaultOptions()
		a.dataset.Out, _ = filepath.Abs("dataset") // without a working folder, the plan asks for one
	}
	e.resetLabels()
	e.replan()
	return a.open(e)
}

func (e *export) gather() error {
	view, err := e.project.View(e.whose)
	if err != nil {
		return err
	}
	exporter, err := view.Exporter(view.Items)
	if err == nil {
		e.exporter = exporter
	}
	return err
}

func (e *export) resetLabels() {
	e.dataset.Labels = nil
	for _, label := range e.exporter.Labels() {
		if e.dataset.IncludedByDefault(label) {
			e.dataset.Labels = append(e.dataset.Labels, label.Name)
		}
	}
}

func (e *export) replan() tea.Cmd {
	options := e.dataset.Applicable()
	e.plan, e.problem = e.exporter.Plan(options)
	if len(options.Labels) == 0 {
		e.plan, e.problem = nil, errors.New("no label is chosen: include at least one")
	}
	return nil
}

func (e *export) actions() []tui.Action {
	return append([]tui.Action{tui.Bind("enter", "enter", "write the dataset", e.start).Hinted("export")}, e.form.Actions(e.fields())...)
}

func (e *export) view(width, height int) []string {
	counts := e.counts(width)
	lines := []string{e.header("Export", "", width), ""}
	lines = append(lines, e.form.View(e.theme, e.fields(), width, max(6, height-len(lines)-len(counts)-1))...)
	return slices.Concat(lines, []string{""}, counts)
}

func (e *export) counts(width int) []string {
	if e.problem != nil {
		return hanging(e.theme.Warning.Render("⚠ "), overlap.Printable(e.problem.Error()), width)
	}
	lines := tui.Table(e.plan.Table(), 1)
	lines[0] = e.theme.Muted.Render(lines[0])
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	for _, note := range e.plan.Notes {
		lines = append(lines, hanging(e.theme.Warning.Render("⚠ "), overlap.Printable(note), width)...)
	}
	return lines
}

func (e *export) askFolder() tea.Cmd {
	return e.ask("Folder", e.dataset.Out, "A new folder, or an earlier export to replace.", func(path string) (tea.Cmd, error) {
		if path = strings.TrimSpace(path); path == "" {
			return nil, errors.New("name a folder")
		}
		if rest, ok := strings.CutPrefix(path, "~/"); ok { // no shell has been here to do it
			home, _ := os.UserHomeDir()
			path = filepath.Join(home, rest)
		}
		path, err := filepath.Abs(path)
		e.dataset.Out = path
		return e.replan(), err
	})
}

// exporting shows an export under way, and then its result.
type exporting struct {
	*app
	plan     *project.Export
	done     atomic.Int64
	cancel   context.CancelFunc
	finished bool
}

func (e *export) start() tea.Cmd {
	if e.plan == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(e.ctx)
	x := &exporting{app: e.app, plan: e.plan, cancel: cancel}
	e.status.failure = ""
	e.open(x)
	return tea.Batch(x.redraw(), e.job(func() then {
		defer cancel()
		err := x.plan.Write(ctx, func(done, _ int) { x.done.Store(int64(done)) })
		return func() tea.Cmd { return x.end(err) }
	}))
}

func (x *exporting) redraw() tea.Cmd {
	if x.finished {
		return nil
	}
	return tea.Tick(playheadTick, func(time.Time) tea.Msg { return then(x.redraw) })
}

func (x *exporting) end(err error) tea.Cmd {
	x.finished = true
	if err == nil {
		x.stack = []screen{x} // leaving it leads back to the work, not to the form
		return nil
	}
	x.stack = x.stack[:slices.Index(x.stack, screen(x))]
	if errors.Is(err, context.Canceled) {
		x.status.note = "Export cancelled. Nothing was written."
	} else {
		x.status.fail(fmt.Errorf("nothing was exported: %w", err))
	}
	return nil
}

func (x *exporting) actions() []tui.Action {
	if x.finished {
		return []tui.Action{tui.Bind("enter", "", "", x.back)}
	}
	return []tui.Action{tui.Bind("esc", "esc", "cancel the export", func() tea.Cmd { x.cancel(); return nil }).Hinted("cancel")}
}

func (x *exporting) view(width, height int) []string {
	inner, done := min(width, widestMessage), int(x.done.Load())
	body := []string{"Writing…", "", x.theme.Bar(done, x.plan.Clips, inner), "",
		x.theme.Muted.Render(overlap.Number(done) + " of " + overlap.Number(x.plan.Clips))}
	if x.finished {
		var notes []string
		for _, note := range x.plan.Notes {
			notes = append(notes, hanging(x.theme.Warning.Render("⚠ "), overlap.Printable(note), inner)...)
		}
		body = slices.Concat([]string{x.theme.Good.Bold(true).Render("✓ Exported " + x.plan.Size()), ""},
			tui.Table(x.plan.Table(), 1), []string{""}, tui.Wrap(overlap.Printable(x.dataset.Out), inner), notes)
	}
	return append([]string{x.header("Export", "", width)}, tui.Centre(body, width, height-1)...)
}

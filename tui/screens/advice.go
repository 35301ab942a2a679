package screens

import (
	"fmt"
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"overtalk/store/project"
	"overtalk/tui"
)

// adviser keeps a model in step with the labels, once one has been asked for. It trains
// off the screen's goroutine, one model at a time, so that no key waits for it.
type adviser struct {
	opinion  *project.Opinion
	wanted   bool // a suggestion has been asked for in this sitting
	working  bool
	outdated bool // something changed while it was working
	shown    *project.Item
	percent  atomic.Int32 // of the audio that has been measured, where the model needs that
	seen     map[*project.Item]bool
}

// consult is called after anything that could change the model's mind.
func (a *app) consult() tea.Cmd {
	v := &a.adviser
	if !a.project.Corpus.Done || !v.wanted && !a.queue.Unranked() && !a.queue.Learning() {
		return nil
	}
	if v.outdated = v.working; v.working {
		return nil
	}
	v.working = true
	work := a.queue.Consulting(func(done, total int) { v.percent.Store(int32(100 * done / max(1, total))) })
	return func() tea.Msg {
		opinion := work(a.ctx)
		return then(func() tea.Cmd { return a.inTurn(func() tea.Cmd { return a.heed(opinion) }) })
	}
}

func (a *app) heed(opinion *project.Opinion) tea.Cmd {
	v, waiting := &a.adviser, a.queue.Unranked()
	v.working = false
	var cmds []tea.Cmd
	current := a.queue.Follow(opinion)
	if current {
		v.opinion = opinion
		a.noteSeen()
	}
	if waiting && !a.queue.Unranked() {
		if opinion.Err != nil && a.queue.Learning() {
			a.status.note = "There is no model to order the queue yet: " + problemOf(opinion.Err)
		}
		cmds = append(cmds, a.review.begin())
	}
	if !current || v.outdated || a.queue.Unranked() {
		cmds = append(cmds, a.consult())
	}
	return tea.Batch(cmds...)
}

// reveal shows the suggestion for this item only, since seeing one sways the annotator.
func (r *review) reveal() tea.Cmd {
	v := &r.adviser
	if v.shown == r.item() {
		v.shown = nil
		return nil
	}
	v.shown = r.item()
	r.noteSeen()
	if v.wanted && (v.opinion == nil || v.opinion.Err != nil || v.knows(v.shown)) {
		return nil
	}
	v.wanted = true
	return r.consult()
}

func (a *app) noteSeen() {
	if v := &a.adviser; v.shown != nil && v.knows(v.shown) {
		v.seen[v.shown] = true
	}
}

func (v *adviser) knows(item *project.Item) bool {
	if v.opinion == nil {
		return false
	}
	_, ok := v.opinion.Of(item)
	return ok
}

func (v *adviser) hasSeen(item *project.Item) bool { return v.seen[item] }

// suggestion is empty unless it has been asked for.
func (r *review) suggestion(item *project.Item, width int) []string {
	v, t := &r.adviser, r.theme
	switch {
	case v.shown != item:
		return nil
	case v.opinion != nil && v.opinion.Err != nil:
		return wrapStyled("No suggestion yet: "+problemOf(v.opinion.Err), width, 0, t.Muted)
	case !v.knows(item):
		return []string{t.Muted.Render("Asking the model…")}
	}
	suggestion, _ := v.opinion.Of(item)
	label, _ := r.project.Scheme.ByName(suggestion.Label)
	reasons, dot := v.opinion.Reasons(item), t.Muted.Render(" · ")
	for len(reasons) > 2 && tui.Width(strings.Join(reasons, dot)) > width {
		reasons = reasons[:len(reasons)-1]
	}
	return []string{
		t.Accent.Render("Model: ") + t.Colour(label.Colour).Bold(true).Render(suggestion.Label) + fmt.Sprintf(", %.0f%%", min(99, 100*suggestion.Probability)) +
			t.Muted.Render("   a label now counts as assisted"),
		strings.Join(reasons, dot),
	}
}

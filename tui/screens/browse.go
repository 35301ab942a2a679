package screens

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

// browse shows a whole transcript, for choosing one of its utterances.
type browse struct {
	*app
	rows      tui.List
	recording int
	title     string
	about     []string
	verb      string
	choose    func(*project.Item) tea.Cmd
}

// openTranscript is where an overlap that the rule missed is added.
func (a *app) openTranscript() tea.Cmd {
	if !a.loaded("see a whole transcript") || len(a.project.Recordings) == 0 || a.project.Task != overlap.Overlaps {
		return nil
	}
	b := &browse{app: a, title: "Add an overlap", verb: "add or open", choose: a.addOrOpen,
		about: []string{a.theme.Muted.Render("● marks an item. Choose any other utterance to add it as one.")}}
	if item := a.queue.Current(); item != nil {
		b.recording, b.rows.Cursor = slices.Index(a.project.Recordings, item.Recording), item.Index
	}
	return a.open(b)
}

func (a *app) addOrOpen(item *project.Item) tea.Cmd {
	if item.Recording.Listed(item.Index) != nil {
		return a.goTo(item)
	}
	return a.save("Item", a.project.Adding(item), func() tea.Cmd {
		a.status.note = "Added " + nameOf(item) + "."
		return a.goTo(item)
	})
}

// goTo opens an item in the review screen.
func (a *app) goTo(item *project.Item) tea.Cmd {
	if !a.queue.MoveTo(item) {
		a.status.note = "That item is not in this pass."
		return nil
	}
	a.stack, a.wandered = nil, true
	return a.review.arrive()
}

func (b *browse) actions() []tui.Action {
	r := b.project.Recordings[b.recording]
	turn := func(by int) func() tea.Cmd {
		return func() tea.Cmd {
			b.recording, b.rows = (b.recording+by+len(b.project.Recordings))%len(b.project.Recordings), tui.List{}
			return nil
		}
	}
	turns := []tui.Action{tui.Bind("left h", "←/→", "another recording", turn(-1)).Hinted("recording"), tui.Bind("right l", "", "", turn(1))}
	if len(r.Conversation.Utterances) == 0 {
		return turns
	}
	return slices.Concat([]tui.Action{
		tui.Bind("enter", "enter", b.verb, func() tea.Cmd { return b.choose(r.ItemAt(b.rows.Cursor)) }).Hinted(b.verb),
		tui.Bind("space", "space", "play it, or stop", func() tea.Cmd { return b.ear.preview(r.ItemAt(b.rows.Cursor)) }).Hinted("play"),
	}, turns, b.rows.Actions(len(r.Conversation.Utterances)))
}

func (b *browse) view(width, height int) []string {
	t, r := b.theme, b.project.Recordings[b.recording]
	lines := slices.Concat([]string{b.header(b.title+t.Muted.Render(" · ")+shortName(r.Name, width-36), "", width)}, b.about, []string{""})
	names := nameWidth(r.Conversation)
	return append(lines, b.rows.View(t, len(r.Conversation.Utterances), width, height-len(lines), func(i int) string {
		u, mark, text := r.Conversation.Utterances[i], " ", wording(r.Conversation.Utterances[i])
		if item := r.Listed(i); item != nil {
			mark = t.Accent.Render("●")
			if label, ok := b.project.Label(item); ok && !b.queue.Hides(item) {
				text = t.Colour(label.Colour).Render("["+label.Name+"] ") + text
			}
		}
		return mark + " " + t.Muted.Render(overlap.Clock(u.Start)+"–"+overlap.Clock(u.End)) + "  " +
			t.Speaker(u.Speaker, r.Conversation.Speakers).Render(tui.Fit(u.Speaker, names)) + text
	})...)
}

package screens

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"overtalk/audio/play"
	"overtalk/store/dataset"
	"overtalk/store/project"
	"overtalk/tui"
	"overtalk/tui/plot"
)

// screen is one thing that the annotator can be looking at.
type screen interface {
	actions() []tui.Action
	view(width, height int) []string
}

// follower is a screen that lists things which loading, or an undo, can change.
type follower interface {
	follow(changed *project.Item)
}

// app is the root model. It routes keys to the top screen, and owns all that screens share.
type app struct {
	ctx     context.Context
	project *project.Project
	queue   *project.Queue
	ear     *ear
	theme   tui.Theme
	review  *review
	stack   []screen // over the review screen
	prompt  *prompt
	adviser adviser
	status  status
	dataset dataset.Options // the export screen keeps its settings for the sitting

	unsavedNote draft

	width, height int
	strokes       tui.Strokes
	jobs          sync.WaitGroup
	askedTiers    bool
	reloads       int
	fatal         error

	saving   bool
	waiting  []then // keys and batches that arrived during a save
	failures int    // of saves
	keyActed bool   // the last key made a label, a flag or a dismissal
	wandered bool   // the cursor is not where the journal would put it
}

// then is the second half of background work. It runs in Update, where it may touch the model.
type then func() tea.Cmd

func newApp(ctx context.Context, p *project.Project, player *play.Player) *app {
	a := &app{ctx: ctx, project: p, queue: p.NewQueue(), theme: tui.NewTheme(tui.ChosenBackground())}
	a.ear, a.review = newEar(ctx, player, p.Listening()), &review{app: a, pictures: map[picture][]plot.Row{}}
	a.ear.task = p.Task
	a.adviser.seen = map[*project.Item]bool{}
	return a
}

func (a *app) Init() tea.Cmd {
	if a.project.Corpus.Done { // the command had to read it all, to check what it was given
		return tea.Batch(tea.RequestBackgroundColor, a.show(nil), a.consult(), a.ear.watch())
	}
	return tea.Batch(tea.RequestBackgroundColor, a.receive(a.project.Stream(a.ctx)), a.ear.watch())
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case then:
		cmd = msg()
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return a, tea.Quit
		}
		stroke := a.strokes.Classify(msg.String(), msg.IsRepeat, time.Now())
		cmd = a.keyInTurn(func() tea.Cmd { return a.press(msg, stroke) })
	case tea.PasteMsg: // only ever text, never keys
		cmd = a.keyInTurn(func() tea.Cmd { return a.prompt.edit(msg) })
	case tea.WindowSizeMsg:
		if a.width > 0 { // a frame drawn as the size changed can leave the old height as the scrolling region
			cmd = tea.Sequence(tea.Raw(ansi.SetTopBottomMargins(0, 0)), tea.ClearScreen)
		}
		a.width, a.height = msg.Width, msg.Height
	case tea.KeyboardEnhancementsMsg:
		a.strokes.Reported = msg.SupportsEventTypes()
	case tea.BackgroundColorMsg:
		a.matchBackground(msg.IsDark())
	}
	return a, cmd
}

func (a *app) matchBackground(dark bool) {
	a.review.side.rows = nil
	switch {
	case tui.ChosenBackground() != tui.Unknown:
	case dark:
		a.theme = tui.NewTheme(tui.Dark)
	default:
		a.theme = tui.NewTheme(tui.Light)
	}
}

func (a *app) press(key tea.KeyPressMsg, stroke tui.Stroke) tea.Cmd {
	afterAct := a.keyActed
	a.keyActed = false
	if stroke == tui.BurstBegins && afterAct {
		return a.retract()
	}
	if a.tooSmall() { // nobody can judge an item that they cannot see
		if key.String() == "q" {
			return tea.Quit
		}
		return nil
	}
	action, bound := tui.Lookup(a.actions(), key.String())
	switch {
	case !bound:
		return a.prompt.edit(key)
	case action.Once && stroke != tui.Press:
		return nil
	}
	a.status.note = ""
	return action.Do()
}

func (a *app) top() screen {
	if len(a.stack) == 0 {
		return a.review
	}
	return a.stack[len(a.stack)-1]
}

func (a *app) open(s screen) tea.Cmd {
	a.ear.stop()
	a.stack = append(a.stack, s)
	return nil
}

func (a *app) back() tea.Cmd {
	a.stack, a.status.failure = a.stack[:len(a.stack)-1], ""
	if a.ear.stop(); len(a.stack) == 0 {
		return a.review.resume()
	}
	return nil
}

// actions are the keys that work now: the screen's own first, then those that work everywhere.
func (a *app) actions() []tui.Action {
	if a.prompt != nil {
		return a.prompt.actions()
	}
	return a.withCommon(a.top())
}

func (a *app) withCommon(s screen) []tui.Action {
	var actions []tui.Action
	if s != nil {
		actions = s.actions()
	}
	if _, taken := tui.Lookup(actions, "?"); !taken {
		actions = append(actions, tui.Bind("?", "?", "these keys", func() tea.Cmd { return a.open(a.helpFor(s)) }).Hinted("keys"))
	}
	quit := tui.Bind("q", "q", "quit", func() tea.Cmd { return tea.Quit })
	if s == screen(a.review) {
		return append(actions, quit.Hinted("quit"), tui.Bind("esc", "", "", a.status.dismiss))
	}
	if _, taken := tui.Lookup(actions, "esc"); !taken {
		actions = append(actions, tui.Bind("esc", "esc", "back", a.back).Hinted("back"))
	}
	return append(actions, quit)
}

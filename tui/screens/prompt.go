package screens

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/tui"
)

// prompt takes one line of text in place of the status lines. While it is open, letters are text.
type prompt struct {
	app     *app
	input   textinput.Model
	about   string
	problem string
	accept  func(string) (tea.Cmd, error) // an error keeps the prompt open
}

const longestAnswer = 2000

func (a *app) ask(name, value, about string, accept func(string) (tea.Cmd, error)) tea.Cmd {
	input := textinput.New()
	styles := textinput.Styles{Focused: textinput.StyleState{Prompt: a.theme.Title}}
	input.SetStyles(styles)
	input.Prompt, input.CharLimit = name+": ", longestAnswer
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; this would run a clipboard program
	input.SetWidth(a.width - 2*margin - tui.Width(input.Prompt) - 1)
	input.SetValue(value)
	input.Focus()
	a.prompt = &prompt{app: a, input: input, about: about, accept: accept}
	return nil
}

func (p *prompt) actions() []tui.Action {
	return []tui.Action{
		tui.Bind("enter", "enter", "", p.submit).Hinted("accept"),
		tui.Bind("esc", "esc", "", p.close).Hinted("cancel"),
	}
}

func (p *prompt) close() tea.Cmd {
	p.app.prompt = nil
	return nil
}

func (p *prompt) submit() tea.Cmd {
	p.close()
	cmd, err := p.accept(overlap.Printable(p.input.Value()))
	if err != nil {
		p.app.prompt, p.problem = p, overlap.Printable(err.Error())
	}
	return cmd
}

// edit does nothing when no prompt is open.
func (p *prompt) edit(msg tea.Msg) tea.Cmd {
	if p != nil {
		p.input, _ = p.input.Update(msg) // its only command blinks the cursor
		p.problem = ""
	}
	return nil
}

func (p *prompt) view(width int) []string {
	about := p.app.theme.Muted.Render(p.about)
	if p.problem != "" {
		about = p.app.theme.Error.Render("✗ " + p.problem)
	}
	return []string{tui.Clip(about, width), p.input.View()}
}

// Package screens is the program that the annotator sits in: one root model, and one type for each screen.
package screens

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"overtalk/audio/play"
	"overtalk/store/project"
	"overtalk/tui"
)

// Options are the choices that belong to one sitting.
type Options struct {
	Player string // a command to pipe WAV to, in place of the sound device
}

// Run shows the review screen until the annotator leaves, and gives the queue as they left it.
func Run(ctx context.Context, p *project.Project, options Options) (*project.Queue, error) {
	player, err := play.New(options.Player)
	if err != nil {
		return nil, err
	}
	defer player.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	a := newApp(ctx, p, player)
	settings := []tea.ProgramOption{tea.WithoutSignalHandler()}
	if os.Getenv("NO_COLOR") != "" {
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(a, settings...)
	ended, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ended, program.Quit)

	_, err = program.Run()
	cancel()
	a.jobs.Wait() // a label on its way is saved, and an unfinished export clears up
	return a.queue, errors.Join(err, a.fatal, a.rememberPlace())
}

// rememberPlace writes nothing if reopening would lead to the same item anyway.
func (a *app) rememberPlace() error {
	if item := a.queue.Current(); item != nil && a.wandered && !a.saving {
		if err := a.project.Visiting(item).Save(); err != nil && a.project.Store.Exists() {
			return fmt.Errorf("your labels are saved, but not your place: %w", err)
		}
	}
	return nil
}

// chosenBackground lets a user overrule what the terminal reports.
func chosenBackground() tui.Background {
	switch os.Getenv("OVERTALK_THEME") {
	case "dark":
		return tui.Dark
	case "light":
		return tui.Light
	}
	return tui.Unknown
}

package project

import (
	"slices"
	"time"

	"overtalk/overlap"
)

// Speaker is what one person did.
type Speaker struct {
	Recording string                    `json:"recording"` // empty where one name is one person throughout
	Name      string                    `json:"speaker"`
	Labels    map[string]int            `json:"labels"`
	Over      map[string]map[string]int `json:"over"`       // by label, then by who was talking
	PerMinute map[string]float64        `json:"per_minute"` // of their own talk; empty without a fully labelled recording

	talk  time.Duration  // in fully labelled recordings
	rated map[string]int // their labels there
}

// census counts by person. Rates leave out recordings that are only partly labelled,
// whose counts are too low for their length.
type census struct {
	project  *Project
	people   map[[2]string]*Speaker
	listed   []*Speaker
	complete map[*Recording]bool
}

// newCensus takes in the recordings that the items come from, once they have any label.
func newCensus(p *Project, items []*Item) *census {
	c := &census{project: p, people: map[[2]string]*Speaker{}, complete: map[*Recording]bool{}}
	labelled := func(item *Item) bool { _, ok := p.Label(item); return ok }
	for i, item := range items {
		if r := item.Recording; (i == 0 || r != items[i-1].Recording) && slices.ContainsFunc(r.Items, labelled) {
			c.enrol(r, !slices.ContainsFunc(r.Items, func(item *Item) bool { return !labelled(item) }))
		}
	}
	return c
}

func (c *census) enrol(r *Recording, complete bool) {
	for _, name := range r.Conversation.Speakers {
		c.person(r, name)
	}
	if c.complete[r] = complete && r.task != overlap.Windows; c.complete[r] {
		for _, u := range r.Conversation.Utterances {
			if !overlap.OnlyNoise(u.Text) {
				c.person(r, u.Speaker).talk += u.Duration()
			}
		}
	}
}

func (c *census) person(r *Recording, name string) *Speaker {
	key := [2]string{r.Name, name}
	if c.project.Settings.SameSpeakers {
		key[0] = ""
	}
	if c.people[key] == nil {
		c.people[key] = &Speaker{
			Recording: key[0], Name: name, Labels: map[string]int{}, Over: map[string]map[string]int{},
			PerMinute: map[string]float64{}, rated: map[string]int{},
		}
		c.listed = append(c.listed, c.people[key])
	}
	return c.people[key]
}

func (c *census) count(item *Item, label string) {
	who := c.person(item.Recording, item.Utterance().Speaker)
	who.Labels[label]++
	if c.complete[item.Recording] {
		who.rated[label]++
	}
	if item.Holder != overlap.NoHolder {
		if who.Over[label] == nil {
			who.Over[label] = map[string]int{}
		}
		who.Over[label][item.Held().Speaker]++
	}
}

// finish works out each person's rates, and those of the classes.
func (c *census) finish(classes []Class) (people []*Speaker, talkMS int64) {
	var talk time.Duration
	for _, who := range c.listed {
		talk += who.talk
	}
	for i, class := range classes {
		total := 0
		for _, who := range c.listed {
			if total += who.rated[class.Name]; who.talk > 0 {
				who.PerMinute[class.Name] = float64(who.rated[class.Name]) / who.talk.Minutes()
			}
		}
		if talk > 0 {
			classes[i].PerMinute = new(float64(total) / talk.Minutes())
		}
	}
	return c.listed, talk.Milliseconds()
}

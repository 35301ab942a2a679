package transcript

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"overtalk/overlap"
)

const chatBulletMarks = "\x15•"

type chatBullet struct {
	overlap.Span
	timed      bool // not so a link to a picture or a text
	sound      string
	writtenEnd time.Duration
}

// eachChatBullet visits each bullet with the text before it, then the rest with an untimed bullet.
func eachChatBullet(body string, visit func(before string, bullet chatBullet)) error {
	mark := "\x15"
	if !strings.Contains(body, mark) {
		mark = "•"
	}
	for {
		before, rest, opened := strings.Cut(body, mark)
		inside, after, closed := strings.Cut(rest, mark)
		if opened && !closed && mark == "\x15" {
			return errors.New("a time bullet is not closed; set it again in CLAN")
		}
		if !closed {
			visit(body, chatBullet{})
			return nil
		}
		bullet, err := parseChatBullet(inside)
		if err != nil {
			return err
		}
		visit(before, bullet)
		body = after
	}
}

// parseChatBullet reads 1200_2500 and the older %snd:"tape"_1200_2500 and "tape" 1200 2500.
// A final dash only tells CLAN how to play on.
func parseChatBullet(inside string) (chatBullet, error) {
	if strings.HasPrefix(inside, "%pic") || strings.HasPrefix(inside, "%txt") {
		return chatBullet{}, nil
	}
	bullet, times := chatBullet{timed: true}, inside
	if _, quoted, ok := strings.Cut(inside, `"`); ok {
		bullet.sound, times, _ = strings.Cut(quoted, `"`)
	}
	times = strings.Trim(times, "_- \t\r\n")
	at := strings.IndexAny(times, "_ \t")
	start, startErr := strconv.ParseUint(times[:max(at, 0)], 10, 32)
	end, endErr := strconv.ParseUint(strings.TrimSpace(times[at+1:]), 10, 32)
	if startErr != nil || endErr != nil {
		return bullet, fmt.Errorf("%.40q is not a time bullet; write its start and end in milliseconds, as in 1200_2500", inside)
	}
	// Published corpora have bullets that run backwards. Cut to an instant, one cannot hold the floor.
	bullet.Start, bullet.End = overlap.Millis(int64(start)), overlap.Millis(int64(max(start, end)))
	bullet.writtenEnd = overlap.Millis(int64(end))
	return bullet, nil
}

// mendChatUnit undoes what a converter does when it cuts every time to six digits: until the recording
// reaches 100 s, times are ten times too large, and then they run on from a tenth of where they were.
// Read as milliseconds, the talk before that place would lie on top of the talk after it.
func mendChatUnit(utterances []chatUtterance) {
	const run = 3 // utterances on each side, so that one mistyped bullet does not count
	for i := run; i+run <= len(utterances); i++ {
		before, after := utterances[i-run], utterances[i+run-1]
		last, next := utterances[i-1].Start, utterances[i].Start
		if before.sound != after.sound || before.Start <= 5*max(after.Start, time.Minute) || last > 10*next || 8*next >= last {
			continue
		}
		for k := range utterances[:i] {
			u := &utterances[k]
			backwards := u.writtenEnd < u.Start
			if u.Start, u.End, u.Words = u.Start/10, u.End/10, nil; backwards { // it spans the change
				u.End = max(u.Start, u.writtenEnd)
			}
		}
		return
	}
}

package overlap

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// noiseSigns are what GAP transcripts write for sounds that are not speech.
var noiseSigns = map[rune]string{'$': "(laughs)", '%': "(coughs)", '#': "(noise)"}

const noiseWords = `laugh(?:s|ter|ing|ed)?|chuckl(?:es?|ing)|giggl(?:es?|ing)|cough(?:s|ing)?|sneez(?:es?|ing)|sniff(?:s|ing|les?)?|` +
	`sigh(?:s|ing)?|yawn(?:s|ing)?|breath(?:s|es?|ing)?|inhales?|exhales?|gasps?|(?:clears?|clearing)[ _-](?:\w+ )?throat|throat[ _-]?clear(?:ing)?|` +
	`lip[ _-]?smacks?|clicks?|cr(?:y|ies|ying)|(?:(?:background|vocal(?:ized)?|other|mic)[ _-]?)?(?:noises?|sounds?)|static|music|applause|silence|non[ _-]?speech`

// noiseMark matches CHAT's &=event, and brackets of any kind round a word for noise. Other brackets,
// such as [unclear] and <UNSURE>, stand for speech.
var noiseMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)&=\S+|[\[<({*]+\s*(?:=! ?)?(?:(?:loud|all|both) )?(?:` + noiseWords + `)\s*/?[\]>)}*]+`)
})

// OnlyNoise reports whether text is nothing but laughter, coughs and other noise.
// No text at all is speech: the source simply did not write it down.
func OnlyNoise(text string) bool {
	marked := false
	for at, r := range text {
		switch {
		case spoken(r):
			return false
		case strings.ContainsRune("&[<({*", r):
			rest := noiseMark().ReplaceAllString(text[at:], "")
			return (marked || len(rest) < len(text)-at) && !strings.ContainsFunc(rest, spoken)
		}
		marked = marked || noiseSigns[r] != ""
	}
	return marked
}

func spoken(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Readable spells out free-standing noise marks, so that "$" reads "(laughs)" and "$5" stays.
func Readable(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if mark := strings.TrimRight(word, ".,?!"); len(mark) == 1 && noiseSigns[rune(mark[0])] != "" {
			words[i] = noiseSigns[rune(mark[0])] + word[1:]
		}
	}
	return strings.Join(words, " ")
}

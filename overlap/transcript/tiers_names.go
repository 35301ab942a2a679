package transcript

import (
	"regexp"
	"strings"
	"unicode"
)

// A tierRole is what a tier's name says that it holds. Of two roles in one name, the later wins.
type tierRole int

const (
	tierPlain    tierRole = iota // nothing: presumably it is a speaker's name
	tierSpeech                   // utterances
	tierWords                    // one word in each annotation
	tierDoubtful                 // probably not speech, though someone could be called that
	tierPhones                   // parts of words
	tierOther                    // not speech
)

func (r tierRole) utterances() bool { return r <= tierSpeech }

var tierRoles = func() map[string]tierRole {
	roles := map[string]tierRole{}
	for role, words := range map[tierRole]string{
		tierSpeech: `utterance utt phrase sentence transcript transcription text txt tx speech spch ipu trn turn orthography orthographic ortho`,
		tierWords:  `word wrd ort token wort wörter woord woorden mot palabra`,
		tierDoubtful: `default event noise sound background head hand face body action activity task topic context label tag type misc other extra
			pos ft fte ge gl gn mb ps nt tr trans free lit english eng tone stress accent break pause silence overlap laughter smile
			condition trial stimulus item phase section scene episode paragraph error language function backchannel vowel target lex tobi`,
		tierPhones: `phone phon phn phoneme phonetic phonemic ipa sampa syllable syll syl mau kan mas`,
		tierOther: `translation transl traduction traducción traduccion tradução übersetzung vertaling gloss glosses gls glosse morph morpheme lemma
			comment commentaire comentario kommentar note remark title gesture gest gaze blink nod eyebrow posture
			code coding sampling sample periodic random volubility xds vcm mwu prosody intonation pitch`,
	} {
		for word := range strings.FieldsSeq(words) {
			roles[word] = role
			if len(word) > 2 {
				roles[word+"s"] = role
			}
		}
	}
	return roles
}()

var tierNamePart = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+|\pL+|\d+`)

// tierNameRole splits a name such as "Ann - words" into its role and the rest, which says whose it is.
func tierNameRole(name string) (role tierRole, owner string) {
	switch strings.ToUpper(name) { // as WebMAUS names its words and their pronunciations
	case "ORT-MAU":
		return tierWords, ""
	case "KAN-MAU", "KAS-MAU":
		return tierOther, ""
	}
	owner = tierNamePart.ReplaceAllStringFunc(name, func(part string) string {
		if r := tierRoles[strings.ToLower(part)]; r != tierPlain {
			role = max(role, r)
			return ""
		}
		return part
	})
	return role, strings.TrimFunc(owner, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
}

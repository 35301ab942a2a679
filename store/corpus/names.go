package corpus

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// mediaFormats are the extensions that linger in the names of converted files.
var mediaFormats = []string{"wav", "mp3", "mp4", "m4a", "aac", "flac", "ogg", "oga", "opus", "aif", "aiff", "sph", "wma", "mov", "mkv", "webm", "avi"}

// roleWords say what kind of file a name belongs to, not which recording.
var roleWords = append([]string{"transcript", "transcription", "words", "diarization", "whisperx", "audio", "csv", "tsv", "txt", "rttm"}, mediaFormats...)

func extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// nameKey is what is left of a name to tell its recording by: both "Transcript Group 2"
// and "MP4 Group_2.mp4" give "group 2".
func nameKey(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(roleWords, word) }), " ")
}

// firstNumber is the first free-standing number of a key, or "". A key such as "group3 oct 15" is
// told apart by a number that does not stand free, so words of that kind before it count as part of it.
func firstNumber(key string) string {
	var numbered string
	for word := range strings.FieldsSeq(key) {
		if number, rest := cutNumber(word); rest == "" {
			return numbered + "#" + number
		}
		if strings.ContainsFunc(word, isDigit) {
			numbered += word + " "
		}
	}
	return ""
}

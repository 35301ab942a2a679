package transcript

import (
	"cmp"
	"time"
)

var assemblyAI = service{unit: time.Millisecond, firstChannel: 1}

// An assemblyResponse is an AssemblyAI transcript. With speakers or channels, its utterances repeat its words.
type assemblyResponse struct {
	assemblyPassage
	Utterances []assemblyPassage `json:"utterances"`
}

type assemblyPassage struct {
	Speaker jsonCell                `json:"speaker"`
	Channel jsonCell                `json:"channel"`
	Words   []located[assemblyWord] `json:"words"`
}

type assemblyWord struct {
	Start   jsonCell `json:"start"`
	End     jsonCell `json:"end"`
	Speaker jsonCell `json:"speaker"`
	Channel jsonCell `json:"channel"`
	Text    string   `json:"text"`
}

func readAssemblyAI(file *jsonFile, out *collector) error {
	if !file.isAssemblyAI() {
		return ErrNotTranscript
	}
	response, err := readResponse[assemblyResponse](file)
	if err != nil {
		return err
	}
	var words []serviceWord
	for _, utterance := range response.Utterances {
		words = utterance.appendWords(words)
	}
	if len(words) == 0 {
		words = response.appendWords(nil)
	}
	return assemblyAI.add(file, words, out)
}

// isAssemblyAI wants a key of the service's own, since others write much the same words in seconds.
func (f *jsonFile) isAssemblyAI() bool {
	keys := []string{"text", "start", "end", "confidence"}
	return (f.has("/words", keys...) || f.has("/utterances/words", keys...)) &&
		(f.has("", "audio_url") || f.has("", "audio_duration") || f.has("", "audio_channels") || f.has("", "acoustic_model") || f.has("", "id", "status"))
}

func (p assemblyPassage) appendWords(words []serviceWord) []serviceWord {
	for _, at := range p.Words {
		w := at.record
		words = append(words, serviceWord{voice{cmp.Or(p.Channel, w.Channel), cmp.Or(p.Speaker, w.Speaker)}, w.Start, w.End, w.Text, at.offset})
	}
	return words
}

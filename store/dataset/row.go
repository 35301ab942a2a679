// Package dataset writes labelled items out as a dataset of clips, and reads labels back
// from such a dataset or from the published interruption dataset.
package dataset

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"overtalk/overlap"
)

// ItemRow describes an item to other programs. Its times are the utterance's own, by which
// the item is known, even if an annotator moved the ends of its clip.
type ItemRow struct {
	Recording     string        `json:"recording"`
	Speaker       string        `json:"speaker"`
	StartMS       int64         `json:"start_ms"`
	EndMS         int64         `json:"end_ms"`
	Text          string        `json:"text"`
	Holder        string        `json:"holder"`
	HolderStartMS int64         `json:"holder_start_ms"`
	HolderEndMS   int64         `json:"holder_end_ms"`
	HolderText    string        `json:"holder_text"`
	Onset         overlap.Onset `json:"onset"`
	OverlapMS     int64         `json:"overlap_ms"`
}

// NewItemRow describes an item, classing its onset by the rule's thresholds.
func NewItemRow(recording string, item overlap.Item, rule overlap.Rule) ItemRow {
	said, held := item.Utterance(), item.Held()
	return ItemRow{
		Recording: recording, Speaker: said.Speaker, Text: said.Text,
		StartMS: said.Start.Milliseconds(), EndMS: said.End.Milliseconds(),
		Holder: held.Speaker, HolderText: held.Text,
		HolderStartMS: held.Start.Milliseconds(), HolderEndMS: held.End.Milliseconds(),
		Onset: rule.Onset(item), OverlapMS: item.Overlap().Duration().Milliseconds(),
	}
}

// clipRow is one row of an exported table. Hugging Face needs every key in every row with
// one type, so nothing is null or fractional.
type clipRow struct {
	FileName string `json:"file_name"`
	Label    string `json:"label,omitzero"` // only the paper layout blanks it, having its own key
	ItemRow
	Split         string            `json:"split"`
	ClipStartMS   int64             `json:"clip_start_ms"`
	ClipEndMS     int64             `json:"clip_end_ms"`
	OnsetInClipMS int64             `json:"onset_in_clip_ms"`
	Channel       int               `json:"channel"`
	Annotator     string            `json:"annotator"`
	Source        string            `json:"source"`
	Assisted      bool              `json:"assisted"`
	Answers       map[string]string `json:",embed"` //nolint:staticcheck // the option is that of our JSON library; a column for each scheme, named by the user

	entry *Entry
}

func newClipRow(c clip, rule overlap.Rule) clipRow {
	answers := make(map[string]string, len(c.Answers))
	for _, answer := range slices.Concat(c.Answers, c.Votes) {
		answers[answer.Column] = answer.Label
	}
	return clipRow{
		Answers: answers, entry: c.Entry,
		FileName: c.path, Label: c.Label.Name, ItemRow: NewItemRow(c.Recording, c.Item, rule), Split: c.Split,
		ClipStartMS: c.span.Start.Milliseconds(), ClipEndMS: c.span.End.Milliseconds(),
		OnsetInClipMS: (c.Item.Start - c.span.Start).Milliseconds(),
		Annotator:     c.Annotator, Source: c.Source, Assisted: c.Assisted, Channel: c.channel,
	}
}

// tableOptions let a recording be written although its file's name is not UTF-8.
var tableOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true))

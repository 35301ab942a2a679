package dataset

import (
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"overtalk/overlap"
)

const paperTable = "data.json"

var paperLayout = layout{
	name:       "paper",
	clipFolder: func(string) string { return "audio-and-transcripts/audio" },
	tables:     paperTables,
	tablePaths: []string{paperTable},
	usage:      "`data.json` has one row per clip. Its `classification` is the label, and `file_name` the clip's path.",
}

// paperRow has the published keys, all strings. They suit only GAP, with its numbered groups
// and tenths of a second, so the usual row follows.
type paperRow struct {
	GroupNumber    string `json:"groupNumber"`
	StartTime      string `json:"startTime"`
	SpeakerID      string `json:"speakerId"`
	Classification string `json:"classification"`
	clipRow
}

func paperTables(rows []clipRow) ([]file, error) {
	published := make([]paperRow, len(rows))
	for i, row := range rows {
		published[i] = paperRow{row.Recording, overlap.Clock(overlap.Millis(row.StartMS)), row.Speaker, row.Label, row}
		published[i].Label = "" // one label to edit, not two that can disagree
		if group, ok := GroupNumber(row.Recording); ok {
			published[i].GroupNumber = strconv.Itoa(group)
		}
	}
	content, err := json.Marshal(published, tableOptions, jsontext.WithIndent("    "))
	return []file{{paperTable, append(content, '\n')}}, err
}

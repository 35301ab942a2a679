package transcript_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"overtalk/overlap/transcript"
)

const gridLong = `File type = "ooTextFile"
Object class = "TextGrid"

xmin = -1
xmax = 4
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "TextTier"
        name = "beeps"
        xmin = -1
        xmax = 4
        points: size = 1
        points [1]:
            number = 2
            mark = "beep"
    item [2]:
        class = "IntervalTier"
        name = "Zoë"
        xmin = -1
        xmax = 4
        intervals: size = 2
        intervals [1]:
            xmin = -1
            xmax = 1.5
            text = "café ""olé""!
xmin = 3"
        intervals [2]:
            xmin = 1.5
            xmax = 4
            text = " "
`

const gridChronological = `"Praat chronological TextGrid text file"
0 4   ! Time domain.
2   ! Number of tiers, such as "3".
"TextTier" "beeps" 0 4
"IntervalTier" "Zoë" 0 4

! Zoë:
2 0 15e-1
    "café ""olé""! xmin = 3"
1 2
    "beep"`

func TestTextGridInManyForms(t *testing.T) {
	forms := []string{
		gridLong, gridChronological, strings.ReplaceAll(gridLong, "\n", "\r\n"), strings.ReplaceAll(gridLong, "1.5", "1,5"),
		strings.ReplaceAll(gridLong, " ", "\u00a0"),
		strings.ReplaceAll(gridLong, "xmax = ", "xmax="), strings.ReplaceAll(gridLong, "size = 2", "size = 1"),
		"File type = \"ooTextFile short\"\n\"TextGrid\"\n0\n4\n<exists>\n1\n\"IntervalTier\"\n\"Zoë\"\n0\n4\n1\n0\n1.5\n\"café \"\"olé\"\"! xmin = 3\"",
	}
	for _, e := range []encoding.Encoding{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), charmap.ISO8859_1} {
		encoded, _ := e.NewEncoder().String(gridLong)
		forms = append(forms, encoded)
	}
	for _, text := range forms {
		expect(t, "a.TextGrid", text, `Zoë 0 1500 café "olé"! xmin = 3`)
	}
}

func TestParseTextGridKeepsEveryTier(t *testing.T) {
	tiers, err := transcript.ParseTextGrid(gridLong)
	if err != nil || len(tiers) != 2 || !tiers[0].Points || tiers[0].Annotations[0].Text != "beep" || tiers[1].Annotations[0].Text != "café \"olé\"!\nxmin = 3" {
		t.Errorf("got %+v, %v", tiers, err)
	}
}

func TestBrokenTextGrids(t *testing.T) {
	cut, _, _ := strings.Cut(gridLong, "intervals [2]")
	tierExpectErrors(t, "a.TextGrid", map[string]string{
		cut: "line 29: the TextGrid stops before its end",
		strings.ReplaceAll(gridLong, `""olé""`, `"olé"`):          "line 27: a quote mark is out of place",
		strings.ReplaceAll(gridLong, "xmax = 1.5", "xmax = 1.5x"): `line 26: "1.5x" is not a time`,
		strings.ReplaceAll(gridChronological, "2 0 15", "3 0 15"): "line 8: there is no tier 3",
		tierGrid("Ann: 2 1 hm"):                                   "line 5: the utterance ends at",
		"ooBinaryFile\x08TextGrid\x00\x00\x00\x00@\xf3\xc0\x01":   "Save as text file",
		"File type = \"ooTextFile\"\nObject class = \"Pitch 1\"":  "not a transcript",
	})
}

func FuzzTextGrid(f *testing.F) {
	tierFuzz(f, "a.TextGrid", gridLong, gridChronological, tierGrid(tierAnn, tierGaze, "Ann words: 0 1 so", "Bob words: 0 1 no"))
}

package dataset

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func embeddingsIn(t *testing.T, text string) ([]Embedding, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vectors")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadEmbeddings(path)
}

const (
	embeddedObject = `{"recording":"a","speaker":"Blue","start_ms":1500,`
	embeddedHeader = "recording,speaker,start_ms,"
)

func TestEmbeddingsInEveryForm(t *testing.T) {
	for _, c := range [][2]string{
		{"line 2", "\n" + embeddedObject + `"label":"","flagged":false,"embedding":[0.5,-2,1e-3]}`},
		{"row 1", "[" + embeddedObject + `"label":"x","embedding":[[0.5, -2, 0.001]]}]`},
		{"line 1", embeddedObject + `"10":0.001,"8":0.5,"9":-2}`},
		{"line 2", embeddedHeader + "embedding\na,Blue,1500,\"[0.5, -2, 0.001]\"\n"},
		{"line 2", embeddedHeader + "Embedding\na,Blue,1500,[ 0.5 -2.  1.e-03]\n"},
		{"line 2", "Unnamed: 0," + embeddedHeader + "0,1,2\n7,a,Blue,1500,0.5,-2,0.001\n"},
		{"line 4", "Vectors\r\nRecording;Speaker;start_ms;V1;V2;V3\r\n;;\r\na;Blue;1500;0,5;-2;0,001\r\n"},
	} {
		got, err := embeddingsIn(t, c[1])
		want := []Embedding{{Vote{Where: c[0], Recording: "a", Speaker: "Blue", Start: 1500 * time.Millisecond}, []float64{0.5, -2, 0.001}}}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c[1], err, diff)
		}
	}
}

func TestBadEmbeddingsAreExplained(t *testing.T) {
	const first = embeddedObject + `"embedding":[1,2]}` + "\n"
	for text, want := range map[string]string{
		first + embeddedObject + `"embedding":[1]}`:       "line 2 has an embedding of length 1, but line 1 has one of length 2",
		first + embeddedObject + `"embedding":[1,null]}`:  `line 2: value 2 of the embedding, "null"`,
		first + embeddedObject + `"embedding":[1,NaN]}`:   "line 2 is not valid JSON",
		first + embeddedObject + `"embedding":[[1],[2]]}`: "one flat list",
		first + embeddedObject + `"embedding":null}`:      "line 2: the embedding is empty",
		first + embeddedObject + `"text":""}`:             "line 2: there is no embedding",
		first + `{"recording":"a","embedding":[1,2]}`:     "line 2 has no speaker",
		"[[1,2]]":                                     "line 1 is not a JSON object",
		embeddedHeader + "e0,e1\na,b,1,1,nan":         `line 2: value 2 of the embedding, "nan"`,
		embeddedHeader + "e0,e1\na,b,1,1":             `line 2: value 2 of the embedding, ""`,
		embeddedHeader + "embedding\na,b,1,[1 ... 2]": `"..."`,
		embeddedHeader + "embedding\na,b,1,[1,2]":     "line 2 has more cells",
		embeddedHeader + "e0,e1,f0,f1\na,b,1,1,2,3,4": `"e0" and "f0"`,
		embeddedHeader + "e0,e1\n":                    "holds no embeddings",
		"1,2\n3,4\n":                                  "right header",
	} {
		if _, err := embeddingsIn(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

package plot

import (
	"slices"
	"strings"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
	"overtalk/overlap"
)

func TestPitchPutsTonesAtTheirTimeAndHeight(t *testing.T) {
	const rate = 16000
	for _, seconds := range []int{1, 100} {
		n := seconds * rate
		samples := slices.Concat(make([]float32, n), testenv.Tone(100, 0.1, rate, n), testenv.Tone(400, 0.1, rate, n), testenv.Tone(220, 0.1, rate, n))
		clip := audio.Clip{Rate: rate, Start: time.Minute, Channels: [][]float32{samples}}
		var lines []string
		for _, row := range (Axis{overlap.Span{Start: clip.Start, End: clip.End()}, 24}).Pitch(clip, 3, nil) {
			for i := range row {
				row[i].style = nil
			}
			lines = append(lines, row.String())
		}
		want := "400 Hz      ⠉⠉⠉⠉⠉⠉      \n                  ⠒⠒⠒⠒⠒⠒\n100   ⣀⣀⣀⣀⣀⣀            "
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("tones of %d s:\n%s\nwant\n%s", seconds, got, want)
		}
	}
}

func TestPitchSaysWhenThereIsNone(t *testing.T) {
	for _, clip := range []audio.Clip{{}, {Rate: 8000, Channels: [][]float32{make([]float32, 8000)}}} {
		for _, end := range []time.Duration{0, time.Second, time.Hour} {
			if rows := (Axis{overlap.Span{End: end}, 20}).Pitch(clip, 2, nil); !strings.Contains(rows[1].String(), "no pitch") {
				t.Errorf("got %q", rows)
			}
		}
	}
}

func BenchmarkPitchOfFiveSeconds(b *testing.B) {
	recording, err := audio.Open(testenv.Data(b, "conversations/ami_tst00.wav"))
	if err != nil {
		b.Fatal(err)
	}
	defer recording.Close()
	axis := Axis{overlap.Span{End: 5 * time.Second}, 100}
	clip, err := recording.Read(axis.Start, axis.End)
	if err != nil {
		b.Fatal(err)
	}
	clip = clip.Resample(48000)
	for b.Loop() {
		axis.Pitch(clip, 6, nil)
	}
}

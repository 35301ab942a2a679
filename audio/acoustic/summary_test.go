package acoustic

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

// toneChange is a second of one tone, then a second of a higher one that is 20 dB louder, from 5 s on.
func toneChange(rate int, gain float64) audio.Clip {
	samples := slices.Concat(testenv.Tone(750, gain/10, rate, rate), testenv.Tone(2700, gain, rate, rate))
	return audio.Clip{Rate: rate, Start: 5 * time.Second, Channels: [][]float32{samples}}
}

func TestSummaryOfKnownTones(t *testing.T) {
	for _, rate := range []int{8000, 16000, 22050, 44100, 48000} {
		for _, gain := range []float64{1, 1e-4} {
			summary := Summarise(toneChange(rate, gain), 6*time.Second, 7*time.Second)
			for name, want := range map[string][2]float64{
				"level_over_lead_in": {20, 0.5}, "onset_level_change": {20, 0.5}, "level_spread": {0, 0.1}, "level_trend": {0, 0.1},
				"loud_share": {1, 0}, "centroid": {2700, 30}, "band_2000_3400": {0, 0.1}, "onset_centroid_change": {1950, 50},
			} {
				if got := summary[slices.Index(SummaryNames, name)]; !(math.Abs(got-want[0]) <= want[1]) {
					t.Errorf("%d Hz, gain %g: %s is %g, want %g", rate, gain, name, got, want[0])
				}
			}
		}
	}
}

func TestSummaryOfSpeechHardlyDependsOnTheRate(t *testing.T) {
	recording, err := audio.Open(testenv.QuietMeeting(t))
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Close()
	for onset := 20 * time.Second; onset < 100*time.Second; onset += 10 * time.Second {
		clip, err := recording.Read(onset-time.Second, onset+time.Second)
		if err != nil {
			t.Fatal(err)
		}
		want := Summarise(clip, onset, clip.End())
		for _, rate := range []int{8000, 22050, 48000} {
			for i, got := range Summarise(clip.Resample(rate), onset, clip.End()) {
				within := 1.0
				if strings.Contains(SummaryNames[i], "centroid") {
					within = 60
				}
				if !(math.Abs(got-want[i]) < within) {
					t.Errorf("%v at %d Hz: %s is %.2f, want %.2f", onset, rate, SummaryNames[i], got, want[i])
				}
			}
		}
	}
}

func TestSummaryIsNaNWhereUndefined(t *testing.T) {
	const onset, end = 6 * time.Second, 7 * time.Second
	all, clip := len(SummaryNames), toneChange(16000, 1)
	for name, c := range map[string]struct {
		summary []float64
		want    int
	}{
		"whole":      {Summarise(clip, onset, end), 0},
		"no lead-in": {Summarise(clip.Slice(onset, end), onset, end), 4},
		"no length":  {Summarise(clip, onset, onset), all},
		"silent":     {Summarise(toneChange(16000, 0), onset, end), all},
		"no clip":    {Summarise(audio.Clip{}, onset, end), all},
	} {
		if got := len(slices.DeleteFunc(slices.Clone(c.summary), func(v float64) bool { return !math.IsNaN(v) })); got != c.want || len(c.summary) != all {
			t.Errorf("%s: %v, want %d NaNs", name, c.summary, c.want)
		}
	}
}

func BenchmarkSummarise(b *testing.B) {
	clip := toneChange(44100, 1)
	for b.Loop() {
		Summarise(clip, 6*time.Second, 7*time.Second)
	}
}

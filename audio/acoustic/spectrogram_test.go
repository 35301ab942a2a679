package acoustic

import (
	"math"
	"slices"
	"testing"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

func TestAToneHasItsBandAndLevelAtAnyRate(t *testing.T) {
	for _, rate := range []int{8000, 16000, 22050, 44100, 48000, 192000} {
		for _, hertz := range []float64{625, 1125, 3125} {
			tone := testenv.Tone(hertz, 0.1*math.Sqrt2, rate, rate)
			bands := min(topHertz, rate/2) / 250
			wantLevel := -20 + 20*math.Log10(hertz/1000)
			for _, levels := range Spectrogram(audio.Clip{Rate: rate, Channels: [][]float32{tone, tone}}, 5, bands) {
				level := slices.Max(levels)
				if band := slices.Index(levels, level); band != int(hertz/250) || math.Abs(level-wantLevel) > 2.5 || levels[8] > level-30 {
					t.Fatalf("%v Hz at rate %d, want %.1f dB: %.0f", hertz, rate, wantLevel, levels)
				}
			}
		}
	}
}

func TestNoSoundIsSilence(t *testing.T) {
	for _, clip := range []audio.Clip{{}, {Rate: 48000, Channels: [][]float32{{0}}}} {
		for _, levels := range Spectrogram(clip, 3, 200) {
			if slices.Max(levels) != silence {
				t.Errorf("%v gives %v", clip, levels)
			}
		}
	}
}

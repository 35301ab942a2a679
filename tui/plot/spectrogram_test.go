package plot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
	"overtalk/overlap"
)

func TestSpectrogramPutsSoundsAtTheirTimeAndPitch(t *testing.T) {
	const rate = 16000
	samples := slices.Concat(testenv.Tone(600, 0.14, rate, rate), make([]float32, rate), testenv.Tone(4400, 0.14, rate, rate))
	clip := audio.Clip{Rate: rate, Start: time.Minute, Channels: [][]float32{samples}}
	for span, want := range map[overlap.Span]string{
		{Start: 60 * time.Second, End: 63 * time.Second}: "....##/....../....../##....",
		{Start: 60 * time.Second, End: 61 * time.Second}: "....../....../....../######",
		{Start: 70 * time.Second, End: 71 * time.Second}: "....../....../....../......",
	} {
		var marked []string
		for _, row := range (Axis{span, 6}).Spectrogram(clip, 4, nil) {
			marked = append(marked, strings.Map(func(glyph rune) rune {
				if glyph == ' ' {
					return '.'
				}
				return '#'
			}, row.String()))
		}
		if got := strings.Join(marked, "/"); got != want {
			t.Errorf("%v is %s, want %s", span, got, want)
		}
	}
}

func BenchmarkSpectrogram(b *testing.B) {
	for _, seconds := range []int{5, 60} {
		tone := testenv.Tone(440, 0.14, 48000, seconds*48000)
		clip := audio.Clip{Rate: 48000, Channels: [][]float32{tone, tone}}
		axis := Axis{overlap.Span{End: clip.End()}, 200}
		b.Run(fmt.Sprint(seconds, "s"), func(b *testing.B) {
			for b.Loop() {
				axis.Spectrogram(clip, 13, nil)
			}
		})
		b.Run(fmt.Sprint(seconds, "s-waveform"), func(b *testing.B) {
			for b.Loop() {
				axis.Waveform(clip, 13, nil)
			}
		})
	}
}

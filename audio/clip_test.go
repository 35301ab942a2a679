package audio_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

func monoClip(rate int, samples []float32) audio.Clip {
	return audio.Clip{Rate: rate, Channels: [][]float32{samples}}
}

func TestSampleIndexRoundsHalvesUp(t *testing.T) {
	for at, want := range map[time.Duration]int64{
		0: 0, 4 * ms: 176, 5 * ms: 221, -5 * ms: -220, -6 * ms: -265, 1000*time.Hour + 5*ms: 158760000221,
	} {
		if got := audio.SampleIndex(at, 44100); got != want {
			t.Errorf("%v is sample %d, want %d", at, got, want)
		}
	}
}

func TestSliceEqualsReadingThatSpan(t *testing.T) {
	recording := open(t, testenv.Data(t, "wav/goaudio_bwf.wav"))
	const from, to = -15 * ms, 175 * ms
	clip := read(t, recording, from, to)
	for start := from - 20*ms; start < to+20*ms; start += ms {
		end := start + 15*ms
		want := read(t, recording, min(max(start, from), to), min(max(end, from), to))
		if !slices.Equal(clip.Slice(start, end).Channels[0], want.Channels[0]) {
			t.Fatalf("the slice from %v differs", start)
		}
	}
}

func TestMonoIsTheMean(t *testing.T) {
	stereo := audio.Clip{Rate: 8000, Channels: [][]float32{{1, 0.5}, {0, -0.5}}}
	if got := stereo.Mono().Channels; len(got) != 1 || !slices.Equal(got[0], []float32{0.5, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestResampleKeepsWhatFitsAndDropsTheRest(t *testing.T) {
	for _, rates := range [][2]int{{44100, 16000}, {48000, 8000}, {16000, 44100}, {44101, 16000}, {8000, 48001}} {
		from, to := rates[0], rates[1]
		resampled := func(hertz float64) []float32 {
			clip := monoClip(from, testenv.Tone(hertz, 1, from, from))
			return clip.Slice(35*ms, time.Second).Resample(to).Slice(100*ms, 900*ms).Channels[0]
		}
		nyquist := float64(min(from, to)) / 2
		residue := resampled(0.8 * nyquist)
		for i, ideal := range monoClip(to, testenv.Tone(0.8*nyquist, 1, to, to)).Slice(100*ms, 900*ms).Channels[0] {
			residue[i] -= ideal
		}
		if level := testenv.Level(residue); level > -65 {
			t.Errorf("%d to %d Hz: the error is at %.0f dBFS", from, to, level)
		}
		if level := testenv.Level(resampled(1.01 * nyquist)); from > to && level > -70 {
			t.Errorf("%d to %d Hz: the alias is at %.0f dBFS", from, to, level)
		}
	}
}

func TestLevelledSpeechIsComfortable(t *testing.T) {
	for _, path := range []string{testenv.QuietMeeting(t), testenv.Data(t, "conversations/ami_tst00.wav")} {
		recording := open(t, path)
		for start := time.Duration(0); start+5*time.Second <= recording.Duration(); start += 5 * time.Second {
			level := testenv.Level(read(t, recording, start, start+5*time.Second).Levelled().Channels[0])
			if level < -30 || level > -14 {
				t.Errorf("%s from %v: %.1f dBFS with its pauses", path, start, level)
			}
		}
	}
}

func TestAccidentsDoNotChangeTheLevelOfSpeech(t *testing.T) {
	speech := read(t, open(t, testenv.QuietMeeting(t)), 30*time.Second, 35*time.Second).Mono()
	speechLevel := func(clip audio.Clip) float64 {
		return testenv.Level(clip.Levelled().Slice(clip.Start+time.Second, clip.End()).Channels[0])
	}
	for name, spoil := range map[string]func([]float32){
		"click":  func(s []float32) { s[100] = 1 },
		"cough":  func(s []float32) { copy(s, testenv.Tone(300, 0.5, speech.Rate, speech.Rate*3/10)) },
		"broken": func(s []float32) { copy(s, []float32{float32(math.NaN()), float32(math.Inf(1)), -math.MaxFloat32}) },
		"offset": func(s []float32) {
			for i := range s {
				s[i] += 0.01
			}
		},
	} {
		spoilt := slices.Clone(speech.Channels[0])
		spoil(spoilt)
		if change := speechLevel(monoClip(speech.Rate, spoilt)) - speechLevel(speech); !(math.Abs(change) < 2) {
			t.Errorf("%s changes the speech by %.1f dB", name, change)
		}
	}
}

func TestOneShortWordInSilenceSetsTheLevel(t *testing.T) {
	samples := testenv.Tone(100, 0.0001, 8000, 24000)
	copy(samples, testenv.Tone(300, 0.01, 8000, 1600))
	if level := testenv.Level(monoClip(8000, samples).Levelled().Channels[0][:1600]); math.Abs(level+20) > 1 {
		t.Errorf("the word is at %.1f dBFS", level)
	}
}

func TestSilenceStaysSilent(t *testing.T) {
	for _, frames := range []int{0, 1, 8000} {
		if got := monoClip(8000, make([]float32, frames)).Levelled(); !slices.Equal(got.Channels[0], make([]float32, frames)) {
			t.Errorf("%d silent samples changed", frames)
		}
	}
}

func TestChannelKeepsItsTimesAndSharesItsSamples(t *testing.T) {
	clip := audio.Clip{Rate: 8000, Start: time.Minute, Channels: [][]float32{{1, 2}, {3, 4}, {5, 6}}}
	got := clip.Channel(1)
	if len(got.Channels) != 1 || &got.Channels[0][0] != &clip.Channels[1][0] || got.Start != clip.Start || got.End() != clip.End() {
		t.Errorf("got %v", got)
	}
}

package acoustic

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

// vowel is synthetic: glottal pulses whose flow is t² - t³ while open, through three formants.
type vowel struct {
	hertz, jitter, open float64
	formants            [3]float64
}

var ah, eh, ee = [3]float64{730, 1090, 2440}, [3]float64{530, 1840, 2480}, [3]float64{300, 2290, 3010}

// second gives a second of the vowel, and the local jitter that its periods happened to have.
func (v vowel) second(rate int) (samples []float32, jitter float64) {
	const fine = 96000
	random, wave := rand.New(rand.NewPCG(1, 2)), make([]float64, fine)
	period, open := fine/v.hertz, v.open*fine/v.hertz
	var gaps []float64
	for closure := period; closure < fine; closure += gaps[len(gaps)-1] {
		for i := int(closure-open) + 1; float64(i) < closure; i++ {
			phase := 1 - (closure-float64(i))/open
			wave[i] += 2*phase - 3*phase*phase // the lips pass on the flow's slope
		}
		gaps = append(gaps, period*(1+v.jitter*3*(random.Float64()-0.5)))
	}
	for i, gap := range gaps[1:] {
		jitter += math.Abs(gap-gaps[i]) / period / float64(len(gaps)-1)
	}
	for _, hertz := range v.formants {
		radius := math.Exp(-math.Pi * (60 + hertz/25) / fine)
		a, b := 2*radius*math.Cos(2*math.Pi*hertz/fine), -radius*radius
		for i := 2; i < fine; i++ {
			wave[i] = (1-a-b)*wave[i] + a*wave[i-1] + b*wave[i-2]
		}
	}
	for _, sample := range wave {
		samples = append(samples, float32(sample/10))
	}
	return audio.Clip{Rate: fine, Channels: [][]float32{samples}}.Resample(rate).Channels[0], jitter
}

func measured(t testing.TB, recording *audio.Recording, words ...Word) [][]float64 {
	t.Helper()
	rows, err := MeasureWords(t.Context(), recording, words, nil)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func wordsThroughout(length time.Duration) []Word {
	const each = 300 * time.Millisecond
	words := make([]Word, length/each)
	for i := range words {
		words[i] = Word{Start: time.Duration(i) * each, End: time.Duration(i+1) * each}
		if i+1 < len(words) {
			words[i].Next = &words[i+1]
		}
	}
	return words
}

func expect(t *testing.T, row []float64, name string, want, tolerance float64) {
	t.Helper()
	if got := row[slices.Index(WordNames, name)]; math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance {
		t.Errorf("%s is %.4f, want %.4f ± %.4f", name, got, want, tolerance)
	}
}

func (v vowel) measure(t *testing.T) (row []float64, jitter float64) {
	samples, jitter := v.second(16000)
	recording, _ := saveSound(t, 16000, samples)
	return measured(t, recording, Word{Start: 30 * time.Millisecond, End: 970 * time.Millisecond})[0], jitter
}

func TestSyntheticPitchAndJitterAreMeasuredBack(t *testing.T) {
	for _, formants := range [][3]float64{ah, eh, ee} {
		for _, hertz := range []float64{80, 120, 210, 330, 550} {
			for _, jitter := range []float64{0, 0.01, 0.03} {
				if jitter > 0.01 && hertz > 120 && formants != ah {
					continue // so rough a voice can be read an octave low, as it is by Praat
				}
				v := vowel{hertz, jitter, 0.6, formants}
				t.Run(fmt.Sprint(v), func(t *testing.T) {
					row, jitter := v.measure(t)
					expect(t, row, "f0_median_hz", hertz, max(0.005, 1.2*v.jitter)*hertz)
					// In a higher voice one pulse still rings in the next, by an amount that depends on the vowel.
					if hertz <= 120 {
						expect(t, row, "jitter_local", jitter, 0.001+0.15*jitter)
					} else if formants == ah {
						expect(t, row, "jitter_local", jitter, 0.003+0.25*jitter)
					}
				})
			}
		}
	}
}

func TestSyntheticOpenQuotientIsMeasuredBack(t *testing.T) {
	// The first formant must lie well above the second harmonic.
	for formants, pitches := range map[[3]float64][]float64{ah: {80, 120, 160, 210}, eh: {80, 120, 160, 210}, ee: {80, 120}} {
		for _, hertz := range pitches {
			tolerance, last := 0.18, 0.0
			if hertz <= 120 {
				tolerance = 0.13
			}
			for _, open := range []float64{0.4, 0.5, 0.6, 0.8} {
				v := vowel{hertz, 0.005, open, formants}
				t.Run(fmt.Sprint(v), func(t *testing.T) {
					row, _ := v.measure(t)
					expect(t, row, "open_quotient", open, tolerance)
					got := row[slices.Index(WordNames, "open_quotient")]
					if got <= last {
						t.Errorf("%.3f is no more than the %.3f of a tighter voice", got, last)
					}
					last = got
				})
			}
		}
	}
}

func TestPitchIsTheSameAtAnyRateAndLevel(t *testing.T) {
	for _, rate := range []int{4000, 6000, 8000, 11025, 44100, 48000} {
		for _, gain := range []float32{1e-4, 1} {
			samples, _ := vowel{140, 0.005, 0.6, eh}.second(rate)
			samples = append(samples, make([]float32, rate)...)
			for i := range samples {
				samples[i] *= gain
			}
			samples[rate*3/2] = float32(math.NaN())
			pitch := TrackPitch(audio.Clip{Rate: rate, Start: time.Minute, Channels: [][]float32{samples, samples}})
			if len(pitch.Hertz) != 200 {
				t.Fatalf("%d frames in 2 s at %d Hz", len(pitch.Hertz), rate)
			}
			for i, hertz := range pitch.Hertz {
				at := (pitch.time(i) - time.Minute).Seconds()
				if at > 0.03 && at < 0.98 && math.Abs(hertz-140) > 2 || at > 1.02 && hertz != 0 {
					t.Fatalf("rate %d, gain %v: %.1f Hz at %.3f s", rate, gain, hertz, at)
				}
			}
		}
	}
}

func TestNoiseAndNothingHaveNoPitch(t *testing.T) {
	noise, random := make([]float32, 32000), rand.New(rand.NewPCG(1, 1))
	for i := range noise {
		noise[i] = random.Float32()
	}
	for _, channels := range [][][]float32{nil, {{}}, {noise[:200]}, {noise}, {make([]float32, 9000)}} {
		if pitch := TrackPitch(audio.Clip{Rate: 16000, Channels: channels}); slices.Max(append(pitch.Hertz, 0)) > 0 {
			t.Errorf("got %v", pitch.Hertz)
		}
	}
}

func TestFeaturesAcrossABoundary(t *testing.T) {
	const rate = 16000
	fading, _ := vowel{120, 0, 0.6, ah}.second(rate)
	rising, _ := vowel{180, 0, 0.6, ah}.second(rate)
	for i := range fading {
		fading[i] *= float32(math.Pow(10, -float64(i)/rate*10/20))
		rising[i] *= float32(math.Pow(10, (float64(i)/rate-1)*15/20))
	}
	recording, _ := saveSound(t, rate, make([]float32, 31*rate), slices.Concat(make([]float32, 28*rate), fading, make([]float32, rate), rising))
	ms := func(start, end time.Duration, channel int, next *Word) Word {
		return Word{start * time.Millisecond, end * time.Millisecond, next, channel}
	}
	next := ms(30100, 30500, 2, nil)
	rows := measured(t, recording, ms(28500, 28900, 2, &next), ms(28500, 29000, 0, nil),
		ms(28500, 28900, 1, &next), ms(29300, 29600, 2, nil), ms(40000, 40300, 2, nil), ms(99000, 99300, 2, nil))
	expect(t, rows[0], "energy_slope", -10, 0.5)
	expect(t, rows[0], "energy_slope_difference", -25, 1)
	expect(t, rows[0], "f0_ratio", math.Log(120.0/180), 0.01)
	expect(t, rows[0], "energy_drop", 0, 1)
	expect(t, rows[1], "energy_drop", 40, 15)
	expect(t, rows[1], "f0_ratio", math.NaN(), 0)
	for _, silent := range rows[2:] {
		for _, name := range WordNames {
			expect(t, silent, name, math.NaN(), 0)
		}
	}
}

func TestAWordIsMeasuredAlikeAloneAndAmongOthers(t *testing.T) {
	recording := openSound(t, testenv.QuietMeeting(t))
	words, done := wordsThroughout(recording.Duration()), 0
	all, err := MeasureWords(t.Context(), recording, words, func(n int) { done = n })
	if err != nil || done != len(words) {
		t.Fatalf("%d of %d done: %v", done, len(words), err)
	}
	for i := 0; i < len(words); i += 33 {
		if alone := measured(t, recording, words[i])[0]; fmt.Sprint(alone) != fmt.Sprint(all[i]) {
			t.Errorf("word %d: %v alone, %v among others", i, alone, all[i])
		}
	}
}

func TestMeasuringStopsOnAMissingChannelOrWhenCancelled(t *testing.T) {
	recording, _ := saveSound(t, 8000, make([]float32, 8000))
	if _, err := MeasureWords(t.Context(), recording, []Word{{Channel: 2}}, nil); err == nil {
		t.Error("measured channel 2 of 1")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := MeasureWords(ctx, recording, []Word{{}}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

package audio_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-audio/wav"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

func write(t testing.TB, recording *audio.Recording, start, end time.Duration, conv audio.Conversion) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "clip.wav"))
	check(t, err)
	check(t, recording.WriteWAV(file, start, end, conv))
	check(t, file.Close())
	return file.Name()
}

func TestCopiesArePaddedWithTheirEncodingsOwnSilence(t *testing.T) {
	for _, name := range []string{"scipy_pcm8_stereo.wav", "speech_alaw_sox.wav", "speech_ulaw_sox.wav"} {
		clip := readAll(t, write(t, open(t, testenv.Data(t, "wav/"+name)), -time.Second, 0, audio.Conversion{}))
		if level := testenv.Level(clip.Channels[0]); level > -70 {
			t.Errorf("%s: the padding is at %.0f dBFS", name, level)
		}
	}
}

func TestAConversionThatChangesNothingKeepsTheSamples(t *testing.T) {
	recording := open(t, testenv.Data(t, "wav/scipy_pcm32_ext.wav"))
	got := readAll(t, write(t, recording, 0, 50*ms, audio.Conversion{Mono: true, Rate: recording.Rate}))
	if !slices.Equal(got.Channels[0], read(t, recording, 0, 50*ms).Channels[0]) {
		t.Error("the samples changed")
	}
}

func TestConvertedClipsHaveNoSeamsOrEdges(t *testing.T) {
	for name, want := range map[string]struct{ rate, bits int }{
		"conversations/ami_tst00.wav":       {11025, 24},
		"wav/speech_pcm16_stereo.wav":       {44100, 16},
		"wav/wavinfo_sounddevices.wav":      {16000, 24},
		"wav/goaudio_listChunkInHeader.wav": {44100, 24},
	} {
		t.Run(name, func(t *testing.T) {
			const start, end = 123 * ms, 12345 * ms
			recording := open(t, testenv.Data(t, name))
			file, err := os.Open(write(t, recording, start, end, audio.Conversion{Mono: true, Rate: want.rate}))
			check(t, err)
			defer file.Close()
			got, err := wav.NewDecoder(file).FullPCMBuffer()
			check(t, err)
			frames := int(audio.SampleIndex(end, want.rate) - audio.SampleIndex(start, want.rate))
			if got.Format.SampleRate != want.rate || got.SourceBitDepth != want.bits || len(got.Data) != frames {
				t.Fatalf("%d samples of %d bits at %d Hz, want %d of %+v", len(got.Data), got.SourceBitDepth, got.Format.SampleRate, frames, want)
			}
			whole := read(t, recording, 0, end+time.Second).Mono().Resample(want.rate)
			for i, sample := range whole.Slice(start, end).Channels[0] {
				if exact := math.Ldexp(float64(sample), want.bits-1); math.Abs(float64(got.Data[i])-exact) > 1 {
					t.Fatalf("sample %d is %d, want %.1f", i, got.Data[i], exact)
				}
			}
		})
	}
}

func TestWriteFailuresAreReported(t *testing.T) {
	path := save(t, countingWAV(100))
	readOnly, err := os.Open(path)
	check(t, err)
	defer readOnly.Close()
	for _, rate := range []int{0, 8000, 16} {
		if open(t, path).WriteWAV(readOnly, 0, 50*ms, audio.Conversion{Rate: rate}) == nil {
			t.Errorf("no error at a rate of %d", rate)
		}
	}
}

// BenchmarkWriteWAV cuts 2 s clips, and compares that with writing as many bytes from memory.
func BenchmarkWriteWAV(b *testing.B) {
	recording := open(b, testenv.Data(b, "conversations/sample.wav"))
	path, content := filepath.Join(b.TempDir(), "clip.wav"), make([]byte, 2*recording.Rate*2)
	timed := func(fill func(*os.File) error) time.Duration {
		began := time.Now()
		file, err := os.Create(path)
		check(b, err)
		check(b, fill(file))
		check(b, file.Close())
		defer os.Remove(path)
		return time.Since(began)
	}
	for name, conv := range map[string]audio.Conversion{"copy": {}, "resample": {Rate: 8000}} {
		b.Run(name, func(b *testing.B) {
			var ours, plain time.Duration
			for b.Loop() {
				ours += timed(func(file *os.File) error { return recording.WriteWAV(file, time.Second, 3*time.Second, conv) })
				plain += timed(func(file *os.File) error { _, err := file.Write(content); return err })
			}
			b.ReportMetric(float64(ours.Microseconds())/float64(b.N), "µs/clip")
			b.ReportMetric(float64(ours)/float64(plain), "x-plain-write")
		})
	}
}

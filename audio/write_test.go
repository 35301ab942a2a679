package audio_test

import (
	"math"
	"os"
	"os/exec"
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

func TestOneChannelIsCopiedInItsOwnEncoding(t *testing.T) {
	ffmpeg := testenv.Program(t, "ffmpeg")
	run := func(args ...string) []byte {
		out, err := exec.CommandContext(t.Context(), ffmpeg, append([]string{"-v", "error"}, args...)...).Output()
		check(t, err)
		return out
	}
	for _, format := range []string{"mulaw", "s16le", "s24le", "s32le", "f32le"} {
		path := filepath.Join(t.TempDir(), "three.wav")
		run("-f", "lavfi", "-i", "aevalsrc=sin(900*t)|sin(2000*t)/2|sin(3100*t)/3:s=11000:d=20", "-c:a", "pcm_"+format, path)
		stored := run("-i", path, "-c:a", "copy", "-f", format, "-")
		width := len(stored) / (3 * 220_000)
		var want []byte
		for frame := 11; frame < 209_000; frame++ {
			want = append(want, stored[(3*frame+1)*width:][:width]...)
		}
		clip := write(t, open(t, path), ms, 19*time.Second, audio.Conversion{Channel: 2})
		if !slices.Equal(run("-i", clip, "-c:a", "copy", "-f", format, "-"), want) || open(t, clip).Channels != 1 {
			t.Errorf("%s: the clip is not the second channel", format)
		}
	}
}

func TestOneChannelOfTracksOrResampled(t *testing.T) {
	law := testenv.Data(t, "wav/speech_ulaw_sox.wav")
	tracks, err := audio.Source{{Path: save(t, countingWAV(100))}, {Path: law}}.Open()
	check(t, err)
	defer tracks.Close()
	both := open(t, write(t, tracks, 0, time.Second, audio.Conversion{}))
	want := read(t, both, 0, 2*time.Second).Channel(1)
	if got := readAll(t, write(t, tracks, 0, time.Second, audio.Conversion{Channel: 2})); !slices.Equal(got.Channels[0], want.Slice(0, time.Second).Channels[0]) {
		t.Error("the clip is not the second track")
	}
	got := readAll(t, write(t, both, 0, time.Second, audio.Conversion{Channel: 2, Rate: 4000}))
	if !slices.EqualFunc(got.Channels[0], want.Resample(4000).Slice(0, time.Second).Channels[0], func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
		t.Error("the resampled clip is not the second channel")
	}
	if both.WriteWAV(nil, 0, ms, audio.Conversion{Channel: 3}) == nil {
		t.Error("no error for a channel that is not there")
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
	track := audio.Track{Path: testenv.Data(b, "conversations/sample.wav")}
	pair, err := audio.Source{track, track}.Open()
	check(b, err)
	defer pair.Close()
	mono, stereo := open(b, track.Path), open(b, write(b, pair, 0, 4*time.Second, audio.Conversion{}))
	path, content := filepath.Join(b.TempDir(), "clip.wav"), make([]byte, 2*mono.Rate*2)
	timed := func(fill func(*os.File) error) time.Duration {
		began := time.Now()
		file, err := os.Create(path)
		check(b, err)
		check(b, fill(file))
		check(b, file.Close())
		defer os.Remove(path)
		return time.Since(began)
	}
	for name, conv := range map[string]audio.Conversion{"copy": {}, "resample": {Rate: 8000}, "channel": {Channel: 2}} {
		recording := mono
		if conv.Channel != 0 {
			recording = stereo
		}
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

package acoustic

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

func saveSound(t testing.TB, rate int, channels ...[]float32) (*audio.Recording, string) {
	t.Helper()
	data := audio.PCM16Header(audio.Info{Rate: rate, Channels: len(channels), Frames: int64(len(channels[0]))})
	for i := range channels[0] {
		for _, samples := range channels {
			data = binary.LittleEndian.AppendUint16(data, uint16(int16(math.Round(float64(samples[i])*32767))))
		}
	}
	path := filepath.Join(t.TempDir(), "sound.wav")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	recording, err := audio.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { recording.Close() })
	return recording, path
}

func energies(t testing.TB, recording *audio.Recording, window time.Duration) []float64 {
	t.Helper()
	got, err := Energies(t.Context(), recording, window, nil)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestEnergiesKeepToTheBand(t *testing.T) {
	for _, rate := range []int{8000, 11025, 16000, 22050, 44100, 48000} {
		for hertz, want := range map[float64][2]float64{
			20: {-200, -70}, 40: {-200, -45}, 50: {-200, -25}, 65: {-1, 1}, 200: {-1, 1}, 1000: {-1, 1}, 2900: {-1.5, 1}, 3900: {-200, -10}, 7000: {-200, -30},
		} {
			if hertz > float64(rate)/2 {
				continue
			}
			recording, _ := saveSound(t, rate, testenv.Tone(hertz, 0.5, rate, 3*rate))
			if gain := 10 * math.Log10(energies(t, recording, 1500*time.Millisecond)[1]/0.125); gain < want[0] || gain > want[1] {
				t.Errorf("%v Hz at a rate of %d: %.1f dB, want %v", hertz, rate, gain, want)
			}
		}
	}
}

func TestSpeechBeatsLouderRumble(t *testing.T) {
	meeting, err := audio.Open(testenv.QuietMeeting(t))
	if err != nil {
		t.Fatal(err)
	}
	defer meeting.Close()
	clip, err := meeting.Read(30*time.Second, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	speech := clip.Mono().Levelled().Channels[0]
	for i := range speech {
		speech[i] /= 20
	}
	for _, hertz := range []float64{15, 30, 45} {
		rumble := testenv.Tone(hertz, 0.3, clip.Rate, 2*len(speech))
		if louder := testenv.Level(rumble) - testenv.Level(speech); louder < 30 {
			t.Fatalf("the rumble is only %.0f dB louder", louder)
		}
		recording, _ := saveSound(t, clip.Rate, slices.Concat(rumble, speech, rumble))
		if got := energies(t, recording, 30*time.Second); slices.Max(got) != got[2] {
			t.Errorf("rumble at %v Hz wins: %v", hertz, got)
		}
	}
}

func TestEnergiesSumChannelsOverWholeWindows(t *testing.T) {
	tone := testenv.Tone(500, 0.5, 8000, 200*8000)
	recording, _ := saveSound(t, 8000, tone, slices.Concat(make([]float32, 70*8000), tone[70*8000:]))
	var reports []int
	got, err := Energies(t.Context(), recording, 7*time.Second, func(done, _ int) { reports = append(reports, done) })
	if err != nil || len(got) != 28 || !slices.IsSorted(reports) || reports[len(reports)-1] != 28 {
		t.Fatalf("got %d windows, progress %v, %v", len(got), reports, err)
	}
	for i, energy := range got {
		if want := got[0] * float64(min(2, 1+i/10)); math.Abs(energy/want-1) > 0.01 {
			t.Errorf("window %d: got %v, want %v", i, energy, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Energies(ctx, recording, time.Second, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func BenchmarkEnergiesAgainstSox(b *testing.B) {
	sox := testenv.Program(b, "sox")
	for _, rate := range []int{16000, 48000} {
		b.Run(fmt.Sprint(rate), func(b *testing.B) {
			noise, random := make([]float32, 600*rate), rand.New(rand.NewPCG(1, 1))
			for i := range noise {
				noise[i] = random.Float32()/5 - 0.1
			}
			recording, path := saveSound(b, rate, noise)
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				energies(b, recording, 30*time.Second)
				between := time.Now()
				if out, err := exec.Command(sox, path, "-n", "highpass", "50", "lowpass", "3000", "stat").CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				ours, theirs = ours+between.Sub(start), theirs+time.Since(between)
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirs)/float64(ours), "x-sox")
		})
	}
}

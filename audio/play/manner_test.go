//go:build unix

package play

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

// measureTone gives the pitch and length of the one tone among some samples, from its rises through zero.
func measureTone(samples []float32, rate int) (hertz, seconds float64) {
	var rises []int
	below := false
	for i, sample := range samples {
		if below && sample > 0.02 {
			rises, below = append(rises, i), false
		}
		below = below || sample < -0.02
	}
	seconds = float64(rises[len(rises)-1]-rises[0]) / float64(rate)
	return float64(len(rises)-1) / seconds, seconds
}

func TestSpeedChangesLengthButNotPitch(t *testing.T) {
	for _, rate := range []int{8000, 16000, 44100, 96000} {
		for _, speed := range []float64{0.5, 0.75, 1.5, 2} {
			clip := audio.Clip{Rate: rate, Channels: [][]float32{testenv.Tone(440, 0.14, rate, rate)}}
			got := piped(t, clip, 0, speed).Channels[0]
			hertz, seconds := measureTone(got, rate)
			change := testenv.Level(got) - testenv.Level(clip.Channels[0])
			if math.Abs(hertz-440) > 2 || math.Abs(seconds-1/speed) > 0.01 || math.Abs(change) > 0.1 {
				t.Errorf("rate %d at %v times: %.1f Hz for %.3f s, changed by %.2f dB", rate, speed, hertz, seconds, change)
			}
		}
	}
}

func TestSpeechKeepsItsTimingAndItsChannelsInStep(t *testing.T) {
	clip := readClip(t, testenv.QuietMeeting(t), 30*time.Second, 36*time.Second).Mono().Levelled()
	inverse := slices.Clone(clip.Channels[0])
	for i := range inverse {
		inverse[i] *= -1
	}
	clip.Channels = append(clip.Channels, inverse) // their mean is silent, so it cannot guide the splices
	plain := piped(t, clip, 0, 1)
	for _, speed := range []float64{0.5, 2} {
		got := piped(t, clip, 0, speed)
		if difference := testenv.Level(got.Mono().Channels[0]); difference > -80 {
			t.Errorf("at %v times the channels differ by %.0f dBFS", speed, difference)
		}
		const parts = 20
		level := func(c audio.Clip, part int) float64 {
			return testenv.Level(c.Channels[0][part*c.Frames()/parts : (part+1)*c.Frames()/parts])
		}
		for part := range parts {
			if change := level(got, part) - level(plain, part); math.Abs(change) > 2 {
				t.Errorf("at %v times part %d changed by %.1f dB", speed, part, change)
			}
		}
	}
}

func TestClipsShorterThanASpliceAreStretched(t *testing.T) {
	for _, length := range []time.Duration{ms / 16, ms, 16 * ms, 31 * ms} {
		clip := tone(440, length)
		if slow, fast := piped(t, clip, 0, 0.5).Frames(), piped(t, clip, 0, 2).Frames(); slow != 2*clip.Frames() || fast != (clip.Frames()+1)/2 {
			t.Errorf("%d frames became %d and %d", clip.Frames(), slow, fast)
		}
	}
}

func TestOutsidePlayerLoopsUntilStopped(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	rounds := func() int { content, _ := os.ReadFile(log); return len(content) }
	player := newPlayer(t, `sh -c 'cat > /dev/null; printf . >> "$0"' `+log)
	player.Play(tone(440, 10*ms), Manner{Loop: true})
	testenv.Eventually(t, "a second round", func() bool { return rounds() >= 2 && player.Status().Playing })
	player.Stop()
	time.Sleep(50 * ms)
	before := rounds()
	time.Sleep(loopGap + 100*ms)
	if rounds() != before {
		t.Error("it went on after the stop")
	}
}

func TestAFailureEndsALoop(t *testing.T) {
	t.Setenv("SSH_TTY", "/dev/pts/1")
	player := newPlayer(t, "false")
	player.Play(tone(440, 10*ms), Manner{Loop: true})
	if status := waitForEnd(t, player); status.Err == nil || status.Err.Error() == errOverSSH.Error() {
		t.Errorf("want the player's own failure: %+v", status)
	}
}

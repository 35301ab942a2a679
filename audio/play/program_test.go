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

// piped is what an outside player receives.
func piped(t *testing.T, clip audio.Clip, decibels int, speed float64) audio.Clip {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a b; $HOME.wav")
	player := newPlayer(t, "tee '"+path+"'")
	player.SetVolume(decibels)
	player.Play(clip, Manner{Speed: speed})
	if status := waitForEnd(t, player); !status.Sounded || status.Err != nil {
		t.Fatalf("the clip was not taken: %+v", status)
	}
	return readClip(t, path, 0, time.Hour)
}

func TestOutsidePlayerGetsTheClipAtTheSetVolume(t *testing.T) {
	clip := tone(440, 3*time.Second)
	got := piped(t, clip, -6, 1)
	match, change := testenv.Match(got.Channels[1], clip.Channels[0]), testenv.Level(got.Channels[0])-testenv.Level(clip.Channels[0])
	if got.Rate != clip.Rate || got.Frames() != clip.Frames() || match < 0.999 || math.Abs(change+6) > 0.1 {
		t.Errorf("%d frames at %d Hz, match %.3f, change %.1f dB", got.Frames(), got.Rate, match, change)
	}
}

func TestNothingPassesTheCeiling(t *testing.T) {
	clip := tone(440, time.Second)
	clip.Channels[0][0], clip.Channels[0][5000] = 0, -300
	for _, decibels := range []int{0, 30, math.MaxInt} {
		got := piped(t, clip, decibels, 1).Channels[0]
		if peak := max(slices.Max(got), -slices.Min(got)); peak > ceiling+0.001 || peak < ceiling-0.01 {
			t.Errorf("the peak at %+d dB is %v", decibels, peak)
		}
	}
}

func TestTheLastOfManyChannelsIsHeard(t *testing.T) {
	clip := tone(440, 100*ms)
	silence := make([]float32, clip.Frames())
	clip.Channels = [][]float32{silence, silence, silence, silence, silence, clip.Channels[0]}
	if level := testenv.Level(piped(t, clip, 0, 1).Channels[0]); math.Abs(level+20) > 1 {
		t.Errorf("it is at %.1f dBFS", level)
	}
}

func TestFailingOutsidePlayerIsReported(t *testing.T) {
	mustFail(t, newPlayer(t, "false"), tone(440, 10*ms))
	mustFail(t, newPlayer(t, "true"), tone(440, 30*time.Second))
}

func TestStopKillsTheOutsidePlayerAndItsChildren(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	size := func() int { content, _ := os.ReadFile(log); return len(content) }
	player := newPlayer(t, `sh -c '(while echo . >> "$0"; do sleep 0.01; done) & wait' `+log)
	player.Play(tone(440, 30*time.Second), Manner{})
	testenv.Eventually(t, "the child to run", func() bool { return size() > 0 })
	player.Stop()
	testenv.Eventually(t, "the child to end", func() bool {
		before := size()
		time.Sleep(200 * ms)
		return size() == before
	})
	if status := player.Status(); status.Playing || !status.Sounded || status.Err != nil {
		t.Errorf("after the stop: %+v", status)
	}
}

func TestUnusableCommandsAreRefused(t *testing.T) {
	for _, command := range []string{" ", `cat "open`, "no-such-player -"} {
		if _, err := New(command); err == nil {
			t.Errorf("%q was accepted", command)
		}
	}
}

func TestWindowsPathsKeepTheirBackslashes(t *testing.T) {
	got, err := splitCommand(`"C:\Program Files\mpv.exe" \\host\a 'D:\b c\' -`, "windows")
	if want := []string{`C:\Program Files\mpv.exe`, `\\host\a`, `D:\b c\`, "-"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

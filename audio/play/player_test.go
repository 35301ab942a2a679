//go:build unix

package play

import (
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

const ms = time.Millisecond

func newPlayer(t testing.TB, command string) *Player {
	t.Helper()
	player, err := New(command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(player.Close)
	return player
}

// tone is a levelled clip from one minute into a recording.
func tone(hertz float64, length time.Duration) audio.Clip {
	samples := testenv.Tone(hertz, 0.14, 16000, int(audio.SampleIndex(length, 16000)))
	return audio.Clip{Rate: 16000, Start: time.Minute, Channels: [][]float32{samples}}
}

func readClip(t *testing.T, path string, start, end time.Duration) audio.Clip {
	t.Helper()
	recording, err := audio.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Close()
	clip, err := recording.Read(start, min(end, recording.Duration()))
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

func playToEnd(t *testing.T, player *Player, clip audio.Clip) Status {
	t.Helper()
	player.Play(clip, Manner{})
	return waitForEnd(t, player)
}

func waitForEnd(t *testing.T, player *Player) Status {
	t.Helper()
	testenv.Eventually(t, "the clip to end", func() bool { return !player.Status().Playing })
	return player.Status()
}

func mustSound(t *testing.T, player *Player, clip audio.Clip) {
	t.Helper()
	if status := playToEnd(t, player, clip); !status.Sounded || status.Err != nil {
		t.Fatalf("the clip did not sound: %+v", status)
	}
}

func mustFail(t *testing.T, player *Player, clip audio.Clip) {
	t.Helper()
	if status := playToEnd(t, player, clip); status.Sounded || status.Err == nil || len(status.Err.Error()) > 64 {
		t.Fatalf("want no sound and a short reason: %+v", status)
	}
}

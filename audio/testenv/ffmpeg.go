package testenv

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"
)

// FFmpeg runs ffmpeg and returns its standard output.
func FFmpeg(t testing.TB, args ...string) []byte {
	t.Helper()
	var messages bytes.Buffer
	cmd := exec.Command(Program(t, "ffmpeg"), append([]string{"-v", "error", "-nostdin"}, args...)...)
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("ffmpeg %q: %v\n%s", args, err, &messages)
	}
	return output
}

// QuietMeeting is the path of a WAV of the first two minutes of GAP Group 2, whose RMS is about -64 dBFS.
func QuietMeeting(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "group2.wav")
	FFmpeg(t, "-i", Data(t, "gap/audio/MP4 Group 2 Feb 8 553.mp4.mp3"), "-t", "120", path)
	return path
}

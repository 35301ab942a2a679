package audio_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "overtalk-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range cacheVariables {
		os.Setenv(name, home)
	}
	m.Run()
}

var cacheVariables = []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"}

// sweeps never repeat and differ between channels, so any shift or swap shows. Their bursts vary the bit rate.
const sweeps = "aevalsrc=.3*sin(900*t+200*t*t)+.2*random(0)*gt(sin(9*t)\\,.8)|.3*sin(3000*t-90*t*t):d=6:s=44100"

// encoded is the path of a synthetic file made with these options of ffmpeg.
func encoded(t testing.TB, name, options string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testenv.FFmpeg(t, slices.Concat([]string{"-f", "lavfi", "-i", sweeps}, strings.Fields(options), []string{path})...)
	return path
}

func contentOf(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

func saveAs(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

// matchWholeDecode compares the length, and clips all through the file, with ffmpeg's decode from the start.
func matchWholeDecode(t *testing.T, path string, tolerance float64) {
	t.Helper()
	whole := testenv.FFmpeg(t, "-i", path, "-f", "f32le", "-")
	probed, err := audio.Probe(path)
	check(t, err)
	recording := open(t, path)
	if want := int64(len(whole) / 4 / recording.Channels); recording.Frames != want {
		t.Errorf("%d frames, ffmpeg has %d", recording.Frames, want)
	}
	if probed.Rate != recording.Rate || probed.Channels != recording.Channels || (probed.Duration()-recording.Duration()).Abs() > 200*ms {
		t.Errorf("probed %+v, opened %+v", probed, recording.Info)
	}
	const length, steps = 150 * ms, 7
	for step := range time.Duration(steps + 1) {
		start := (recording.Duration() - length) * step / steps
		for channel, samples := range read(t, recording, start, start+length).Channels {
			for i, got := range samples {
				at := 4 * ((int(audio.SampleIndex(start, recording.Rate))+i)*recording.Channels + channel)
				if want := math.Float32frombits(binary.LittleEndian.Uint32(whole[min(at, len(whole)-4):])); math.Abs(float64(got-want)) > tolerance {
					t.Fatalf("sample %d of channel %d from %v is %v, ffmpeg has %v", i, channel, start, got, want)
				}
			}
		}
	}
}

// lossyTolerance is a few steps of 16 bits, far less than a shift of one sample gives.
const lossyTolerance = 5.0 / (1 << 15)

func TestClipsMatchFFmpeg(t *testing.T) {
	const surround = "-af pan=5.1|c0=c0|c1=c1|c2=.5*c0|c3=.2*c1|c4=.7*c0|c5=.4*c1"
	for name, options := range map[string]string{
		"16.flac": "-sample_fmt s16", "24.flac": "-ar 24000 -ac 1", "six.flac": surround,
		"stereo.ogg": "", "mono.ogg": "-ar 16000 -ac 1", "six.ogg": surround, "pages.ogg": "-page_duration 1",
		"cbr.mp3": "-b:a 128k", "vbr.mp3": "-q:a 4 -write_id3v1 1 -metadata title=Meeting", "mono.mp3": "-ac 1 -ar 32000",
		"bare-cbr.mp3": "-write_xing 0 -id3v2_version 0", "bare-vbr.mp3": "-write_xing 0 -q:a 6",
		"mpeg2.mp3": "-ar 22050 -b:a 32k", "opus.ogg": "-c:a libopus", "adpcm.wav": "-c:a adpcm_ms",
		"a.m4a": "-ar 16000", "a.aac": "-ar 16000", "a.aiff": "-c:a pcm_s24be", "a.wma": "", "live.webm": "-live 1", "a.mpg": "",
		"video.mp4": "-f lavfi -i color=s=16x16:d=6:r=2 -ar 16000", "video.avi": "-f lavfi -i color=s=16x16:d=6:r=2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tolerance := lossyTolerance
			if filepath.Ext(name) == ".flac" {
				tolerance = 0
			}
			matchWholeDecode(t, encoded(t, name, options), tolerance)
		})
	}
}

// At the lowest bit rate a frame borrows from the most others. The last frame is cut off: there the library
// strays a little from ffmpeg at 48 kHz, with or without a jump.
func TestStarvedMP3MatchesFFmpeg(t *testing.T) {
	const frameSize = 96
	content := contentOf(t, encoded(t, "a.mp3", "-write_xing 0 -b:a 32k -ar 48000"))
	matchWholeDecode(t, saveAs(t, "a.mp3", content[:len(content)-frameSize]), lossyTolerance)
}

func TestRealMP3MatchesFFmpeg(t *testing.T) {
	matchWholeDecode(t, testenv.Data(t, "gap/audio/MP4 Group 2 Feb 8 553.mp4.mp3"), lossyTolerance)
}

func TestOddlyMadeFilesMatchFFmpeg(t *testing.T) {
	mp3, flac, ogg := contentOf(t, encoded(t, "a.mp3", "")), encoded(t, "a.flac", ""), encoded(t, "a.ogg", "")
	sphere := "NIST_1A\n   1024\nsample_rate -i 8000\nchannel_count -i 2\nsample_n_bytes -i 1\nsample_coding -s4 ulaw\nend_head\n"
	for name, content := range map[string][]byte{
		"piped.flac": testenv.FFmpeg(t, "-i", flac, "-f", "flac", "-"),
		"cut.flac":   testenv.FFmpeg(t, "-i", flac, "-ss", "2", "-c", "copy", "-f", "flac", "-"),
		"joined.mp3": slices.Concat(mp3, mp3),
		"cut.ogg":    testenv.FFmpeg(t, "-ss", "2", "-i", ogg, "-c", "copy", "-f", "ogg", "-"),
		"cut.mp3":    mp3[20000:],
		"a.sph":      slices.Concat([]byte(sphere), make([]byte, 1024-len(sphere)), mp3[:64000]),
		"mp3.wav":    mp3,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			matchWholeDecode(t, saveAs(t, name, content), lossyTolerance)
		})
	}
}

func TestOnlySomeFormatsNeedFFmpeg(t *testing.T) {
	native := []string{encoded(t, "a.flac", ""), encoded(t, "a.ogg", ""), encoded(t, "a.mp3", "")}
	others := []string{encoded(t, "a.mp3", "-t 1 -ar 22050"), saveAs(t, "a.m4a", nil)}
	t.Setenv("PATH", "")
	for _, path := range native {
		read(t, open(t, path), time.Second, 2*time.Second)
	}
	for _, path := range others {
		if _, err := audio.Open(path); err == nil || !strings.Contains(err.Error(), "install ffmpeg") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestNamesAndPlaylistsReachFFmpegAsPlainFiles(t *testing.T) {
	content := contentOf(t, encoded(t, "a.aiff", "-t 1"))
	t.Chdir(t.TempDir())
	for _, name := range []string{"-version.aiff", "concat:a|b.aiff", "%03d *.aiff", "plain.aiff"} {
		if os.WriteFile(name, content, 0o600) == nil && open(t, name).Duration() != time.Second {
			t.Errorf("%s has the wrong length", name)
		}
	}
	check(t, os.WriteFile("list.mp4", []byte("ffconcat version 1.0\nfile plain.aiff\n"), 0o600))
	if _, err := audio.Open("list.mp4"); err == nil {
		t.Error("a playlist was followed")
	}
}

// FuzzCompressed checks that damage gives sound or an error that names the file.
func FuzzCompressed(f *testing.F) {
	extensions, random := []string{".flac", ".ogg", ".mp3"}, rand.New(rand.NewPCG(1, 2))
	for kind, extension := range extensions {
		content := contentOf(f, encoded(f, "a"+extension, "-t 0.25 -ac 1 -ar 32000 -page_duration 50000"))
		for range 30 {
			damaged := slices.Clone(content)
			damaged[random.IntN(len(content))] ^= 0xFF
			f.Add(uint8(kind), damaged)
			f.Add(uint8(kind), content[:random.IntN(len(content))])
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, content []byte) {
		t.Setenv("PATH", "")
		path := saveAs(t, "a"+extensions[int(kind)%len(extensions)], content)
		_, err := audio.Probe(path)
		var recording *audio.Recording
		if err == nil {
			recording, err = audio.Open(path)
		}
		if err == nil {
			defer recording.Close()
			_, err = recording.Read(recording.Duration()/2, recording.Duration()/2+time.Second)
		}
		if err != nil && !strings.Contains(err.Error(), path) {
			t.Fatalf("%v does not name the file", err)
		}
	})
}

// BenchmarkJump opens 16 hours of synthetic sound, reads 5 s from anywhere, and closes it. The WAV is sparse silence.
func BenchmarkJump(b *testing.B) {
	const length = 16 * time.Hour
	wav := saveAs(b, "long.wav", audio.PCM16Header(audio.Info{Rate: 16000, Channels: 1}))
	check(b, os.Truncate(wav, 2*audio.SampleIndex(length, 16000)))
	flac := filepath.Join(b.TempDir(), "long.flac")
	testenv.FFmpeg(b, "-f", "lavfi", "-i", "anoisesrc=r=16000:a=0.001:d=60:seed=1,aformat=s16,aloop=959:960000", "-compression_level", "0", "-frame_size", "4096", flac)
	for _, path := range []string{wav, flac} {
		b.Run(filepath.Ext(path)[1:], func(b *testing.B) {
			b.ReportAllocs()
			random := rand.New(rand.NewPCG(1, 2))
			for b.Loop() {
				recording, err := audio.Open(path)
				check(b, err)
				if recording.Duration() < length-time.Minute {
					b.Fatalf("only %v long", recording.Duration())
				}
				start := time.Duration(random.Int64N(int64(length)))
				read(b, recording, start, start+5*time.Second)
				recording.Close()
			}
		})
	}
}

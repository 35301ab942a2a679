package audio_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

const ms = time.Millisecond

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, path string) *audio.Recording {
	t.Helper()
	recording, err := audio.Open(path)
	check(t, err)
	t.Cleanup(func() { recording.Close() })
	return recording
}

func read(t testing.TB, recording *audio.Recording, start, end time.Duration) audio.Clip {
	t.Helper()
	clip, err := recording.Read(start, end)
	check(t, err)
	return clip
}

func readAll(t testing.TB, path string) audio.Clip {
	t.Helper()
	recording := open(t, path)
	return read(t, recording, 0, recording.Duration())
}

func save(t testing.TB, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sound.WAV")
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

// countingWAV is 16-bit mono at 1 kHz, whose sample at n ms holds n+1.
func countingWAV(frames int) []byte {
	content := audio.PCM16Header(audio.Info{Rate: 1000, Channels: 1, Frames: int64(frames)})
	for i := range frames {
		content = binary.LittleEndian.AppendUint16(content, uint16(i+1))
	}
	return content
}

func counts(clip audio.Clip) (values []int) {
	for _, sample := range clip.Channels[0] {
		values = append(values, int(sample*(1<<15)))
	}
	return values
}

// patched overwrites the 32-bit field at an offset of a plain header.
func patched(content []byte, offset int, value uint32) []byte {
	content = slices.Clone(content)
	binary.LittleEndian.PutUint32(content[offset:], value)
	return content
}

const riffSizeAt, tagAt, rateAt, dataSizeAt = 4, 20, 24, 40

func matchFFmpeg(t *testing.T, got audio.Clip, path string) {
	t.Helper()
	decoded := testenv.FFmpeg(t, "-i", path, "-f", "f32le", "-")
	channels := len(got.Channels)
	if want := len(decoded) / 4; got.Frames()*channels != want || want == 0 {
		t.Fatalf("%d samples, ffmpeg has %d", got.Frames()*channels, want)
	}
	for i := range len(decoded) / 4 {
		want := math.Float32frombits(binary.LittleEndian.Uint32(decoded[4*i:]))
		if sample := got.Channels[i%channels][i/channels]; sample != want {
			t.Fatalf("sample %d is %v, ffmpeg has %v", i, sample, want)
		}
	}
}

func TestRealFilesAndTheirCopiesMatchFFmpeg(t *testing.T) {
	for _, folder := range []string{"wav", "conversations"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, folder), "*.wav"))
		if len(paths) == 0 {
			t.Fatalf("no WAV files in %s", folder)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				whole := readAll(t, path)
				matchFFmpeg(t, whole, path)
				start, end := whole.End()/3, whole.End()
				matchFFmpeg(t, whole.Slice(start, end), write(t, open(t, path), start, end, audio.Conversion{}))
			})
		}
	}
}

func TestUnfinishedFilesMatchFFmpeg(t *testing.T) {
	source := testenv.Data(t, "wav/speech_pcm16_stereo.wav")
	whole, err := os.ReadFile(source)
	check(t, err)
	for name, content := range map[string][]byte{
		"piped":      testenv.FFmpeg(t, "-i", source, "-f", "wav", "-"),
		"piped RF64": testenv.FFmpeg(t, "-i", source, "-rf64", "always", "-f", "wav", "-"),
		"sizes of 0": patched(patched(whole, riffSizeAt, 0), dataSizeAt, 0),
		"cut short":  whole[:30001],
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, content)
			got := readAll(t, path)
			if name == "piped RF64" {
				path = source // ffmpeg finds no sound in this output of its own
			}
			matchFFmpeg(t, got, path)
		})
	}
}

func TestHugeFilesAreReadToTheirEnd(t *testing.T) {
	const GiB = 1 << 30
	plain := countingWAV(0)
	ds64 := append([]byte("RF64\xff\xff\xff\xffWAVEds64\x1c\x00\x00\x00"), make([]byte, 28)...)
	binary.LittleEndian.PutUint64(ds64[28:], 5*GiB)
	for name, file := range map[string]struct {
		header []byte
		size   int64
	}{
		"3 GiB":           {patched(plain, dataSizeAt, 3*GiB), 3 * GiB},
		"piped by SoX":    {patched(plain, dataSizeAt, 0x7FFFF000), 3 * GiB},
		"size overflowed": {patched(plain, dataSizeAt, GiB), 5 * GiB},
		"RF64":            {append(ds64, patched(plain, dataSizeAt, math.MaxUint32)[12:]...), 5 * GiB},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, file.header)
			sparse, err := os.OpenFile(path, os.O_WRONLY, 0)
			check(t, err)
			_, err = sparse.WriteAt([]byte{7, 0}, int64(len(file.header))+file.size-2)
			check(t, err)
			check(t, sparse.Close())
			end := time.Duration(file.size/2) * ms
			recording := open(t, path)
			if got := counts(read(t, recording, end-2*ms, end+ms)); recording.Duration() != end || !slices.Equal(got, []int{0, 7, 0}) {
				t.Errorf("lasts %v and ends with %v, want %v and [0 7 0]", recording.Duration(), got, end)
			}
		})
	}
}

func TestTimeOutsideTheRecordingIsSilence(t *testing.T) {
	recording := open(t, save(t, append(countingWAV(3), "LIST\x02\x00\x00\x00ab"...)))
	for start, want := range map[time.Duration][]int{-2 * ms: {0, 0, 1, 2, 3, 0}, -9 * ms: {0, 0}, 2 * ms: {3, 0}, 50 * ms: {0}, ms: nil} {
		end := start + time.Duration(len(want))*ms
		copied := readAll(t, write(t, recording, start, end, audio.Conversion{}))
		if got := counts(read(t, recording, start, end)); !slices.Equal(got, want) || !slices.Equal(counts(copied), want) {
			t.Errorf("from %v: read %v and copied %v, want %v", start, got, counts(copied), want)
		}
	}
}

func TestConcurrentReads(t *testing.T) {
	recording := open(t, save(t, countingWAV(1000)))
	var readers sync.WaitGroup
	for n := range 200 {
		readers.Go(func() {
			clip, err := recording.Read(time.Duration(n)*ms, time.Second)
			if err != nil || counts(clip)[0] != n+1 {
				t.Errorf("wrong samples from %d ms (error %v)", n, err)
			}
		})
	}
	readers.Wait()
}

func TestBadFilesAreNamedWithTheCause(t *testing.T) {
	t.Setenv("PATH", "")
	good := countingWAV(10)
	for want, content := range map[string][]byte{
		"not a RIFF":     []byte("ID3 and then an MP3"),
		"cut short":      good[:30],
		"damaged":        append(good[:12:12], make([]byte, 1<<20)...),
		"0 channels":     patched(good, tagAt, 1),
		"2000000000 Hz":  patched(good, rateAt, 2e9),
		"encoding 0x11 ": patched(good, tagAt, 1<<16|0x11),
	} {
		path := save(t, content)
		if _, err := audio.Probe(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
	}
}

func TestImpossibleSpansAreRefused(t *testing.T) {
	recording := open(t, save(t, countingWAV(10)))
	for _, end := range []time.Duration{-ms, math.MaxInt64} {
		if _, err := recording.Read(0, end); err == nil {
			t.Errorf("read from 0 to %v", end)
		}
	}
}

func TestIsAudio(t *testing.T) {
	for name, want := range map[string]bool{"a.mp4.wav": true, "a.M4A": true, "a.m3u": false, "A.WAV": true, "a.wav.txt": false, "wav": false} {
		if audio.IsAudio(name) != want {
			t.Errorf("IsAudio(%q) is not %v", name, want)
		}
	}
}

// FuzzOpen checks that whatever opens can be read, and is copied unchanged.
func FuzzOpen(f *testing.F) {
	f.Setenv("PATH", "")
	f.Add(countingWAV(20))
	f.Add(patched(countingWAV(20), dataSizeAt, math.MaxUint32))
	f.Add(bytes.Replace(countingWAV(20), []byte("fmt "), []byte("ds64\x10\x00\x00\x00________\x08\x00\x00\x00\x00\x00\x00\x00fmt "), 1))
	f.Fuzz(func(t *testing.T, content []byte) {
		path := save(t, content)
		info, err := audio.Probe(path)
		if err != nil {
			return
		}
		if info.Frames < 0 || info.Frames*int64(info.Channels) > int64(len(content)) {
			t.Fatalf("%+v from %d bytes", info, len(content))
		}
		copied := readAll(t, write(t, open(t, path), 0, info.Duration(), audio.Conversion{}))
		if !slices.EqualFunc(readAll(t, path).Levelled().Channels, copied.Levelled().Channels, slices.Equal) {
			t.Fatal("the copy differs")
		}
	})
}

package acoustic

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"overtalk/audio"
	"overtalk/audio/testenv"
)

// praatWords prints what the tables of real words hold, for every 0.3 s of a file.
const praatWords = `sound = Read from file: %q
length = Get total duration
pitch = To Pitch: 0.01, 75, 600
plusObject: sound
points = To PointProcess (cc)
writeInfoLine: "speaker start_ms end_ms f0_median_hz jitter_local"
for i to floor (length / 0.3)
	selectObject: pitch
	f0 = Get quantile: (i - 1) * 0.3, i * 0.3, 0.5, "Hertz"
	selectObject: points
	jitter = Get jitter (local): (i - 1) * 0.3, i * 0.3, 0.0001, 0.02, 1.3
	appendInfoLine: "A", tab$, (i - 1) * 300, tab$, i * 300, tab$, f0, tab$, jitter
endfor
`

func praat(t testing.TB, script, sound string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "script.praat")
	if err := os.WriteFile(path, fmt.Appendf(nil, script, sound), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(testenv.Program(t, "praat"), "--no-pref-files", "--run", path).Output()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func openSound(t testing.TB, path string) *audio.Recording {
	t.Helper()
	recording, err := audio.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { recording.Close() })
	return recording
}

// agreement counts how often our values match Praat's.
type agreement struct {
	words, sameVoicing, bothVoiced, near float64
	ourJitter, theirJitter               []float64
}

func (a *agreement) add(t *testing.T, sound, table string) {
	var words []Word
	var theirs [][]float64
	for _, line := range strings.Split(strings.Trim(table, "\r\n"), "\n")[1:] {
		var row []float64
		for _, field := range strings.Split(line, "\t")[1:] {
			value, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
			if err != nil {
				value = math.NaN()
			}
			row = append(row, value)
		}
		words = append(words, Word{Start: time.Duration(row[0]) * time.Millisecond, End: time.Duration(row[1]) * time.Millisecond})
		theirs = append(theirs, row[2:])
	}
	for i, ours := range measured(t, openSound(t, sound), words...) {
		a.words++
		if math.IsNaN(ours[0]) == math.IsNaN(theirs[i][0]) {
			a.sameVoicing++
		}
		if ratio := ours[0] / theirs[i][0]; !math.IsNaN(ratio) {
			if a.bothVoiced++; math.Abs(ratio-1) <= 0.05 {
				a.near++
			}
		}
		if !math.IsNaN(ours[1] + theirs[i][1]) {
			a.ourJitter, a.theirJitter = append(a.ourJitter, ours[1]), append(a.theirJitter, theirs[i][1])
		}
	}
}

func ranks(values []float64) (places []float64) {
	sorted := slices.Sorted(slices.Values(values))
	for _, value := range values {
		places = append(places, float64(slices.Index(sorted, value)))
	}
	return places
}

func (a *agreement) check(t *testing.T) {
	f0, voicing, jitter := a.near/a.bothVoiced, a.sameVoicing/a.words, stat.Correlation(ranks(a.ourJitter), ranks(a.theirJitter), nil)
	t.Logf("F0 %.1f%% of %v; voicing %.1f%% of %v; jitter %.2f over %d", 100*f0, a.bothVoiced, 100*voicing, a.words, jitter, len(a.ourJitter))
	if !(f0 >= 0.85 && voicing >= 0.85 && jitter >= 0.6) {
		t.Error("want at least 85%, 85% and 0.6")
	}
}

func TestRealWordsMatchPraat(t *testing.T) {
	var all agreement
	for _, name := range []string{"ami_dev01", "ami_trn00", "ami_trn05", "ami_trn08", "ami_tst00"} {
		table, err := os.ReadFile(testenv.Data(t, "words/"+name+".praat.tsv"))
		if err != nil {
			t.Fatal(err)
		}
		all.add(t, testenv.Data(t, "conversations/"+name+".wav"), string(table))
	}
	all.check(t)
}

func TestOtherRecordingsMatchPraat(t *testing.T) {
	for _, name := range []string{"sample.wav", "KY25A_1.wav"} {
		var a agreement
		sound := testenv.Data(t, "conversations/"+name)
		a.add(t, sound, praat(t, praatWords, sound))
		t.Run(name, a.check)
	}
}

// Praat judges silence against a whole file's peak, so it is given a block at a time.
func TestAQuietMeetingMatchesPraat(t *testing.T) {
	var a agreement
	meeting := testenv.QuietMeeting(t)
	for _, start := range []string{"0", "30", "60", "90"} {
		excerpt := filepath.Join(t.TempDir(), "excerpt.wav")
		testenv.FFmpeg(t, "-ss", start, "-t", "30", "-i", meeting, excerpt)
		a.add(t, excerpt, praat(t, praatWords, excerpt))
	}
	a.check(t)
}

// Every measure of every word is timed against Praat's pitch alone, without its reading of the file.
func BenchmarkWordsAgainstPraat(b *testing.B) {
	for _, minutes := range []int{5, 60} {
		b.Run(fmt.Sprint(minutes, "min"), func(b *testing.B) { racePraat(b, minutes) })
	}
}

func racePraat(b *testing.B, minutes int) {
	sound := filepath.Join(b.TempDir(), "long.wav")
	testenv.FFmpeg(b, "-stream_loop", strconv.Itoa(2*minutes-1), "-i", testenv.Data(b, "conversations/ami_tst00.wav"), "-c:a", "pcm_s16le", sound)
	recording := openSound(b, sound)
	words := wordsThroughout(recording.Duration())
	var ours, theirs float64
	var memory runtime.MemStats
	for b.Loop() {
		start := time.Now()
		measured(b, recording, words...)
		ours += time.Since(start).Seconds()
		runtime.ReadMemStats(&memory)
		out := praat(b, "Read from file: %q\nstopwatch\nTo Pitch: 0.01, 75, 600\nwriteInfoLine: stopwatch\n", sound)
		seconds, err := strconv.ParseFloat(strings.TrimSpace(out), 64)
		if err != nil {
			b.Fatal(err)
		}
		theirs += seconds
	}
	b.ReportMetric(ours*1e9/float64(b.N), "ns/op")
	b.ReportMetric(theirs/ours, "x-praat")
	b.ReportMetric(float64(memory.HeapSys)/1e6, "peak-heap-MB")
}

package voices_test

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"overtalk/audio"
	"overtalk/audio/testenv"
	"overtalk/audio/voices"
)

const bridge = 500 * time.Millisecond

var (
	ordinary = testenv.Line{Quieter: 10, Noise: -25, Echo: -20, Delay: 137 * time.Millisecond}
	hums     = [2][][]float32{testenv.Hum(170), testenv.Hum(260)}
)

func open(t testing.TB, call testenv.Call) *audio.Recording {
	path := filepath.Join(t.TempDir(), "call.wav")
	call.Save(t, path)
	recording, err := audio.Open(path)
	must(t, err)
	t.Cleanup(func() { recording.Close() })
	return recording
}

// tally counts the onsets that fall within the other side's speech against the known ones.
type tally struct{ real, found, right int }

func (s *tally) add(t testing.TB, call testenv.Call) {
	turns, err := voices.Detect(t.Context(), open(t, call), bridge)
	must(t, err)
	for side, onsets := range call.Onsets {
		s.real += len(onsets)
		for _, turn := range turns[side] {
			if slices.ContainsFunc(turns[1-side], func(held voices.Turn) bool { return held.Start <= turn.Start && turn.Start < held.End }) {
				s.found++
				if slices.ContainsFunc(onsets, func(at time.Duration) bool { return (at - turn.Start).Abs() <= 200*time.Millisecond }) {
					s.right++
				}
			}
		}
	}
}

func allVoices(t testing.TB) [][][]float32 {
	return realVoices(t, "sample", "ami_dev01", "ami_trn00", "ami_trn05", "ami_trn08", "ami_tst00")
}

func TestOverlapsInSyntheticCallsOfRealVoices(t *testing.T) {
	speech := allVoices(t)
	for name, line := range map[string]testenv.Line{
		"noise 25 dB down": ordinary,
		"noise 15 dB down": {Quieter: 10, Noise: -15, Echo: -20},
		"no noise":         {Quieter: 10, Noise: -200, Echo: -20},
		"a ringing room":   {Quieter: 10, Noise: -25, Echo: -20, Room: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var all, none tally
			for i := range 2 * len(speech) {
				pair := [2][][]float32{speech[i%len(speech)], speech[(i+1+i/len(speech))%len(speech)]}
				line.Delay = time.Duration(i*200/(2*len(speech)-1)) * time.Millisecond
				all.add(t, testenv.MakeCall(uint64(i), pair, 16, 0.6, line))
				none.add(t, testenv.MakeCall(uint64(i), pair, 8, 0, line))
			}
			t.Logf("%s: %d voices; %d of %d overlaps found, %d false; %d in calls with none", name, len(speech), all.right, all.real, all.found-all.right, none.found)
			strays := 0
			if line.Room { // a muffled echo of a rumble can outdo the measured one, in under 1% of turns
				strays = 2 * len(speech) * 8 / 100
			}
			if 10*all.right < 9*all.real || 10*all.right < 9*all.found || none.found > strays {
				t.Errorf("%s: want 90%% found, at most 10%% false, and none where there are none", name)
			}
		})
	}
}

func TestALongCallIsJudgedInBlocksThatJoinUp(t *testing.T) {
	var s tally
	if s.add(t, testenv.MakeCall(1, hums, 220, 0.6, ordinary)); s.right != s.real || s.found != s.real {
		t.Errorf("got %+v", s)
	}
}

// backchannels has the first side talk, and the second say only "mm", and only over it. The first is
// the quieter, and its echo is so strong that most of the second channel's sound is that echo.
func backchannels(talk []float32, mm float32) (call testenv.Call) {
	const turns, every = 8, 5 * testenv.CallRate
	call.Channels = [2][]float32{make([]float32, turns*every), make([]float32, turns*every)}
	gain := float32(math.Pow(10, (-30-testenv.Level(talk))/20))
	for turn := range turns {
		onset := turn*every + testenv.CallRate + turn*900
		call.Onsets[1] = append(call.Onsets[1], time.Duration(onset)*time.Second/testenv.CallRate)
		for i, sample := range talk[:3*testenv.CallRate] {
			call.Channels[0][turn*every+i] += gain * sample
			call.Channels[1][turn*every+i] += 0.3 * gain * sample
		}
		for i, sample := range hums[1][0][:testenv.CallRate/4] {
			call.Channels[1][onset+i] += mm * sample
			call.Channels[0][onset+i] += 0.03 * mm * sample
		}
	}
	return call
}

func TestASideThatOnlyBackchannelsIsHeardOverAStrongEcho(t *testing.T) {
	var s tally
	for _, voice := range realVoices(t, "sample") {
		for _, mm := range []float32{0.15, 0.3} {
			s.add(t, backchannels(slices.Concat(voice...), mm))
		}
	}
	if s.right != s.real || s.found != s.real {
		t.Errorf("got %+v", s)
	}
}

func TestOrdinaryStereoIsRecognised(t *testing.T) {
	speech := allVoices(t)
	dry := testenv.MakeCall(1, [2][][]float32{speech[0], speech[1]}, 12, 0.5, testenv.Line{Noise: -30, Echo: -200})
	for name, mix := range map[string][2][2]float32{
		"mono saved as stereo": {{1, 1}, {1, 1}},
		"one side turned down": {{1, 1}, {0.3, 0.3}},
		"panned a little":      {{1, 0.6}, {0.6, 1}},
	} {
		var call testenv.Call
		for side, gains := range mix {
			for i := range dry.Channels[0] {
				call.Channels[side] = append(call.Channels[side], gains[0]*dry.Channels[0][i]+gains[1]*dry.Channels[1][i])
			}
		}
		if _, err := voices.Detect(t.Context(), open(t, call), bridge); !errors.Is(err, voices.ErrSameVoices) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLocateFollowsTheEnergyNotTheGain(t *testing.T) {
	recording := open(t, testenv.MakeCall(2, hums, 6, 0, testenv.Line{Quieter: 18, Noise: -25, Echo: -15}))
	turns, err := voices.Detect(t.Context(), recording, bridge)
	must(t, err)
	got, err := voices.Locate(t.Context(), recording, [][]voices.Turn{turns[1], nil, turns[0]})
	if want := []int{1, voices.Nowhere, 0}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

package testenv

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"
)

// CallRate is the sample rate of a Call.
const CallRate = 8000

// Line is how a synthetic call's two sides reach the recorder. Levels are in decibels.
type Line struct {
	Quieter float64 // the second side, against the first
	Noise   float64 // against the quieter side's speech
	Echo    float64 // of each side in the other
	Delay   time.Duration
	Room    bool // the echo is muffled, and rings
}

// Call is a synthetic two-channel call.
type Call struct {
	Channels [2][]float32
	Onsets   [2][]time.Duration // at which each side comes in on the other
}

// MakeCall has two voices take turns, each a list of stretches of speech at CallRate.
// In so many of the turns, from 0 to 1, the other side comes in before the end.
func MakeCall(seed uint64, voices [2][][]float32, turns int, overlapping float64, line Line) Call {
	random := rand.New(rand.NewPCG(seed, 0))
	between := func(low, high float64) int { return int(CallRate * (low + (high-low)*random.Float64())) }
	var call Call
	var dry [2][]float32
	say := func(side, at int, speech []float32) int {
		gain := amplitude(-20 - Level(speech) - float64(side)*line.Quieter + 4*random.Float64() - 2)
		dry[side] = append(dry[side], make([]float32, at-len(dry[side]))...)
		for _, sample := range speech {
			dry[side] = append(dry[side], gain*sample)
		}
		return len(dry[side])
	}
	pick := func(side int) []float32 { return voices[side][random.IntN(len(voices[side]))] }
	at := CallRate
	for range turns {
		side := random.IntN(2)
		speech := pick(side)
		for len(speech) < 2*CallRate {
			speech = slices.Concat(speech, pick(side))
		}
		end := say(side, at, speech)
		if random.Float64() < overlapping {
			onset := at + between(0.4, float64(len(speech))/CallRate-0.4)
			call.Onsets[1-side] = append(call.Onsets[1-side], time.Duration(onset)*time.Second/CallRate)
			end = max(end, say(1-side, onset, pick(1-side)))
		} else {
			end = say(1-side, end+between(0.05, 0.8), pick(1-side))
		}
		at = end + between(0.8, 1.5)
	}
	for side := range dry {
		call.Channels[side] = line.carry(random, dry[side], dry[1-side], at+CallRate)
	}
	return call
}

func amplitude(decibels float64) float32 { return float32(math.Pow(10, decibels/20)) }

func (l Line) carry(random *rand.Rand, near, far []float32, length int) []float32 {
	wet := make([]float32, length)
	copy(wet, near)
	if l.Room {
		far = inRoom(far)
	}
	echo, noise, delay := amplitude(l.Echo), amplitude(-20-l.Quieter+l.Noise), int(l.Delay*CallRate/time.Second)
	for i, sample := range far {
		wet[i+delay] += echo * sample
	}
	for i := range wet {
		wet[i] += noise * float32(random.NormFloat64())
	}
	return wet
}

// inRoom muffles a sound and lets it ring for about a quarter of a second, at the same power.
func inRoom(dry []float32) []float32 {
	wet := slices.Clone(dry)
	for i := 1; i < len(wet); i++ {
		wet[i] += 0.6 * wet[i-1]
		for _, path := range []int{97, 173, 251} {
			if i >= path {
				wet[i] += 0.09 * wet[i-path]
			}
		}
	}
	gain := amplitude(Level(dry) - Level(wet))
	for i := range wet {
		wet[i] *= gain
	}
	return wet
}

// Save writes the call as 16-bit WAV.
func (c Call) Save(t testing.TB, path string) {
	t.Helper()
	le, size := binary.LittleEndian, uint32(4*len(c.Channels[0]))
	data := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	for _, field := range []uint32{16, 2<<16 | 1, CallRate, 4 * CallRate, 16<<16 | 4} {
		data = le.AppendUint32(data, field)
	}
	data = le.AppendUint32(append(data, "data"...), size)
	for i := range c.Channels[0] {
		for _, samples := range c.Channels {
			data = le.AppendUint16(data, uint16(int16(32767*max(-1, min(1, samples[i])))))
		}
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// Hum is a made-up voice: bursts of a buzzing tone, in syllables. It needs no data.
func Hum(hertz float64) [][]float32 {
	var speech [][]float32
	for _, syllables := range []int{2, 3, 5, 8} {
		samples := make([]float32, syllables*CallRate/4)
		for i := range samples {
			t := float64(i) / CallRate
			loudness := 0.15 + math.Abs(math.Sin(math.Pi*4*t))*(0.6+0.4*math.Sin(7*t+float64(syllables)))
			samples[i] = float32(loudness * (math.Sin(2*math.Pi*hertz*t) + math.Sin(6*math.Pi*hertz*t)/2))
		}
		speech = append(speech, samples)
	}
	return speech
}

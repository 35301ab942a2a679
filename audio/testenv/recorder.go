package testenv

import (
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// RecorderRate is the sample rate of a Recorder.
const RecorderRate = 48000

// audible is -60 dBFS: far below levelled speech, and above what a resampler leaves in silence.
const audible = 0.001

// Recorder holds what a Pulse server has played, in mono.
type Recorder struct {
	t        testing.TB
	mu       sync.Mutex
	samples  []float32
	arrivals []time.Time // of each block
}

// blockSize is the number of samples that share an arrival time: 1 ms.
const blockSize = RecorderRate / 1000

// Record starts to record the server's output, and waits for the first samples.
func (p *Pulse) Record() *Recorder {
	p.t.Helper()
	cmd := p.command("parec", "-d", "null.monitor", "--latency-msec=5", "--format=float32le", "--channels=1",
		"--rate="+strconv.Itoa(RecorderRate), "--raw")
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { kill(cmd) })
	r := &Recorder{t: p.t}
	go r.collect(output)
	r.Wait(time.Millisecond)
	return r
}

func (r *Recorder) collect(output io.Reader) {
	block := make([]float32, blockSize)
	for binary.Read(output, binary.LittleEndian, block) == nil {
		r.mu.Lock()
		r.samples, r.arrivals = append(r.samples, block...), append(r.arrivals, time.Now())
		r.mu.Unlock()
	}
}

// Samples is all that has been recorded so far. Its length marks the present for WaitForSound.
func (r *Recorder) Samples() []float32 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.samples)
}

// Wait records for a further while, and returns that part.
func (r *Recorder) Wait(d time.Duration) []float32 {
	r.t.Helper()
	from := len(r.Samples())
	to := from + int(d.Seconds()*RecorderRate)
	time.Sleep(d)
	Eventually(r.t, "more of the recording", func() bool { return len(r.Samples()) >= to })
	return r.Samples()[from:to]
}

// WaitForSound waits for the first audible sample from index from on, and returns its index and when it arrived.
func (r *Recorder) WaitForSound(from int) (index int, arrived time.Time) {
	r.t.Helper()
	Eventually(r.t, "sound", func() bool {
		for samples := r.Samples(); from < len(samples); from++ {
			if isAudible(samples[from]) {
				return true
			}
		}
		return false
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	return from, r.arrivals[from/blockSize]
}

// WaitForSilence waits until the last 30 ms are silent, and returns the index of the present.
func (r *Recorder) WaitForSilence() (index int) {
	r.t.Helper()
	Eventually(r.t, "silence", func() bool {
		samples := r.Samples()
		index = len(samples)
		from := index - 30*blockSize
		return from >= 0 && !slices.ContainsFunc(samples[from:], isAudible)
	})
	return index
}

func isAudible(sample float32) bool { return sample > audible || sample < -audible }

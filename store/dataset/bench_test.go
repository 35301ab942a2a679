package dataset

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"overtalk/audio/testenv"
)

func BenchmarkPlan(b *testing.B) {
	for _, recordings := range []int{28, 500, 5000} {
		b.Run(fmt.Sprint(recordings, " recordings"), func(b *testing.B) {
			entries := meetings(recordings)
			for b.Loop() {
				plan(b, DefaultOptions(), entries...)
			}
		})
	}
}

// BenchmarkWrite cuts about as many clips as GAP has, from silence at GAP's sample rate,
// and reports the time as a multiple of what cp takes to copy the result.
func BenchmarkWrite(b *testing.B) {
	cp := testenv.Program(b, "cp")
	entries, audio := meetings(76), writeWAV(b, 22_050, 1, make([]int, 220_500))
	for i := range entries {
		entries[i].Audio = sound(audio)
	}
	var exporting, copying time.Duration
	for b.Loop() {
		opts, start := options(b), time.Now()
		export(b, opts, entries...)
		exporting += time.Since(start)
		b.StopTimer()
		start = time.Now()
		must(b, exec.Command(cp, "-R", opts.Out, opts.Out+"-copy").Run())
		copying += time.Since(start)
		must(b, os.RemoveAll(filepath.Dir(opts.Out)))
		b.StartTimer()
	}
	b.ReportMetric(float64(len(entries)), "clips")
	b.ReportMetric(exporting.Seconds()/copying.Seconds(), "×cp")
}

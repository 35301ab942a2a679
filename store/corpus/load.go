package corpus

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"overtalk/overlap/transcript"
)

const (
	firstReport = 40 * time.Millisecond
	laterReport = 250 * time.Millisecond
)

// Load reads the corpus on all cores. If that takes a while, partial (which may be nil) is called
// now and then, on the caller's goroutine, with what has been read so far. A conversation keeps its
// pointer from one snapshot to the next, and a partial snapshot leaves doubtful pairings open.
func Load(ctx context.Context, opts Options, partial func(Snapshot)) (Snapshot, error) {
	due := time.Now().Add(firstReport)
	files, err := list(ctx, opts)
	if err != nil {
		return Snapshot{}, err
	}
	queue := loadOrder(files.transcripts, opts.First)
	results := make(chan result, len(queue))
	var workers sync.WaitGroup
	defer workers.Wait()
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := taken.Add(1); i <= int64(len(queue)) && ctx.Err() == nil; i = taken.Add(1) {
				results <- readFile(files, queue[i-1], opts.Tiers)
				runtime.Gosched() // or a snapshot that is due waits its turn behind every worker
			}
		})
	}
	state := newState(files, opts.Pairings)
	var report <-chan time.Time
	for len(state.read) < len(queue) {
		select {
		case r := <-results:
			if state.add(r); partial != nil && r.file == queue[0] {
				report = time.After(time.Until(due))
			}
		case <-report:
			partial(state.snapshot())
			report = time.After(laterReport)
		case <-ctx.Done():
			return Snapshot{}, ctx.Err()
		}
	}
	return state.snapshot(), nil
}

// loadOrder starts at first and wraps round. Its likely copies come right after it,
// so that the recording on screen is settled early.
func loadOrder(files []file, first string) []file {
	const likelyCopies = 8
	at := max(0, slices.IndexFunc(files, func(f file) bool { return f.path == first }))
	var early, late []file
	for _, f := range slices.Concat(files[at:], files[:at]) {
		if f.key == files[at].key && len(early) < likelyCopies {
			early = append(early, f)
		} else {
			late = append(late, f)
		}
	}
	return append(early, late...)
}

// A result is what came of reading one file.
type result struct {
	file    file
	sources []*source
	err     error
}

func readFile(files *listing, f file, tiers transcript.TierChoice) result {
	conversations, err := transcript.ReadFile(files.osPath(f.path), tiers)
	r := result{file: f, err: err}
	for _, named := range conversations {
		r.sources = append(r.sources, newSource(f, named, len(conversations) == 1))
	}
	return r
}

func (r result) broken() bool { return r.err != nil && !errors.Is(r.err, transcript.ErrNotTranscript) }

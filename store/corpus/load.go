package corpus

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/transcript"
)

const (
	firstReport = 40 * time.Millisecond
	laterReport = 250 * time.Millisecond
)

// Load reads the corpus on all cores. If that takes a while, partial (which may be nil) is called
// now and then, on the caller's goroutine, with what has been read so far. A conversation keeps its
// pointer from one snapshot to the next, and a partial snapshot leaves doubtful pairings open:
// only audio that proves unreadable is ever withdrawn.
func Load(ctx context.Context, opts Options, partial func(Snapshot)) (Snapshot, error) {
	due := time.Now().Add(firstReport)
	files, err := list(ctx, opts)
	if err != nil {
		return Snapshot{}, err
	}
	state := newState(files, opts.Pairings)
	state.shelf.identify = opts.Identify
	snapshot := func() Snapshot {
		s := state.snapshot()
		s.Calls = opts.Survey && mostlyCalls(ctx, s.Recordings)
		return s
	}
	var report <-chan time.Time
	work := func(tasks []task) error {
		results, wait := runAll(ctx, tasks)
		defer wait()
		for state.finished < state.tasks {
			select {
			case r := <-results:
				r.apply()
				if state.finished++; partial != nil && r.first {
					report = time.After(time.Until(due))
				}
			case <-report:
				partial(snapshot())
				report = time.After(laterReport)
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return ctx.Err()
	}
	if err := work(state.plan(opts)); err != nil {
		return Snapshot{}, err
	}
	if opts.TranscriptsOnly {
		return state.transcriptsOnly(), nil
	}
	if err := work(state.planCalls(ctx, opts)); err != nil {
		return Snapshot{}, err
	}
	return snapshot(), nil
}

// A task reads a file on any goroutine. What it returns adds the outcome to the state.
type task func() (apply func())

// plan puts the audio's headers last: some formats are slow to probe, and a pairing by name need not wait.
func (s *state) plan(opts Options) []task {
	var tasks []task
	keys := map[string]bool{}
	for _, f := range loadOrder(s.files.transcripts, opts.First) {
		keys[f.key] = true
		tasks = append(tasks, func() func() {
			r := readFile(s.files, f, opts)
			return func() { s.add(r) }
		})
	}
	for _, f := range s.files.audio {
		if rivals := s.shelf.byKey[f.key]; keys[f.key] && (len(rivals) == 1 || len(rivals) > mostRivals || slices.Contains(inBestFormat(rivals), f)) {
			tasks = append(tasks, func() func() {
				probe := s.shelf.measure(f.path)
				return func() { s.shelf.probes[f.path] = probe }
			})
		}
	}
	s.tasks = len(tasks)
	return tasks
}

type outcome struct {
	apply func()
	first bool
}

// runAll starts tasks in order, on all cores.
func runAll(ctx context.Context, tasks []task) (outcomes <-chan outcome, wait func()) {
	results := make(chan outcome, len(tasks))
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), runtime.NumCPU()) {
		workers.Go(func() {
			for i := taken.Add(1); i <= int64(len(tasks)) && ctx.Err() == nil; i = taken.Add(1) {
				results <- outcome{tasks[i-1](), i == 1}
				runtime.Gosched() // or a snapshot that is due waits its turn behind every worker
			}
		})
	}
	return results, workers.Wait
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

func readFile(files *listing, f file, opts Options) result {
	conversations, err := transcript.ReadFile(files.osPath(f.path), opts.Tiers)
	r := result{file: f, err: err}
	for _, named := range conversations {
		letGoOfFile(named.Conversation)
		r.sources = append(r.sources, newSource(f, nameChannels(named, opts.namesFor(f, named.Name)), len(conversations) == 1))
	}
	return r
}

// letGoOfFile copies a new conversation's strings. As read they are parts of the file's
// whole text, most of which is times and markup, and would keep all of it in memory.
func letGoOfFile(c *overlap.Conversation) {
	speakers := make(map[string]string, len(c.Speakers))
	for i, name := range c.Speakers {
		c.Speakers[i] = strings.Clone(name)
		speakers[c.Speakers[i]] = c.Speakers[i]
	}
	texts := make([]string, len(c.Utterances))
	for i, u := range c.Utterances {
		texts[i] = u.Text
	}
	joined := strings.Join(texts, "") // one object for the collector to visit
	for i := range c.Utterances {
		u := &c.Utterances[i]
		u.Speaker, u.Text, joined = speakers[u.Speaker], joined[:len(u.Text)], joined[len(u.Text):]
	}
}

func (r result) broken() bool { return r.err != nil && !errors.Is(r.err, transcript.ErrNotTranscript) }

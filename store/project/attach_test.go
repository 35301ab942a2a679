package project

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/relocate"
	"overtalk/store"
	"overtalk/store/dataset"
)

const nudge = 120 * time.Millisecond

// labelledMeetings has every item of a.txt labelled, and none of b.txt.
func labelledMeetings(t *testing.T) (f *folder, labels int) {
	f = newFolder(t)
	f.write("a.txt", madeUp(1, 30))
	f.write("b.txt", madeUp(2, 30))
	items := f.open().Recordings[0].Items
	f.label(items...)
	return f, len(items)
}

func TestLabelsAmongCopiesAndNames(t *testing.T) {
	a, b := madeUp(1, 30), madeUp(2, 30)
	for _, c := range []struct {
		name  string
		files map[string]script
		want  string // the file with all the labels, or none if they are orphans
	}{
		{"an unedited backup", map[string]script{"a.txt": shifted(a, nudge), "backup/a.txt": a, "a copy.txt": a}, "a.txt"},
		{"a backup with the same times", map[string]script{"a.txt": a, "0.txt": a}, "0.txt"},
		{"names swapped", map[string]script{"a.txt": b, "b.txt": a}, "b.txt"},
		{"names swapped and edited", map[string]script{"a.txt": shifted(b, nudge), "b.txt": shifted(a, nudge)}, "b.txt"},
		{"a fuller copy", map[string]script{"a.txt": a, "whole.txt": slices.Concat(a, shifted(b, time.Hour))}, "whole.txt"},
		{"the name reused", map[string]script{"a.txt": madeUp(3, 30)}, ""},
		{"two edited copies", map[string]script{"x.txt": shifted(a, nudge), "y.txt": shifted(a, -nudge)}, ""},
		{"renamed among many", map[string]script{"x.txt": shifted(a, nudge), "c.txt": madeUp(3, 30), "d.txt": madeUp(4, 30), "e.txt": madeUp(5, 30), "f.txt": madeUp(6, 30)}, "x.txt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, labels := labelledMeetings(t)
			f.remove("a.txt")
			for path, s := range c.files {
				f.write(path, s)
			}
			for _, load := range []func() *Project{f.open, f.stream} {
				p := load()
				if c.want == "" {
					equal(t, "orphans", len(p.Orphans()), labels)
					continue
				}
				equal(t, "labels in "+c.want, f.labelled(c.want), labels)
				equal(t, "labels in all", p.Stats(p.Items).Labelled, labels)
			}
		})
	}
}

func (f *folder) stream() *Project {
	p := f.unloaded(".", Given{})
	for batch := range p.Stream(f.Context()) {
		must(f.T, batch.Err)
		p.Add(batch)
	}
	return p
}

// However the corpus arrives, it ends with the attachments that it has when read at once.
func TestOrderOfLoadingDoesNotMatter(t *testing.T) {
	f, labels := labelledMeetings(t)
	f.write("backup.txt", f.scripts["a.txt"])
	f.write("a.txt", shifted(f.scripts["a.txt"], nudge))
	whole := f.open().Corpus
	for _, first := range []int{0, 1, 2} {
		p, part := f.unloaded(".", Given{}), whole
		part.Recordings, part.Done = whole.Recordings[first:first+1], false
		p.Add(Batch{snapshot: part})
		equal(t, "orphans while loading", len(p.Orphans()), 0)
		p.Add(Batch{snapshot: whole})
		equal(t, "labels", f.labelled("a.txt"), labels)
	}
}

func TestASubfolderHasOnlyItsOwnLabels(t *testing.T) {
	f, labels := labelledMeetings(t)
	f.write("inner/edited.txt", shifted(f.scripts["a.txt"], nudge))
	p := f.openWith("inner", Given{})
	equal(t, "labels from a file outside", f.labelled("inner/edited.txt"), 0)
	equal(t, "orphans", len(p.Orphans()), 0)

	f.remove("a.txt")
	f.openWith("inner", Given{})
	equal(t, "labels of a file that moved in", f.labelled("inner/edited.txt"), labels)
}

func (s script) conversation() *overlap.Conversation {
	utterances := make([]overlap.Utterance, len(s))
	for i, r := range s {
		utterances[i] = r.Utterance
	}
	return overlap.NewConversation(utterances)
}

// inheritsNothing offers each recording's labels to every other: all together, and some alone.
func inheritsNothing(t *testing.T, scripts []script) {
	var conversations []*overlap.Conversation
	for _, s := range scripts {
		conversations = append(conversations, s.conversation())
	}
	for i, from := range conversations {
		var anchors []overlap.Anchor
		for _, item := range overlap.DefaultRule().Find(from) {
			anchors = append(anchors, from.AnchorAt(item.Index))
		}
		sets := [][]overlap.Anchor{anchors}
		for at := 0; at < len(anchors); at += max(1, len(anchors)*10 / *seeds) {
			sets = append(sets, anchors[at:at+1])
		}
		for j, to := range conversations {
			for _, set := range sets {
				if i == j {
					break
				}
				if found := relocate.Find(set, to); found.Found > 0 {
					at := slices.IndexFunc(found.Indexes, func(index int) bool { return index != relocate.Lost })
					t.Errorf("%d inherits %d of %d labels from %d: %v went to %v", j, found.Found, len(set), i, set[at], to.AnchorAt(found.Indexes[at]))
				}
			}
		}
	}
}

func TestNoGAPGroupInheritsFromAnother(t *testing.T) {
	inheritsNothing(t, shared(t, "gap/transcripts", "*"))
}

func TestNoWordlessMeetingInheritsFromAnother(t *testing.T) {
	inheritsNothing(t, shared(t, "long", "*a.rttm", "ali*", "vtc*"))
}

// In these synthetic calls an agent reads one script, at much the same pace, to different callers.
func TestNoScriptedCallInheritsFromAnother(t *testing.T) {
	var calls []script
	for seed := range uint64(16) {
		lines, random := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(seed, 3))
		var call script
		for at := int64(500); len(call) < 40; {
			length := 3000 + lines.Int64N(2000) + random.Int64N(400)
			call = append(call, say("Agent", at, at+length, sentence(lines)))
			if start := at + 500 + random.Int64N(length-1000); random.IntN(2) == 0 {
				call = append(call, say("Caller", start, start+300+random.Int64N(200), "Okay."))
			}
			answer := 500 + random.Int64N(2500)
			call = append(call, say("Caller", at+length+200, at+length+200+answer, sentence(random)))
			at += length + answer + 500
		}
		calls = append(calls, call)
	}
	inheritsNothing(t, calls)
}

func TestOrphansAreCountedAttachedDismissedAndUndone(t *testing.T) {
	f, labels := labelledMeetings(t)
	first, second := f.rowOf(f.window.Items[0]), f.rowOf(f.window.Items[5])
	original := f.scripts["a.txt"]
	f.write("a.txt", slices.DeleteFunc(slices.Clone(original), func(r row) bool { return r.id == first.id || r.id == second.id }))
	p := f.open()
	expect := func(when string, orphans, labelled int) {
		t.Helper()
		for range 2 { // as it stands, and as it is read back
			stats := p.Stats(p.Items)
			equal(t, when, fmt.Sprint(stats.Orphans, stats.Labelled), fmt.Sprint(orphans, labelled))
			p = f.open()
		}
	}
	expect("after the edit", 2, labels-2)
	equal(t, "warnings", len(p.Warnings()), 1)
	equal(t, "work", p.Work(p.Orphans()[0]), "interruption")

	f.commit(p.Attaching(p.Orphans()[0], p.Recordings[1].ItemAt(0)))
	expect("attached", 1, labels-1)
	f.commit(p.Dismissing(p.Orphans()[0]))
	expect("dismissed", 0, labels-1)
	f.commit(p.Undoing())
	expect("no longer dismissed", 1, labels-1)
	f.commit(p.Undoing())
	expect("no longer attached", 2, labels-2)
	f.commit(p.Redoing())
	expect("attached again", 1, labels-1)
	f.commit(p.Undoing())
	f.commit(p.Dismissing(p.Orphans()[0]))

	f.write("a.txt", original)
	p = f.open()
	equal(t, "labels once the lines are back", f.labelled("a.txt"), labels)
}

func TestANudgedClipOutlivesEdits(t *testing.T) {
	for _, c := range []struct {
		name               string
		by, startBy, endBy time.Duration
	}{
		{"a correction leaves the nudged end where it was heard", nudge, 0, nudge},
		{"a shift of the whole recording takes it along", time.Minute, time.Minute, time.Minute},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, _ := labelledMeetings(t)
			clip := f.window.Items[3].Span
			clip.Start -= 200 * time.Millisecond
			f.commit(f.window.Clipping(f.window.Items[3], clip))
			f.write("a.txt", shifted(f.scripts["a.txt"], c.by))
			equal(t, "clip", f.open().Items[3].Span, overlap.Span{Start: clip.Start + c.startBy, End: clip.End + c.endBy})
		})
	}
}

func TestStoredSplitsOutliveRenamesAndEdits(t *testing.T) {
	f := newFolder(t)
	const meetings = 8
	for i := range uint64(meetings) {
		f.write(fmt.Sprint(i, ".txt"), madeUp(i, 10))
	}
	f.label(f.open().Items...)
	export := func(seed uint64) (splits []string) {
		x, err := f.window.Exporter(f.window.Items)
		must(t, err)
		options := dataset.DefaultOptions()
		options.Out, options.Layout, options.NoClips, options.Seed = t.TempDir()+"/out", "csv", true, seed
		plan, err := x.Plan(options)
		must(t, err)
		must(t, plan.Write(t.Context(), nil))
		x, err = f.window.Exporter(f.window.Items)
		must(t, err)
		splits = make([]string, meetings)
		for _, entry := range x.source.Entries {
			splits[entry.Recording[0]-'0'] = entry.Split
		}
		return splits
	}
	before := export(1)
	if slices.Contains(before, "") || len(slices.Compact(slices.Clone(before))) < 2 {
		t.Fatalf("the splits are %q", before)
	}
	for i := range uint64(meetings) { // each takes the name of another
		f.write(fmt.Sprint(meetings-1-i, ".txt"), shifted(madeUp(i, 10), nudge))
	}
	f.open()
	after := export(2)
	slices.Reverse(after)
	equal(t, "splits", fmt.Sprint(after), fmt.Sprint(before))
}

func TestUndoingAnAttachmentAlsoTakesBackWhatFollowedIt(t *testing.T) {
	f, _ := labelledMeetings(t)
	gone := f.rowOf(f.window.Items[0])
	f.write("a.txt", slices.DeleteFunc(slices.Clone(f.scripts["a.txt"]), func(r row) bool { return r.id == gone.id }))
	p := f.open()
	item, other := p.Recordings[1].ItemAt(0), p.Scheme.Labels[2]
	f.commit(p.Attaching(p.Orphans()[0], item))
	f.commit(p.Labelling(other, store.Heard, item))
	f.commit(p.Undoing())
	f.commit(p.Undoing())
	p = f.open()
	item = p.Recordings[1].ItemAt(0)
	_, labelled := p.Label(item)
	equal(t, "orphans, and whether the item has a label", fmt.Sprint(len(p.Orphans()), labelled), "1 false")

	f.commit(p.Labelling(other, store.Heard, item))
	if p.Clash(p.Orphans()[0], item) == nil {
		t.Error("an orphan may replace another label")
	}
}

func TestANudgeMovesWithAShiftedAndCorrectedLine(t *testing.T) {
	f, _ := labelledMeetings(t)
	item := f.window.Items[0]
	id, nudged := f.rowOf(item).id, overlap.Span{Start: item.Start + overlap.Millis(20), End: item.End + overlap.Millis(20)}
	f.commit(f.window.Clipping(item, nudged))
	edited := slices.Clone(f.scripts["a.txt"])
	for i := range edited {
		if edited[i].Start, edited[i].End = edited[i].Start+10*time.Second, edited[i].End+10*time.Second; edited[i].id == id {
			edited[i].End += overlap.Millis(100)
		}
	}
	f.write("a.txt", edited)
	equal(t, "clip", f.open().Items[0].Span, overlap.Span{Start: nudged.Start + 10*time.Second, End: nudged.End + 10*time.Second})
}

func TestAnOpenPassKeepsItsRuleAndItsLabel(t *testing.T) {
	f, _ := labelledMeetings(t)
	p := f.window
	change, err := p.Passing(store.Pass{Only: "label=interruption"})
	must(t, err)
	f.commit(change)
	for at, refused := range []bool{true, false} {
		scheme := p.Scheme
		scheme.Labels = slices.Clone(scheme.Labels)
		scheme.Labels[at].Name = "other"
		_, err := p.Amending(SetScheme(scheme))
		equal(t, "renaming "+p.Scheme.Labels[at].Name+" is refused", err != nil, refused)
	}
	_, err = p.Amending(func(s *store.Settings) { s.Rule.Name = overlap.Any })
	equal(t, "a change of rule is refused", err != nil, true)
}

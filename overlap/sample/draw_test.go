package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"overtalk/overlap"
)

const half = 30 * time.Second

func draw(t *testing.T, plan Plan, r Recording) []overlap.Span {
	t.Helper()
	windows, err := Draw(plan, r)
	if err != nil {
		t.Fatal(err)
	}
	return windows
}

func say(speaker string, from, to time.Duration) overlap.Utterance {
	return overlap.Utterance{Span: overlap.Span{Start: from * time.Second, End: to * time.Second}, Speaker: speaker}
}

func TestWindowsFitTheRecordingAndTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	talk := overlap.NewConversation([]overlap.Utterance{say("A", 0, 9), say("B", 3, 500)})
	for range 2000 {
		plan := Plan{Method: Methods()[random.IntN(4)], By: Measures()[random.IntN(3)], Length: overlap.Millis(1000 + random.Int64N(9000)), Seed: random.Uint64()}
		plan.Budget = plan.Length + time.Duration(random.Int64N(int64(time.Minute)))
		r := Recording{Length: time.Duration(random.Int64N(int64(time.Minute) << random.IntN(7))), Talk: talk, Energies: make([]float64, 64*60)}
		windows := draw(t, plan, r)
		if want := int(min(plan.Budget, r.Length) / plan.Length); len(windows) != want {
			t.Fatalf("%+v on %v gave %d windows, want %d", plan, r.Length, len(windows), want)
		}
		var end time.Duration
		for i, w := range windows {
			if plan.Method == Periodic && i > 0 && w.Start-end != windows[1].Start-windows[0].End {
				t.Fatalf("%+v on %v is uneven: %v", plan, r.Length, windows)
			}
			if w.Start < end || w.End > r.Length || w.Duration() != plan.Length || w.Start%time.Millisecond != 0 {
				t.Fatalf("%+v on %v gave %v", plan, r.Length, windows)
			}
			end = w.End
		}
	}
}

func TestSeedAndNameDecideTheWindows(t *testing.T) {
	for _, method := range []string{Periodic, Random} {
		windows := func(seed uint64, name string) []overlap.Span {
			return draw(t, Plan{Method: method, Length: half, Budget: 5 * time.Minute, Seed: seed}, Recording{Name: name, Length: 9 * time.Hour})
		}
		if a := windows(1, "a"); !slices.Equal(a, windows(1, "a")) || slices.Equal(a, windows(2, "a")) || slices.Equal(a, windows(1, "b")) {
			t.Errorf("%s does not follow its seed and name", method)
		}
	}
}

func TestUnbiasedMethodsHaveNoBlindSpot(t *testing.T) {
	const seeds, length = 4000, 615
	for _, method := range []string{Periodic, Random} {
		var hits [length]float64
		for seed := range uint64(seeds) {
			for _, w := range draw(t, Plan{Method: method, Length: half, Budget: 5 * time.Minute, Seed: seed}, Recording{Length: length * time.Second}) {
				for s := w.Start / time.Second; s < w.End/time.Second; s++ {
					hits[s]++
				}
			}
		}
		for s := 30; s < length-30; s++ {
			if chance := hits[s] / seeds; math.Abs(chance-0.5) > 0.05 {
				t.Fatalf("%s samples second %d with a chance of %.2f", method, s, chance)
			}
		}
		if hits[length-5] == 0 {
			t.Errorf("%s never reaches the end", method)
		}
	}
}

func TestEnergyDrawsAmongTheTopFifth(t *testing.T) {
	r, seen := Recording{Length: 50 * half}, map[time.Duration]bool{}
	for i := range 50 {
		r.Energies = append(r.Energies, float64(i))
	}
	for seed := range uint64(50) {
		for _, w := range draw(t, Plan{Method: Energy, Length: half, Budget: time.Minute, Seed: seed}, r) {
			if seen[w.Start] = true; w.Start < 40*half {
				t.Fatalf("drew the quiet window %v", w)
			}
		}
	}
	if len(seen) != 10 {
		t.Errorf("drew among %d windows, want 10", len(seen))
	}
}

func TestSpeechRanksByItsMeasureAndShunsSilence(t *testing.T) {
	r := Recording{Length: 150 * time.Second, Talk: overlap.NewConversation([]overlap.Utterance{
		say("A", 0, 28),
		say("A", 31, 32), say("B", 32, 33), say("A", 33, 34), say("B", 34, 35),
		say("A", 61, 70), say("B", 63, 65),
	})}
	for i, by := range Measures() {
		if got := draw(t, Plan{Method: Speech, By: by, Length: half, Budget: half}, r); got[0].Start != time.Duration(i)*half {
			t.Errorf("by %s drew %v", by, got)
		}
	}
	r.Length = 10 * time.Hour
	if got := draw(t, Plan{Method: Speech, By: bySpeech, Length: half, Budget: 3 * half}, r); got[2].End != 3*half {
		t.Errorf("drew silence: %v", got)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, plan := range map[string]Plan{
		"periodic, random": {Method: "loud", Length: half, Budget: half},
		"turns, overlaps":  {Method: Speech, By: "words", Length: half, Budget: half},
		"from 1s to 1h":    {Method: Random, Budget: half},
		"raise the budget": {Method: Random, Length: half},
		"needs audio":      {Method: Energy, Length: half, Budget: half},
		"needs a transcr":  {Method: Speech, By: byTurns, Length: half, Budget: half},
	} {
		if _, err := Draw(plan, Recording{Length: time.Hour}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", plan, err, want)
		}
	}
}

package sample

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"overtalk/overlap"
)

func TestSimulationGivesTheReferenceErrors(t *testing.T) {
	periodic, random := []float64{0.15, 0.19, 0.31, 0.44, 0.52}, []float64{0.22, 0.29, 0.37, 0.51, 0.70}
	day := []Recording{long(t, "vtc_daylong_16h")}
	for seed := range uint64(3) {
		s, err := Simulate(t.Context(), day, Study{Length: half, Budget: 20 * time.Minute, Speaker: "fem", Seed: seed})
		if err != nil || len(s.Classes) != 1 || len(s.Classes[0].ByLength) != len(periodic) {
			t.Fatalf("got %+v, %v", s, err)
		}
		t.Logf("%.3v", s.Classes[0].ByLength)
		for i, got := range s.Classes[0].ByLength {
			if math.Abs(got.Periodic-periodic[i]) > 0.03 || math.Abs(got.Random-random[i]) > 0.03 {
				t.Errorf("got %+v, want %v and %v", got, periodic[i], random[i])
			}
		}
		if b := s.Classes[0].ByBudget; b[len(b)-1].Random > b[0].Random/3 {
			t.Errorf("the error does not fall with the budget: %+v", b)
		}
	}
}

func tenWindows() []Recording {
	return []Recording{{Length: 10 * half, Energies: []float64{9, 8, 7, 6, 5, 4, 3, 2, 1, 0},
		Talk: overlap.NewConversation([]overlap.Utterance{say("near", 0, 45), say("far", 280, 290)})}, {Length: time.Hour}}
}

func TestSpeechByEnergyQuantile(t *testing.T) {
	s, err := Simulate(t.Context(), tenWindows(), Study{Length: half, Budget: time.Hour})
	if err != nil || len(s.Classes) != 3 || s.Classes[0].Speaker != "" {
		t.Fatalf("got %+v, %v", s, err)
	}
	near, far := s.Classes[1].ByEnergy, s.Classes[2].ByEnergy
	if near[0] != (Quantile{0, 10, 0.2, 4500}) || near[8] != (Quantile{0.8, 2, 1, 22500}) || far[0].WithSpeech != 0.1 || far[1].WithSpeech != 0 {
		t.Errorf("got %+v and %+v", near, far)
	}
	if census := s.Classes[0].ByLength[0]; census.Periodic+census.Random > 1e-9 {
		t.Errorf("a census has an error: %+v", census)
	}
}

func TestSimulationRefusals(t *testing.T) {
	if _, err := Simulate(t.Context(), tenWindows(), Study{Length: half, Budget: half, Speaker: "X"}); err == nil || !strings.Contains(err.Error(), "near, far") {
		t.Errorf("an unknown speaker: %v", err)
	}
	if _, err := Simulate(t.Context(), tenWindows()[1:], Study{Length: half, Budget: half}); err == nil {
		t.Error("simulated without speech")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Simulate(ctx, tenWindows(), Study{Length: half, Budget: half}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func BenchmarkSimulateDay(b *testing.B) {
	day := []Recording{long(b, "vtc_daylong_16h")}
	for b.Loop() {
		if _, err := Simulate(b.Context(), day, Study{Length: half, Budget: 20 * time.Minute}); err != nil {
			b.Fatal(err)
		}
	}
}

package agree

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"overtalk/audio/testenv"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"
)

func names(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

// tableOf takes a word for each item, with a letter from a to d, or a dot, for each rater.
func tableOf(items ...string) Table {
	t := Table{Items: names("item", len(items)), Raters: names("rater", 8), Classes: names("class", 4)}
	for i, item := range items {
		for rater, class := range item {
			if class != '.' {
				t.Votes = append(t.Votes, Vote{int32(i), int32(rater), class - 'a'})
			}
		}
	}
	return t
}

func expect(t *testing.T, want, format string, values ...any) {
	t.Helper()
	if got := fmt.Sprintf(format, values...); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAngles(t *testing.T) {
	theta := func(counts ...int) float64 { return tallyOf(counts).theta() }
	expect(t, "55.626 56.310 47.781 63.245", "%.3f %.3f %.3f %.3f", theta(2, 3), theta(3, 3), theta(2, 4), theta(2, 3, 1))
	expect(t, "0.684 -7.845 7.619", "%.3f %.3f %.3f", Drift([]int{2, 3}, 0), Drift([]int{2, 3}, 1), Drift([]int{2, 3}, 2))
	expect(t, "0 90 0", "%g %g %g", Drift([]int{1}, 0), Drift([]int{1}, 1), Drift(nil, 1))
}

func TestEffectiveReliabilityGivesThePublishedTable(t *testing.T) {
	for n, want := range map[float64]string{5: "78 80 82 84 85 87 88", 10: "88 89 90 91 92 93 94", 15: "92 92 93 94 95 95 96", 20: "94 94 95 95 96 96 97"} {
		var row []string
		for i := range 7 {
			row = append(row, fmt.Sprintf("%.0f", 100**effectiveReliability(0.42+0.03*float64(i), n)))
		}
		expect(t, want, "%s", strings.Join(row, " "))
	}
	expect(t, "0.87 0.92 0.78 0.94", "%.2f %.2f %.2f %.2f", *effectiveReliability(0.572, 5), *effectiveReliability(0.45, 15),
		*effectiveReliability(0.422, 5), *effectiveReliability(0.419, 20))
}

func TestCohenOnGwetsTable(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "agreement/gwet_3x3_table.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	var items []string
	for i, row := range rows[1:] {
		for j, cell := range row[1:] {
			count, _ := strconv.Atoi(cell)
			items = append(items, slices.Repeat([]string{string([]byte{"abc"[i], "abc"[j]})}, count)...)
		}
	}
	r := Measure(tableOf(items...), Options{})
	expect(t, "0.79641 0.05891 [[13 0 0] [0 20 7] [0 4 56]] 3", "%.5f %.5f %v %d", *r.Cohen, r.Intervals.Cohen.StandardError, r.Confusion.Counts, *r.RatersNeeded)
}

func TestPerfectAgreementOnFewItemsIsNotCertain(t *testing.T) {
	r := Measure(tableOf(slices.Repeat([]string{"aa", "bb"}, 10)...), Options{Retest: true})
	expect(t, "On 20 items that one annotator labelled again, blind to the first labels, agreement was 100.0% (Cohen's κ = 1.00, 95% CI 0.64 to 1.00).", "%s", r.Sentence)
}

// Simulated raters know the class with probability skill and else guess by the base rates, so κ is skill squared.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const runs = 1000
	random := rand.New(rand.NewPCG(1, 2))
	guess := func() byte { return "aaaaaabbbc"[random.IntN(10)] }
	for _, c := range []struct {
		items, raters int
		skill         float64
	}{{20, 2, 0.95}, {20, 2, 0.7}, {50, 2, 0.9}, {30, 5, 0.7}, {200, 3, 0.8}} {
		covered := 0
		for range runs {
			items := make([]string, c.items)
			for i := range items {
				votes := slices.Repeat([]byte{guess()}, c.raters)
				for v := range votes {
					if random.Float64() > c.skill {
						votes[v] = guess()
					}
				}
				items[i] = string(votes)
			}
			all := Measure(tableOf(items...), Options{}).Intervals
			for _, i := range []*Interval{all.Cohen, all.Fleiss, all.Alpha} {
				if i != nil && i.Low <= c.skill*c.skill && c.skill*c.skill <= i.High {
					covered++
				}
			}
		}
		coverage := float64(covered) / runs / float64(max(2, 5-c.raters))
		if t.Logf("%+v: %.3f", c, coverage); coverage < 0.93 || coverage > 0.99 {
			t.Error("coverage is far from 95%")
		}
	}
}

func TestTradeoffFiltersAndScoresEachConsensusOnce(t *testing.T) {
	seen := map[string]bool{}
	cases := Tradeoff(tableOf("aaab", "bbba", "aa.b", "a..b", "...b"), 1, func(consensus []int) (float64, bool) {
		if seen[fmt.Sprint(consensus)] {
			t.Errorf("%v is scored twice", consensus)
		}
		seen[fmt.Sprint(consensus)] = true
		return float64(consensus[3]), true
	})
	whole, kept := cases[0], cases[slices.IndexFunc(cases, func(c Case) bool { return c.Threshold != nil })]
	expect(t, "5 0 1 -1", "%d %d %d %g", whole.Items, whole.Changed, whole.Tied, *whole.FScore)
	expect(t, "3 4 1 1 0 0", "%d %d %g %d %d %g", kept.Pool, kept.Items, *kept.Kappa, kept.Changed, kept.Tied, *kept.FScore)
}

// figures lists every number that should not depend on order or names. JSON refuses NaN.
func figures(t *rapid.T, table Table) string {
	r := Measure(table, Options{})
	var parts []string
	add := func(value any) {
		text, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, string(text))
	}
	for _, c := range r.PerClass {
		c.Name = ""
		add(c)
	}
	for _, rater := range r.PerRater {
		rater.Name = ""
		add(rater)
	}
	for _, item := range r.PerItem {
		item.Name, item.Consensus = "", ""
		add(item)
	}
	r.PerClass, r.PerRater, r.PerItem, r.Confusion = nil, nil, nil, Confusion{}
	add(r)
	for name, value := range map[string]*float64{"cohen_kappa": r.Cohen, "fleiss_kappa": r.Fleiss, "krippendorff_alpha": r.Alpha,
		"angular_agreement_deg": r.Theta, "effective_reliability": r.EffectiveReliability} {
		if (value == nil) != slices.ContainsFunc(r.Undefined, func(u Undefined) bool { return slices.Contains(u.Figures, name) }) {
			t.Fatalf("%s is %v, with the reasons %v", name, value, r.Undefined)
		}
	}
	if i := r.Intervals.Fleiss; i != nil && math.Max(i.Low-*r.Fleiss, *r.Fleiss-i.High) > 1e-9 {
		t.Fatalf("κ %g is outside %v", *r.Fleiss, i)
	}
	add(Tradeoff(table, 1, nil))
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

func TestNoFigureDependsOnOrderOrNames(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		raters := rapid.IntRange(1, 8).Draw(t, "raters")
		table := tableOf(rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab.cd")), raters, raters, -1), 0, 15).Draw(t, "items")...)
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		other := Table{Items: names("i", len(table.Items)), Raters: names("r", 8), Classes: names("c", 4)}
		items, people, classes := random.Perm(len(table.Items)), random.Perm(8), random.Perm(4)
		for _, i := range random.Perm(len(table.Votes)) {
			v := table.Votes[i]
			other.Votes = append(other.Votes, Vote{int32(items[v.Item]), int32(people[v.Rater]), int32(classes[v.Class])})
		}
		if a, b := figures(t, table), figures(t, other); a != b {
			t.Fatalf("%s\nbecame\n%s", a, b)
		}
	})
}

package agree

import "math"

// Options says what a report is for.
type Options struct {
	Target float64 // the effective reliability wanted; 0 means 0.9
	Retest bool    // the two raters are one person twice
}

// Report holds every figure. One that is undefined is nil, and Undefined says why.
type Report struct {
	Items                int         `json:"items"` // with at least one vote
	Raters               int         `json:"raters"`
	Votes                int         `json:"votes"`
	Shared               int         `json:"shared_items"` // with at least two votes
	Ties                 int         `json:"ties"`
	VotesPerItem         float64     `json:"votes_per_item"`
	Retest               bool        `json:"retest,omitzero"`
	Percent              *float64    `json:"percent_agreement"` // 0 to 100
	Cohen                *float64    `json:"cohen_kappa"`
	Fleiss               *float64    `json:"fleiss_kappa"`
	Alpha                *float64    `json:"krippendorff_alpha"`
	Theta                *float64    `json:"angular_agreement_deg"`
	EffectiveReliability *float64    `json:"effective_reliability"`
	Target               float64     `json:"target_reliability"`
	RatersNeeded         *int        `json:"raters_needed"`
	Intervals            Intervals   `json:"intervals_95"`
	Confusion            Confusion   `json:"confusion"`
	PerClass             []Class     `json:"per_class"`
	PerRater             []Rater     `json:"per_rater"` // worst first
	Undefined            []Undefined `json:"undefined"`
	Sentence             string      `json:"sentence"`
	PerItem              []Item      `json:"per_item,omitempty"` // in the table's order
}

// Intervals are nil where their figure is, and where only one item is shared.
type Intervals struct {
	Percent *Interval `json:"percent_agreement"`
	Cohen   *Interval `json:"cohen_kappa"`
	Fleiss  *Interval `json:"fleiss_kappa"`
	Alpha   *Interval `json:"krippendorff_alpha"`
}

// Interval is a 95% confidence interval. It need not be symmetric.
type Interval struct {
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
	StandardError float64 `json:"standard_error"`
}

// Confusion counts pairs of votes on one item. With two raters, Rows and Columns name them.
// With more, they are empty and the counts are symmetric.
type Confusion struct {
	Rows    string   `json:"rows,omitempty"`
	Columns string   `json:"columns,omitempty"`
	Classes []string `json:"classes"`
	Counts  [][]int  `json:"counts"`
}

// Class is the agreement on one class that shared items have.
type Class struct {
	Name    string   `json:"class"`
	Votes   int      `json:"votes"`             // on shared items
	Percent float64  `json:"percent_agreement"` // how often another vote on the item is the same
	Kappa   *float64 `json:"kappa"`             // this class against all the others
}

// Rater is how far one rater is from the others.
type Rater struct {
	Name   string   `json:"rater"`
	Votes  int      `json:"votes"`
	Shared int      `json:"shared_items"`
	Drift  *float64 `json:"mean_delta_theta_deg"`
}

// Item is the agreement on one item.
type Item struct {
	Name      string   `json:"item"`
	Votes     int      `json:"votes"`
	Theta     *float64 `json:"angular_agreement_deg"` // nil with one vote
	Consensus string   `json:"consensus"`             // empty if tied
	Tied      bool     `json:"tied"`
}

// Undefined gives the reason why some figures, under their JSON names, are missing.
type Undefined struct {
	Figures []string `json:"figures"`
	Reason  string   `json:"reason"`
}

// tidy drops the last bits of a sum, which depend on the order of its terms, and the sign of zero.
func tidy(x float64) float64 {
	if x = math.Round(x*1e10) / 1e10; x == 0 {
		return 0
	}
	return x
}

func figure(x float64) *float64 { return new(tidy(x)) }

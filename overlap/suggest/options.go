package suggest

import (
	"fmt"
	"slices"
	"strings"
)

// TreeModel is the word-fragment paper's classifier.
const TreeModel = "tree"

const (
	logisticModel, networkModel = "logistic", "network"
	byRecording, byItem         = "recording", "item"
)

// Models lists the kinds of model, the default first.
func Models() []string { return []string{logisticModel, networkModel, TreeModel} }

// Splits lists the ways to set items aside for testing, the default first.
func Splits() []string { return []string{byRecording, byItem} }

// Options says how to learn. The zero value has the defaults.
type Options struct {
	Model string // one of Models
	Split string // one of Splits; only Evaluate uses it
	Seed  uint64
}

// Validate says what is wrong with the options, if anything.
func (o Options) Validate() error {
	if o.Model != "" && !slices.Contains(Models(), o.Model) {
		return fmt.Errorf("there is no model %q: choose %s", o.Model, strings.Join(Models(), " or "))
	}
	if o.Split != "" && !slices.Contains(Splits(), o.Split) {
		return fmt.Errorf("there is no split %q: choose %s", o.Split, strings.Join(Splits(), " or "))
	}
	return nil
}

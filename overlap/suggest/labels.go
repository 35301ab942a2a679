package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"overtalk/overlap"
)

// Labels is what is known about the items of some Features.
type Labels struct {
	Classes []string
	LeftOut []bool // for each class: it sets an item aside, as exclude does
	Of      []int  // for each item, its class, or Unlabelled
}

// Unlabelled is the class of an item without a label.
const Unlabelled = -1

// fewestLabels is how many examples two classes must each have before anything is learned.
const fewestLabels = 5

// TooFewError says how many more labels are needed.
type TooFewError struct {
	Classes []string // the classes that are nearest to having enough, but do not
	More    []int    // for each of them
}

func (e TooFewError) Error() string {
	needs := make([]string, len(e.Classes))
	for i, class := range e.Classes {
		needs[i] = overlap.Count(e.More[i], "more item") + " as " + class
	}
	return "too few labels to learn from: label at least " + strings.Join(needs, " and ")
}

// inUse drops the classes that no item has, or says why nothing can be learned.
func (l Labels) inUse() (Labels, error) {
	counts := l.counts(l.labelled())
	if err := l.checkEnough(counts); err != nil {
		return Labels{}, err
	}
	var used Labels
	for class, name := range l.Classes {
		if counts[class] > 0 {
			used.Classes = append(used.Classes, name)
			used.LeftOut = append(used.LeftOut, class < len(l.LeftOut) && l.LeftOut[class])
		}
	}
	used.Of = l.among(used.Classes)
	return used, nil
}

func (l Labels) checkEnough(counts []int) error {
	if len(counts) < 2 {
		return fmt.Errorf("there is nothing to learn from %s: add another to the scheme", overlap.Count(len(counts), "label"))
	}
	commonest := indices(len(counts))
	slices.SortStableFunc(commonest, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	var lack TooFewError
	for _, class := range commonest[:2] {
		if more := fewestLabels - counts[class]; more > 0 {
			lack.Classes, lack.More = append(lack.Classes, l.Classes[class]), append(lack.More, more)
		}
	}
	if lack.More != nil {
		return lack
	}
	return nil
}

// among numbers each item's class by its place in other classes. One not there is Unlabelled.
func (l Labels) among(classes []string) []int {
	of := slices.Clone(l.Of)
	for _, i := range l.labelled() {
		of[i] = placeOf(l.Classes[l.Of[i]], classes)
	}
	return of
}

func placeOf(class string, classes []string) int {
	return slices.IndexFunc(classes, func(name string) bool { return strings.EqualFold(name, class) })
}

// counts gives how many of some labelled items each class has.
func (l Labels) counts(items []int) []int {
	counts := make([]int, len(l.Classes))
	for _, i := range items {
		counts[l.Of[i]]++
	}
	return counts
}

// kept lists the classes that are not left out, or all of them if that leaves no choice.
func (l Labels) kept() []int {
	if kept := slices.DeleteFunc(indices(len(l.Classes)), func(class int) bool { return l.LeftOut[class] }); len(kept) >= 2 {
		return kept
	}
	return indices(len(l.Classes))
}

func (l Labels) labelled() []int {
	return slices.DeleteFunc(indices(len(l.Of)), func(i int) bool { return l.Of[i] == Unlabelled })
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

package dataset

import (
	"regexp"
	"strconv"
)

var freeNumber = regexp.MustCompile(`(?:^|[^\pL\d])(\d+)(?:$|[^\pL\d])`)

// GroupNumber is how the published dataset knows a recording: the first free-standing number
// in its name. The 4 of MP4 is none.
func GroupNumber(recording string) (int, bool) {
	match := freeNumber.FindStringSubmatch(recording)
	if match == nil {
		return 0, false
	}
	group, err := strconv.Atoi(match[1])
	return group, err == nil
}

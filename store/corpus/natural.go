package corpus

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CompareNatural orders names as people do: numbers by value, and letters whatever their case.
// Only equal names compare as equal.
func CompareNatural(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		var order int
		if isDigit(rune(x[0])) && isDigit(rune(y[0])) {
			var m, n string
			m, x = cutNumber(x)
			n, y = cutNumber(y)
			order = cmp.Or(len(m)-len(n), strings.Compare(m, n))
		} else {
			r, i := utf8.DecodeRuneInString(x)
			s, j := utf8.DecodeRuneInString(y)
			if x, y = x[i:], y[j:]; r != s {
				order = cmp.Compare(unicode.ToLower(r), unicode.ToLower(s))
			}
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// cutNumber takes the digits off the front of s, and gives them without leading zeros.
func cutNumber(s string) (number, rest string) {
	end := 0
	for end < len(s) && isDigit(rune(s[end])) {
		end++
	}
	return strings.TrimLeft(s[:end], "0"), s[end:]
}

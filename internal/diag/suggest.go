package diag

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxSuggestLength bounds the quadratic comparison; nobody types a longer name.
const maxSuggestLength = 200

// Nearest returns the candidate that word is most likely a misspelling of, or "" if none is close.
// Case, and characters that look alike in print (l, I and 1; O and 0), count for less than other slips.
func Nearest(word string, candidates iter.Seq[string]) string {
	if len(word) > maxSuggestLength {
		return ""
	}
	shape := strings.Map(lookalike, word)
	limit := min(1+len(word)/5, 3)
	best, bestScore := "", 0
	for candidate := range candidates {
		if candidate == word || max(len(candidate)-len(shape), len(shape)-len(candidate)) > limit {
			continue
		}
		distance := levenshtein.ComputeDistance(shape, strings.Map(lookalike, candidate))
		if distance > 1 && sameLetters(word, candidate) {
			distance-- // two letters swapped are one slip
		}
		if distance > limit || distance >= len(word) {
			continue
		}
		score := distance*maxSuggestLength + levenshtein.ComputeDistance(word, candidate)
		if best == "" || score < bestScore || score == bestScore && candidate < best {
			best, bestScore = candidate, score
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	var counts [256]int16
	for _, c := range []byte(a) {
		counts[c]++
	}
	for _, c := range []byte(b) {
		counts[c]--
	}
	return counts == [256]int16{}
}

// lookalike maps characters that a reader or a scanner confuses, Cyrillic ones too, to one of them.
func lookalike(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		r += 'a' - 'A'
	}
	switch r {
	case 'i', '1', 'і':
		return 'l'
	case '0', 'о', 'О':
		return 'o'
	case 'а':
		return 'a'
	case 'с':
		return 'c'
	case 'е':
		return 'e'
	case 'р':
		return 'p'
	}
	return r
}

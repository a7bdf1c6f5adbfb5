// Package spelling guesses what an owner meant to write, for the mends of lint and the generator.
package spelling

// IsNear reports whether word is want, but for one slip in each four letters of that: a
// letter added, dropped or changed, or two swapped.
func IsNear(word, want string) bool { return within(word, want, len(want)/4) }

// within takes O(4^slips) steps for each letter, so want must be short.
func within(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || slips == 0 {
		return len(a)+len(b) <= slips
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return within(a[1:], b, slips-1) || within(a, b[1:], slips-1) || within(a[1:], b[1:], slips-1) || swapped && within(a[2:], b[2:], slips-1)
}

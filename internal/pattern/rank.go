package pattern

// A Rank identifies a rule, and orders rules so that the greatest wins: by
// specificity plus one (31 bits), then Allow (1), then the complement of its
// place in the file (32).
type Rank uint64

// These stand where no rule decides, and have no place.
const (
	NoRule    Rank = 0
	NoFile    Rank = 1<<62 | allowBit // the site has no robots.txt
	Refused   Rank = 2 << 62          // there are no rules to go by
	Invalid   Rank = 3 << 62          // the target is neither an absolute URL nor a path
	RobotsTxt Rank = 2<<62 | allowBit // the target is /robots.txt
)

const allowBit = 1 << 32

// empty stands for the specificity of Google's empty pattern, which ranks below
// all others and never disallows.
const empty = -1

// NewRank returns the rank of a rule. Its place is any number below 1<<31 that
// grows down the file, such as its line.
func NewRank(specificity int, allow bool, place int) Rank {
	return RankAt(Strength(specificity, allow), place)
}

// Strength returns the high half of a rule's Rank.
func Strength(specificity int, allow bool) uint32 {
	strength := uint32(specificity+1) << 1
	if allow {
		strength++
	}
	return strength
}

// RankAt is NewRank from a Strength.
func RankAt(strength uint32, place int) Rank { return Rank(strength)<<32 | Rank(^uint32(place)) }

// Strength returns that from which r was made.
func (r Rank) Strength() uint32 { return uint32(r >> 32) }

// IsRule reports whether r came from NewRank.
func (r Rank) IsRule() bool { return uint32(r) != 0 }

// Specificity returns the rule's specificity.
func (r Rank) Specificity() int { return max(int(r>>33)-1, 0) }

// IsAllow reports whether the rule is an Allow line.
func (r Rank) IsAllow() bool { return r&allowBit != 0 }

// Place returns the rule's place.
func (r Rank) Place() int { return int(^uint32(r)) }

// Allows returns the verdict if r wins. Of the rules, an Allow line and the empty
// pattern allow.
func (r Rank) Allows() bool {
	return (r>>32|(r>>32-1)>>63)&1 != 0 // without a branch, which no processor could predict
}

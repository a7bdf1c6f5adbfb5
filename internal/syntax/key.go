package syntax

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

// usualKey recognizes the keys that start nearly every line and that all
// dialects read alike, in any letter case and with the colon right after them.
// For any other line it returns Malformed.
func usualKey(line string) (kind Kind, keyLen int) {
	if len(line) <= word.Size {
		return Malformed, 0
	}
	// Setting bit 5 folds a letter, and makes a letter of nothing else.
	switch w := word.Load(line, 0); {
	case w|0x2020202020202020 == word.Load("disallow", 0) && line[8] == ':':
		return Disallow, len("disallow")
	case (w|0x2020202020)<<16 == word.Load("allow:  ", 0)<<16:
		return Allow, len("allow")
	case w|0x2020200020202020 == word.Load("user-age", 0) && len(line) > 10 &&
		word.Load(line, 3)|0x0020202020200020 == word.Load("r-agent:", 0):
		return UserAgent, len("user-agent")
	case w|0x0020202020202020 == word.Load("sitemap:", 0):
		return Sitemap, len("sitemap")
	case w|0x2020002020202020 == word.Load("crawl-de", 0) && len(line) > 11 &&
		word.Load(line, 4)|0x0020202020200020 == word.Load("l-delay:", 0):
		return CrawlDelay, len("crawl-delay")
	}
	return Malformed, 0
}

// split finds the key of a trimmed line, and where the text after its separator starts.
func (d Dialect) split(line string) (kind Kind, keyLen, valueAt int) {
	colon := strings.IndexByte(line, ':')
	if colon > 0 {
		key := d.trimRight(line[:colon])
		kind, keyLen, valueAt = d.kindOf(key), len(key), colon+1
	}
	if d == Standard && (kind == Malformed || kind == Other) {
		if key, ok := firstOfTwoWords(line); ok {
			name := strings.TrimSuffix(key, ";")
			if known := d.kindOf(name); known != Other {
				return known, len(name), len(key)
			}
		}
	}
	if d == Google && colon < 0 {
		if key, ok := firstOfTwoWords(line); ok {
			return d.kindOf(key), len(d.trimRight(key)), len(key)
		}
	}
	return kind, keyLen, valueAt
}

var blanks = word.NewSet(" \t")

// firstOfTwoWords returns the first word of a trimmed line that has exactly two.
func firstOfTwoWords(line string) (first string, ok bool) {
	gap := blanks.Index(line)
	second := strings.TrimLeft(line[gap:], " \t")
	return line[:gap], second != "" && blanks.Index(second) == len(second)
}

// kindOf returns the kind of record that key names, or Other.
func (d Dialect) kindOf(key string) Kind {
	switch d {
	case Standard:
		return forgivingKind(key)
	case Google:
		for _, k := range googlePrefixes {
			if len(key) >= len(k.prefix) && equalFold(key[:len(k.prefix)], k.prefix) {
				return k.kind
			}
		}
	}
	for kind := UserAgent; kind < Other; kind++ {
		if equalFold(key, kind.Key()) {
			return kind
		}
	}
	return Other
}

// forgive returns key in lower case and without the bytes that Standard ignores,
// or nothing if that does not fit in buf.
func forgive(buf []byte, key string) []byte {
	n := 0
	for i := range len(key) {
		switch c := key[i]; {
		case c >= 0x80, c == ' ', c == '\t', c == '-', c == '_':
		case n == len(buf):
			return nil
		default:
			buf[n] = lower(c)
			n++
		}
	}
	return buf[:n]
}

func forgivingKind(key string) Kind {
	var buf [len("disallowed")]byte // the longest spelling
	switch string(forgive(buf[:], key)) {
	case "useragent", "useragnet":
		return UserAgent
	case "allow":
		return Allow
	case "disallow", "disallowed", "dissallow", "dissalow", "disalow", "diasllow", "disallaw", "disllow":
		return Disallow
	case "sitemap", "sitemaps":
		return Sitemap
	case "crawldelay":
		return CrawlDelay
	}
	return Other
}

// The keys of the records that say what content may be used for.
const (
	ContentSignal = "Content-Signal"
	ContentUsage  = "Content-Usage"
)

// UsageKey returns which of those a record's key spells, or "". Every dialect is
// as forgiving as Standard, since these records change no verdict.
func UsageKey(key string) string {
	var buf [len("contentsignals")]byte
	switch string(forgive(buf[:], key)) {
	case "contentsignal", "contentsignals":
		return ContentSignal
	case "contentusage":
		return ContentUsage
	}
	return ""
}

var googlePrefixes = []struct {
	prefix string
	kind   Kind
}{
	{"user-agent", UserAgent}, {"useragent", UserAgent}, {"user agent", UserAgent},
	{"allow", Allow},
	{"disallow", Disallow}, {"dissallow", Disallow}, {"dissalow", Disallow},
	{"disalow", Disallow}, {"diasllow", Disallow}, {"disallaw", Disallow},
	{"sitemap", Sitemap}, {"site-map", Sitemap},
}

// equalFold ignores ASCII case only: strings.EqualFold takes U+212A for a K.
func equalFold(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if lower(a[i]) != lower(b[i]) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	return c
}

package strict

import (
	"fmt"
	"math"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/jsonin"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A Spec describes a robots.txt file.
//
// Each list in it is a field, as on a form: its strings are lines, or hold
// several, and each line is one value. Blank lines and outer white space are
// dropped. There are no comments, so '#' is refused.
type Spec struct {
	Groups   []Group  `json:"groups,omitempty"`
	Sitemaps []string `json:"sitemaps,omitempty"`
}

// A Group is rules for some crawlers. It needs an agent, a name or "*".
type Group struct {
	Agents   []string `json:"agents,omitempty"`
	Allow    []string `json:"allow,omitempty"`
	Disallow []string `json:"disallow,omitempty"`

	// Only GenerateStandard takes these.
	CrawlDelay    string   `json:"crawlDelay,omitempty"`    // decimal seconds
	ContentSignal []string `json:"contentSignal,omitempty"` // such as "search=yes, ai-train=no"
	ContentUsage  []string `json:"contentUsage,omitempty"`  // such as "/press/ train-ai=n"
}

// ParseSpec reads a Spec from JSON. Any key may be left out; unknown or repeated
// keys, nulls and invalid Unicode are errors that name the field. A crawlDelay may be
// a number, and a contentSignal or contentUsage one string.
func ParseSpec(data []byte) (Spec, error) {
	var spec Spec
	list := func(s *[]string) jsonin.Value { return jsonin.Array(s, jsonin.String) }
	group := func(g *Group) jsonin.Value {
		return jsonin.Object(map[string]jsonin.Value{
			"agents": list(&g.Agents), "allow": list(&g.Allow), "disallow": list(&g.Disallow),
			"crawlDelay": jsonin.Numeral(&g.CrawlDelay), "contentSignal": jsonin.Strings(&g.ContentSignal), "contentUsage": jsonin.Strings(&g.ContentUsage),
		})
	}
	if err := jsonin.Read(data, jsonin.Object(map[string]jsonin.Value{
		"groups": jsonin.Array(&spec.Groups, group), "sitemaps": list(&spec.Sitemaps),
	})); err != nil {
		return Spec{}, err
	}
	return spec, nil
}

// Generate returns the robots.txt file for spec, which Test accepts under the
// same limits. The error is a [Refusal].
func Generate(spec Spec, limits Limits) (string, error) {
	c := checker{limits: limits.orDefault()}
	if len(spec.Groups) > c.limits.Groups {
		c.overLimit(place{"groups", 1, 1}, "the list", c.limits.Groups, "groups", "Groups")
		return "", c.faults
	}
	document := c.generate(spec, &strictMode)
	if c.faults == nil {
		c.document([]byte(document)) // only the limits on the whole are left to fail
	}
	if c.faults != nil {
		return "", c.faults
	}
	return document, nil
}

// GenerateStandard is Generate for the standard dialect. It also takes the names that crawlers really
// have, such as MJ12bot and ChatGPT Agent, patterns that start with '*', and all fields of a [Group].
// Its one limit is the 500 KiB that crawlers must read. The error is a [Refusal].
func GenerateStandard(spec Spec) (string, error) {
	c := checker{limits: Limits{Field: math.MaxInt}}
	document := c.generate(spec, &standardMode)
	if len(document) > syntax.CrawlerLimit {
		c.faults = nil // or there might be a million
		c.refuse(place{"groups", 1, 1}, fmt.Sprintf("the file would have %d bytes, and crawlers need read only 500 KiB", len(document)), "shorten it, with wildcards or shared prefixes")
	}
	if c.faults != nil {
		return "", c.faults
	}
	return document, nil
}

func (c *checker) generate(spec Spec, m *mode) string {
	var sections []string
	for i, group := range spec.Groups {
		prefix := fmt.Sprintf("groups[%d].", i)
		agents := c.field(prefix+"agents", group.Agents, syntax.UserAgent.Key(), m.agent)
		if agents == "" {
			c.refuse(place{prefix + "agents", 1, 1}, "the group has no agent", "name a crawler, or write * for all")
		}
		rules := c.field(prefix+"allow", group.Allow, syntax.Allow.Key(), m.pattern) + c.field(prefix+"disallow", group.Disallow, syntax.Disallow.Key(), m.pattern)
		if rules == "" {
			rules = "Disallow:\n" // or the group would run on into the next
		}
		delay := c.field(prefix+"crawlDelay", []string{group.CrawlDelay}, syntax.CrawlDelay.Key(), m.delay)
		if strings.Count(delay, "\n") > 1 {
			c.refuse(place{prefix + "crawlDelay", 1, 1}, "the group has more than one delay", "keep one")
		}
		sections = append(sections, agents+rules+delay+
			c.field(prefix+"contentSignal", group.ContentSignal, syntax.ContentSignal, m.signal)+
			c.field(prefix+"contentUsage", group.ContentUsage, syntax.ContentUsage, m.usage))
	}
	if sitemaps := c.field("sitemaps", spec.Sitemaps, syntax.Sitemap.Key(), sitemapFaults); sitemaps != "" {
		sections = append(sections, sitemaps)
	}
	if sections == nil {
		c.refuse(place{"groups", 1, 1}, "there is nothing to write", "add a group or a sitemap")
	}
	return strings.Join(sections, "\n")
}

// field checks a field and returns its values as records with the given key.
func (c *checker) field(name string, entries []string, key string, g grammar) string {
	text := strings.Join(entries, "\n")
	if n := fit(text, c.limits.Field); n < len(text) {
		at := place{name, 1, syntax.Column(text, n)}
		for at.line = range lines.All(text[:n+1]) {
		}
		c.overLimit(at, "the field", c.limits.Field, units, "Field")
		return text
	}
	var records strings.Builder
	for number, line := range lines.All(text) {
		at, first := place{name, number, 1}, len(c.faults)
		characterFaults(line, false, c.reporter(at, line))
		if before, _, ok := strings.Cut(line, "#"); ok {
			c.refuse(at.after(before), "# would start a comment", "write %23")
		}
		value := strings.TrimSpace(line)
		if i := strings.IndexFunc(line, isInvisible); i >= 0 {
			r, _ := utf8.DecodeRuneInString(line[i:])
			c.refuse(at.after(line[:i]), fmt.Sprintf("invisible character %U", r), "delete it, or write "+url.PathEscape(string(r))+" if URLs really hold it")
		} else if value != "" {
			indent := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
			c.checkGrammar(at.after(line[:indent]), value, g)
		}
		if value != "" {
			fmt.Fprintf(&records, "%s: %s\n", key, value)
		}
		c.sortFrom(first)
	}
	return records.String()
}

func isInvisible(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) }

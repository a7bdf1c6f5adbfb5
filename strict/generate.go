package strict

import (
	"fmt"
	"strings"
	"unicode"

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
}

// ParseSpec reads a Spec from JSON. Any key may be left out; unknown or repeated
// keys, nulls and invalid Unicode are errors that name the field.
func ParseSpec(data []byte) (Spec, error) {
	var spec Spec
	list := func(s *[]string) jsonin.Value { return jsonin.Array(s, jsonin.String) }
	group := func(g *Group) jsonin.Value {
		return jsonin.Object(map[string]jsonin.Value{"agents": list(&g.Agents), "allow": list(&g.Allow), "disallow": list(&g.Disallow)})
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
	var sections []string
	for i, group := range spec.Groups {
		prefix := fmt.Sprintf("groups[%d].", i)
		agents := c.field(prefix+"agents", group.Agents, syntax.UserAgent)
		if agents == "" {
			c.refuse(place{prefix + "agents", 1, 1}, "the group has no agent", "name a crawler, or write * for all")
		}
		rules := c.field(prefix+"allow", group.Allow, syntax.Allow) + c.field(prefix+"disallow", group.Disallow, syntax.Disallow)
		if rules == "" {
			rules = "Disallow:\n" // or the group would run on into the next
		}
		sections = append(sections, agents+rules)
	}
	if sitemaps := c.field("sitemaps", spec.Sitemaps, syntax.Sitemap); sitemaps != "" {
		sections = append(sections, sitemaps)
	}
	if sections == nil {
		c.refuse(place{"groups", 1, 1}, "there is nothing to write", "add a group or a sitemap")
	}
	document := strings.Join(sections, "\n")
	if c.faults == nil {
		c.document([]byte(document)) // only the limits on the whole are left to fail
	}
	if c.faults != nil {
		return "", c.faults
	}
	return document, nil
}

// field checks a field and returns its values as records of the given kind.
func (c *checker) field(name string, entries []string, kind syntax.Kind) string {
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
		if i := strings.IndexByte(line, '#'); i >= 0 {
			c.refuse(at.after(line[:i]), "# would start a comment", "write %23")
		}
		if value := strings.TrimSpace(line); value != "" {
			indent := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
			c.checkGrammar(at.after(line[:indent]), value, grammars[kind])
			fmt.Fprintf(&records, "%s: %s\n", kind.Key(), value)
		}
		c.sortFrom(first)
	}
	return records.String()
}

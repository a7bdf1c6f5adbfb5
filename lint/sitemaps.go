package lint

import (
	"fmt"
	"strings"

	"github.com/robotsvm/robotsvm/internal/overlay"
	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/uri"
)

var escapeSigns = strings.NewReplacer("*", "%2A", "$", "%24")

// checkSitemaps finds those that Googlebot may not fetch, or that a rule for * blocks by its path.
func (l *linter) checkSitemaps() {
	sides := map[string][2]*overlay.Side{}
	for i := range l.records {
		r := &l.records[i]
		if r.Kind != syntax.Sitemap || l.faulty[r.Line] || l.budget.Spent() {
			continue
		}
		_, host, _ := uri.Split(r.Value())
		path := "/" + strings.TrimPrefix(uri.Tail(r.Value()), "/")
		blocker := 0
		for _, name := range []string{syntax.Wildcard, "Googlebot"} {
			if sides[name][0] == nil {
				sides[name] = [2]*overlay.Side{overlay.Compile(l.standard.Excerpt(name), l.budget), overlay.Compile(l.googleDirectory().Excerpt(name), l.budget)}
			}
			o := sides[name][0].Decide(overlay.Origin + path)
			if o.Allowed || o.Line == blocker || name == syntax.Wildcard && l.standard.Has("Googlebot") && spelling.IsWholeSite(l.ruleAt(o.Line).Value()) {
				continue
			}
			if blocker = o.Line; l.isFirst(r.Line, "sitemap-blocked", fmt.Sprint(o.Line)) {
				mend := l.drop(o.Line, fmt.Sprint("line ", o.Line))
				if allow := overrule(escapeSigns.Replace(path)+"*", true, o, sides[name][1].Decide(overlay.Origin+path)); allow != "" {
					mend = fmt.Sprintf("put %q above line %d", allow, o.Line)
				}
				l.report(inValue(r, 0), "sitemap-blocked", mend, "if this is the file of %.60s, %.60q on line %d keeps %s from fetching the sitemap", host, o.Text, o.Line, l.describe(name))
			}
		}
	}
}

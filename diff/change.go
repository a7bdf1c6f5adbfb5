package diff

import (
	"slices"
	"strconv"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A Change is one to a record that gives no verdict. Old or New is empty if that file lacks it.
type Change struct {
	Agents []string `json:"agents"` // none for a Sitemap, which belongs to the file
	Key    string   `json:"key"`    // Crawl-delay, Content-Signal, Content-Usage or Sitemap
	Old    string   `json:"old"`    // the value as written; of a Crawl-delay, the seconds
	New    string   `json:"new"`
}

func (c *comparison) compareRecords(names []string, old, new *syntax.Excerpt) {
	if old.HasDelay != new.HasDelay || old.Delay != new.Delay {
		c.change(names, syntax.CrawlDelay.Key(), seconds(old), seconds(new))
	}
	for _, key := range []string{syntax.ContentSignal, syntax.ContentUsage} {
		hasKey := func(r *syntax.Record) bool { return syntax.UsageKey(r.Key()) == key }
		c.compareSets(names, key, values(old.Usage, hasKey), values(new.Usage, hasKey))
	}
}

func (c *comparison) compareSitemaps() {
	isSitemap := func(r *syntax.Record) bool { return r.Kind == syntax.Sitemap }
	c.compareSets(nil, syntax.Sitemap.Key(), values(c.old.Records(), isSitemap), values(c.new.Records(), isSitemap))
}

func seconds(e *syntax.Excerpt) string {
	if !e.HasDelay {
		return ""
	}
	return strconv.FormatFloat(e.Delay.Seconds(), 'f', -1, 64)
}

func values(records []syntax.Record, keep func(*syntax.Record) bool) (values []string) {
	for i := range records {
		if r := &records[i]; keep(r) && r.Value() != "" {
			values = append(values, r.Value())
		}
	}
	return values
}

// compareSets lists the values that only one file has. One that went and one that came are one change.
func (c *comparison) compareSets(names []string, key string, old, new []string) {
	gone, come := without(old, new), without(new, old)
	if len(gone) == 1 && len(come) == 1 {
		c.change(names, key, gone[0], come[0])
		return
	}
	for _, value := range gone {
		c.change(names, key, value, "")
	}
	for _, value := range come {
		c.change(names, key, "", value)
	}
}

// without returns the values that are not among others, once each.
func without(values, others []string) []string {
	seen := map[string]bool{}
	for _, value := range others {
		seen[value] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		drop := seen[value]
		seen[value] = true
		return drop
	})
}

func (c *comparison) change(names []string, key, old, new string) {
	if !c.budget.Spend(stepsPerName*len(names)) && names != nil {
		return // those crawlers are undecided
	}
	i, ok := c.changes[[3]string{key, old, new}]
	if !ok {
		i, c.changes[[3]string{key, old, new}] = len(c.Changes), len(c.Changes)
		c.Changes = append(c.Changes, Change{[]string{}, key, old, new})
	}
	c.Changes[i].Agents = append(c.Changes[i].Agents, names...)
}

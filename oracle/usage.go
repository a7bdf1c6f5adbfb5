package oracle

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// usageRecords returns the Content-Signal and Content-Usage records that stand above
// all groups, or below a block of User-agent lines that has the selected name.
func usageRecords(d Dialect, all []record, selected string) (usage []record) {
	var block []string
	previous := ""
	for _, r := range all {
		switch key := squeeze(r.key); {
		case r.key == "":
			continue
		case r.key == "user-agent" && previous != "user-agent":
			block = []string{name(d, r.value)}
		case r.key == "user-agent":
			block = append(block, name(d, r.value))
		case key == "contentsignal" || key == "contentsignals" || key == "contentusage":
			if block == nil || slices.Contains(block, selected) {
				usage = append(usage, record{key: strings.TrimSuffix(key, "s"), value: r.value, line: r.line})
			}
		}
		previous = r.key
	}
	return usage
}

// Usage returns what the file says to a use of target: "yes" or "no" with the line
// that says so, or "unstated" and 0. The use is "search", "ai-input" or "ai-train".
func (f File) Usage(target, use string) (answer string, line int) {
	path, valid := pathOf(target)
	if !valid || !f.Decide(target).Allowed {
		return "unstated", 0
	}
	type candidate struct {
		record
		specificity int
	}
	var matching []candidate
	most := map[string]int{}
	for _, r := range f.usage {
		var pattern []octet
		if strings.HasPrefix(r.value, "/") || strings.HasPrefix(r.value, "*") {
			text := strings.FieldsFunc(r.value, unicode.IsSpace)[0]
			pattern, r.value = octets(text, true), strings.TrimSpace(r.value[len(text):])
		}
		if match(pattern, path) {
			matching = append(matching, candidate{r, literals(pattern)})
			most[r.key] = max(most[r.key], literals(pattern))
		}
	}
	for _, answer := range []string{"no", "yes"} {
		for _, c := range matching {
			if c.specificity == most[c.key] && says(c.record, use, answer) {
				return answer, c.line
			}
		}
	}
	return "unstated", 0
}

// A Structured Fields dictionary (RFC 9651), but that the insides of byte sequences
// and display strings go unchecked.
const (
	sfKey  = `[a-z*][a-z0-9_.*-]*`
	sfBare = `(?:-?\d{1,12}\.\d{1,3}|@?-?\d{1,15}|"(?:[ !#-\[\]-~]|\\["\\])*"|%"[ !#-~]*"|:[A-Za-z0-9+/=]*:|\?[01]|` +
		"[A-Za-z*][A-Za-z0-9!#$%&'*+.^_`|~:/-]*)"
	sfParameters = `(?:; *` + sfKey + `(?:=` + sfBare + `)?)*`
	sfItem       = sfBare + sfParameters
	sfMember     = `(` + sfKey + `)(?:=(` + sfBare + `|\( *(?:` + sfItem + `(?: +` + sfItem + `)* *)?\)))?` + sfParameters
)

var (
	dictionary = regexp.MustCompile(`^` + sfMember + `(?:[ \t]*,[ \t]*` + sfMember + `)*$`)
	member     = regexp.MustCompile(sfMember + `[ \t]*(?:,|$)`)
	separators = regexp.MustCompile(`[,;\s\v\x{85}\p{Z}]+`)
)

// says reports whether a record, less its path, gives that answer to a use.
func says(r record, use, answer string) bool {
	if r.key == "contentsignal" {
		spaced := " " + strings.ReplaceAll(strings.ToLower(r.value), "=", " = ") + " "
		return strings.Contains(separators.ReplaceAllString(spaced, " "), " "+use+" = "+answer+" ")
	}
	last := map[string]string{}
	for _, m := range member.FindAllStringSubmatch(r.value, -1) {
		last[m[1]] = m[2]
	}
	return dictionary.MatchString(r.value) && last[strings.Replace(use, "ai-train", "train-ai", 1)] == answer[:1]
}

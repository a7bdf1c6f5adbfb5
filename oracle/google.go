package oracle

import (
	"fmt"
	"strings"
)

func trimGoogleBOM(text string) string {
	for _, bom := range []string{"\xEF\xBB\xBF", "\xEF\xBB", "\xEF"} {
		if strings.HasPrefix(text, bom) {
			return text[len(bom):]
		}
	}
	return text
}

var googleKeys = map[string]string{
	"user-agent": "user-agent", "useragent": "user-agent", "user agent": "user-agent", "allow": "allow",
	"disallow": "disallow", "dissallow": "disallow", "dissalow": "disallow",
	"disalow": "disallow", "diasllow": "disallow", "disallaw": "disallow",
}

func readGoogleLine(_ Dialect, line string) record {
	const space = " \t\v\f"
	line, _, _ = strings.Cut(line[:min(len(line), 16663)], "\x00")
	line, _, _ = strings.Cut(line, "#")
	line = strings.Trim(line, space)
	key, value, hasColon := strings.Cut(line, ":")
	if !hasColon {
		w := words(line)
		if len(w) != 2 {
			return record{}
		}
		key, value = w[0], w[1]
	}
	key = lower(key)
	for prefix, known := range googleKeys {
		if strings.HasPrefix(key, prefix) {
			return record{key: known, value: strings.Trim(value, space), text: line}
		}
	}
	return record{key: strings.Trim(key, space), value: strings.Trim(value, space), text: line}
}

func googlePath(url string) string {
	url = strings.TrimPrefix(url, "//")
	from := 0
	if i := strings.Index(url, "://"); i >= 0 && !strings.ContainsAny(url[:i], "/?;") {
		from = i + len("://")
	}
	i := strings.IndexAny(url[from:], "/?;")
	if i < 0 || strings.Contains(url[:from+i], "#") {
		return "/"
	}
	path, _, _ := strings.Cut(url[from+i:], "#")
	path, _, _ = strings.Cut(path, "\x00")
	return "/" + strings.TrimPrefix(path, "/")
}

func googlePattern(value string) string {
	var pattern []byte
	for i := 0; i < len(value); i++ {
		if c, ok := escapeAt(value, i); ok {
			pattern = fmt.Appendf(pattern, "%%%02X", c)
			i += 2
		} else if value[i] >= 0x80 {
			pattern = fmt.Appendf(pattern, "%%%02X", value[i])
		} else {
			pattern = append(pattern, value[i])
		}
	}
	return string(pattern)
}

func googleMatches(rules []record, target string) []Rule {
	path := make([]octet, 0, len(target)+1)
	for _, c := range []byte(googlePath(target)) {
		path = append(path, octet(c))
	}
	var matches []Rule
	for _, r := range rules {
		texts := []string{googlePattern(r.value)}
		if slash := strings.LastIndex(texts[0], "/"); r.key == "allow" && slash >= 0 && strings.HasPrefix(texts[0][slash:], "/index.htm") {
			texts = append(texts, texts[0][:slash+1]+"$")
		}
		for _, text := range texts { // the longer one first
			pattern := make([]octet, len(text))
			for i := range pattern {
				pattern[i] = operator(text, i)
			}
			if match(pattern, path) {
				matches = append(matches, Rule{r.key == "allow", r.line, len(text), r.text})
				break
			}
		}
	}
	return matches
}

package fuzz

// This file generates whole files, for the parser's sake.

import "strings"

// spellings are the pieces of lines that the dialects read differently.
var spellings = [][]string{
	{"", "", "", " ", "\t", "\u00a0", "\v", "\xef\xbb\xbf", "\xef", "#"},
	{"User-agent", "User-agent", "user agent", "USERAGNET", "user-agents", "user\ragent", "Disallow", "Disallow", "Allow", "allowed",
		"disllow", "DISSALOW", "Dis_allow", "Sitemap", "Crawl-delay", "Host", ""},
	{":", ": ", ": ", " : ", " ", "\t", "; ", "\u2003:\u2003", "\x1a", ""},
	{"*", "*", "bot", "BOT/1", "bot2", "x", "* x", "*x", "/", "/", "/a", "/a:b", "/a b", "*a", "a", "1", ""},
	{"", "", "", " ", " # c", "#", "\u0085", "\x00a", "$"},
	{"\n", "\n", "\r\n", "\r", "\n\n"},
}

// spelt returns a file of well and badly spelt lines.
func (s *source) spelt() []byte {
	body := []byte(pick(s, "", "User-agent: *\n", "User-agent: bot\n"))
	for range 2 + s.below(12) {
		for _, choices := range spellings {
			body = append(body, pick(s, choices...)...)
		}
	}
	return body
}

// site returns a file that is well formed if its rules are, in any of the ways that RFC 9309 permits.
func (s *source) site(rules []string) string {
	var robots strings.Builder
	end, untidy, sparse := pick(s, "\n", "\n", "\r\n", "\r"), s.oneIn(3), pick(s, 2, 4, 16)
	write := func(line string) {
		if key, value, isRecord := strings.Cut(line, ": "); isRecord && untidy {
			line = pick(s, "", "", " ", "\t") + pick(s, key, strings.ToLower(key), strings.ToUpper(key)) + pick(s, ":", ": ", " :\t") + value + pick(s, "", " ", "#c", " # Allow: /")
		}
		robots.WriteString(line + end)
		if s.oneIn(sparse) {
			robots.WriteString(pick(s, "", "", "# c", "Sitemap: https://example.com/s.xml", "Crawl-delay: 1", "Crawl-delay: 1", "Host: example.com", "Allow:", "Disallow:") + end)
		}
	}
	for i, rule := range rules {
		if i == 0 && !s.oneIn(16) || s.oneIn(4) {
			for range pick(s, 1, 1, 2, 3) {
				write("User-agent: " + pick(s, "*", "*", "ExampleBot", "examplebot", "Example", "ExampleBot-News", "Other"))
			}
		}
		write(rule)
	}
	return robots.String()
}

// Cases turns any bytes, such as a fuzzer's, into a file and a few questions about it. The
// same bytes give the same cases within one version of this package.
func Cases(data []byte) (cases []Case) {
	s := newSource(data)
	switch sort := s.below(256); {
	case sort == 1: // just within the least limit that the RFC allows
		return []Case{{"User-agent: *\n" + strings.Repeat("#"+strings.Repeat("-", 1022)+"\n", 499) + "Disallow: /\n", "ExampleBot", "/"}}
	case sort%8 == 0:
		robots := string(s.spelt())
		return []Case{{robots, "bot", "/"}, {robots, "bot", "/a"}, {robots, "x", "/a:b"}}
	}
	rs := s.ruleSet(s.thriftyShape())
	robots := s.site(rs.lines())
	for range 3 {
		path := rs.path()
		if !s.oneIn(4) {
			path = escape(path, isNotASCII)
		}
		cases = append(cases, NewCase(robots, "ExampleBot", path))
	}
	return cases
}

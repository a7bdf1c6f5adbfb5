package fuzz

// This file generates whole files, for the parser's sake.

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

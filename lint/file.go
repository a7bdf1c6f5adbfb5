package lint

import (
	"regexp"
	"strings"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

var webPage = regexp.MustCompile(`(?i)^\s*<(!doctype|!--|\?xml|html|head|body|script|meta|title|div|br|h1|p\b)`)

// checkFile checks the file as a whole, and reports whether it is robots.txt enough for its lines to be checked.
func (l *linter) checkFile() bool {
	const savePlain = "save it as plain UTF-8 text"
	switch {
	case strings.HasPrefix(l.text, `{\rtf`):
		l.report(top, "binary", savePlain, "the file is Rich Text, whose codes hide its rules from crawlers")
		return false
	case l.groups != nil:
	case webPage.MatchString(l.text[:min(len(l.text), 1024)]):
		l.report(top, "html", "serve a plain text file at /robots.txt, or status 404", "this is a web page, so crawlers find no rules and fetch everything")
		return false
	case strings.Contains(l.text, "\x00"):
		l.report(top, "binary", savePlain, "the file holds NUL bytes and no group; it may be compressed, or UTF-16 without a byte order mark")
		return false
	}
	if l.isUTF16 {
		l.report(top, "utf-16", "save it as UTF-8", "the file is UTF-16, in which Google and most other crawlers find no rules")
	}
	if len(l.body) > syntax.CrawlerLimit {
		l.report(top, "too-large", "shorten it, with wildcards or shared prefixes", "the file has %d bytes, and crawlers need read only the first 500 KiB", len(l.body))
	}
	return true
}

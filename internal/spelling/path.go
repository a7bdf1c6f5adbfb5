package spelling

import (
	"regexp"
	"strings"

	"github.com/robotsvm/robotsvm/internal/uri"
)

// A Path is what was probably meant by a rule's value that does not start with '/'.
type Path struct {
	Meant string // it starts with '/', or is empty if there is no telling
	Extra string // what is to be left out at its start, if anything
	Host  string // if Extra has one
}

var (
	// pasted matches what comes along with a path from a robots.txt, a list, a program or a regular expression.
	pasted = regexp.MustCompile(`(?i)^(((dis)?allow\s*:|[:=^\x60"'“”‘’<(\[]|[-•]\s)\s*|\.+/)+`)
	quotes = "`\"'“”‘’>)]"
	// Without a scheme, page.html looks like a host. A slash after it, or a usual ending, tells them apart.
	bareHost = regexp.MustCompile(`(?i)^(www\.[\w.-]+|[\w.-]+\.(com|org|net|edu|gov|example|io|uk|de|fr|ru|jp)|localhost)(:\d+)?(/|$)|^[\w.-]+\.[a-z]{2,}(:\d+)?/`)
	slashes  = strings.NewReplacer(`\`, "/", "／", "/", "∕", "/", "⁄", "/")
	script   = regexp.MustCompile(`(?i)\.(php|html?|aspx?|jsp|cgi|cfm|axd|ashx|do)/`)
)

// MeantPath returns the Path for value. It is the whole site only if value plainly is.
func MeantPath(value string) (p Path) {
	p.Extra = pasted.FindString(value)
	rest := value[len(p.Extra):]
	if strings.ContainsAny(p.Extra, quotes+"<([") {
		rest = strings.TrimRight(rest, quotes)
	}
	origin := ""
	if scheme, authority, _ := uri.Split(rest); authority != "" {
		origin, p.Host = scheme+"://"+authority, authority
	} else if host := bareHost.FindString(rest); host != "" && !script.MatchString(host) {
		origin = strings.TrimSuffix(host, "/")
		p.Host = origin
	}
	p.Extra, rest = p.Extra+origin, rest[len(origin):]
	switch {
	case rest == "" || origin != "" && IsWholeSite(rest) || strings.EqualFold(rest, "none"):
	case rest[0] == '/':
		p.Meant = rest
	case strings.HasPrefix(slashes.Replace(rest), "/"):
		p.Meant = slashes.Replace(rest)
	case p.Extra == "" && strings.IndexByte(".?&", rest[0]) >= 0:
		p.Meant = "/*" + rest
	default:
		p.Meant = "/" + rest
	}
	return p
}

// IsWholeSite reports whether a pattern matches every path.
func IsWholeSite(value string) bool {
	literal := strings.Trim(strings.TrimSuffix(value, "*$"), "*")
	return value != "" && (literal == "" || literal == "/")
}

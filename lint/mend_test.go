package lint_test

// These tests follow mends as an owner would, from their words alone.

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/lint"
)

var (
	quoted  = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	choices = regexp.MustCompile(`; or(, | else )`)
	lineRef = regexp.MustCompile(`line (\d+)`)
)

// A mended file is the result of one of the choices of a mend.
type mended struct {
	body string
	line int // that the finding's has become, or 0
}

// follow returns the file after each choice of the mend of f, but those that leave the words to the owner.
func follow(body string, f lint.Finding) (results []mended) {
	text := syntax.Decode([]byte(body), syntax.Standard)
	var texts []string
	mend := quoted.ReplaceAllStringFunc(f.Mend, func(q string) string {
		s, _ := strconv.Unquote(q)
		texts = append(texts, s)
		return "\x00"
	})
	for _, choice := range choices.Split(mend, -1) {
		n := strings.Count(choice, "\x00")
		given := strings.Join(texts[:n], "\n") + "\n"
		texts = texts[n:]
		file := []string{""}
		for _, line := range lines.All(text) {
			file = append(file, line+"\n")
		}
		named := f.Line
		for _, m := range lineRef.FindAllStringSubmatch(choice, -1) {
			named, _ = strconv.Atoi(m[1])
		}
		shift, has := 0, func(s string) bool { return strings.Contains(choice, s) }
		switch {
		case has("and the rest"):
			continue
		case has("write ") && n > 0, has("replace "):
			file[named] = given
		case has("put a copy of the * rules"):
			given = ""
			wildcard := syntax.NewDirectory([]byte(body), syntax.Standard).Excerpt("*")
			for _, r := range wildcard.Rules {
				given += file[r.Line]
			}
			fallthrough
		case has("put \x00"):
			if file[named] = given + file[named]; named <= f.Line {
				shift = strings.Count(given, "\n")
			}
		case has("remove "):
			file[named] = "\n"
		case has("move it to the end"):
			file[named], file[f.Line] = strings.TrimSpace(strings.Split(file[named], "#")[0])+" "+file[f.Line], "\n"
		case has("move it below the User-agent lines"):
			file[belowAgents(file, f.Line)] += file[f.Line]
			file[f.Line] = "\n"
		case has("into its group"):
			file[belowAgents(file, f.Line)] += file[named]
		case has("start it with #"):
			file[f.Line] = "#" + file[f.Line]
		case has("save it as UTF-8"):
		default:
			continue
		}
		results = append(results, mended{strings.Join(file, ""), f.Line + shift})
	}
	return results
}

// belowAgents returns the last User-agent line of the first group that ends after the given line.
func belowAgents(file []string, from int) (last int) {
	for r := range syntax.Records(strings.Join(file, ""), syntax.Standard) {
		if r.Line >= from && r.Kind == syntax.UserAgent {
			last = r.Line
		} else if last != 0 && r.Kind.IsRule() {
			break
		}
	}
	return cmp.Or(last, len(file)-1)
}

func allowed(body, agent, url string, d robotsvm.Dialect) bool {
	rules, _ := robotsvm.Compile([]byte(body), agent, robotsvm.WithDialect(d))
	return rules.Allowed(url)
}

func TestMends(t *testing.T) {
	const next = "\nUser-agent: b\nDisallow: /"
	for _, c := range []struct {
		code lint.Code
		body string
		// For each choice, the verdicts in both dialects: -/a is blocked for Googlebot, and b+/a open to b.
		want string
	}{
		{"joined-records", "User-agent: Googlebot Disallow: /a Allow: /a/b", "-/a +/a/b +/"},
		{"joined-records", "User-agent: *Disallow: /", "-/"},
		{"joined-records", `User-agent: *\nDisallow: /a\n`, "-/a"},
		{"joined-records", "User-agent: *<br>Disallow: /a<br />", "-/a"},
		{"joined-records", "User-agent: *\u2028Disallow: /a", "-/a"},
		{"joined-records", "User-agent: *, Disallow: /a", "-/a"},
		{"joined-records", all + "Disallow: /aUser-agent: b\nDisallow: /", "-/a +/ b-/"},
		{"joined-records", all + "Disallow: /a\nSitemap: https://h/s.xmlUser-agent: b\nDisallow: /", "+/ b-/"},
		{"joined-records", all + "Disallow: /a\nHost: hUser-agent: b\nDisallow: /", "+/ b-/"},
		{"joined-records", all + "Crawl-delay: 5 Disallow: /a", "-/a"},
		{"joined-records", all + "Disallow: /a Disallow: /b", "-/a -/b"},
		{"joined-records", "<pre>User-agent: *\nDisallow: /a", "-/a"},
		{"joined-records", "???User-agent: *\nDisallow: /a", "-/a"},
		{"joined-records", all + `2. "Disallow: /a"`, "-/a"},
		{"stray-value", all + "Disallow: # soon\n\n  /a", "-/a +/"},
		{"stray-value", all + "Disallow:\n/", "-/"},
		{"stray-value", all + "Disallow: /a\n/b:c", "-/a -/b:c"},
		{"stray-value", "User-agent:\n*\nDisallow: /a", "-/a"},
		{"stray-value", "Sitemap:\nhttps://h/s", "+/"},
		{"invisible-character", all + "Disallow: /a\u00a0 # b", "-/a"},
		{"invisible-character", all + "Disallow:\xa0/a", "-/a"},
		{"invisible-character", all + "Disallow: \u200e/pri\u00advate\x1a", "-/private"},
		{"invisible-character", all + "\u3000Disallow: /a", "-/a"},
		{"invisible-character", "User-agent: *\u2060\nDisallow: /a", "-/a"},
		{"invisible-character", "User-agent: Google\u200bbot\nDisallow: /a", "-/a"},
		{"invisible-character", all + "Disallow: /a\n\ufeffUser-agent: b\nDisallow: /", "+/ b-/"},
		{"comment-in-path", all + "Disallow: /#*" + next, "+/ b-/ | -/"},
		{"comment-in-path", all + "Disallow: /a\nDisallow: /*#", "+/ -/a | -/"},
		{"comment-in-path", all + "Disallow: /#!/admin", "+/ | -/"},
		{"agent-in-comment", all + "Disallow: /a\n# User-agent: b\nDisallow: /", "+/ b-/"},
		{"agent-in-comment", all + "Disallow: /a\n# The end.User-agent: b\nDisallow: /b", "+/b b-/b"},
		{"markup", all + "Disallow: /?a&amp;amp;b&#38;c", "-/?a&b&c"},
		{"markup", all + "Disallow: /a<br>", "-/a"},
		{"markup", "User-agent: *</p>\nDisallow: /a", "-/a"},
		{"misspelt-key", "ï»¿User-agent: *\nDisallow: /a", "-/a"},
		{"misspelt-key", all + "Disllow: /a", "-/a"},
		{"misspelt-key", all + "Dsiallow: /a", "-/a"},
		{"misspelt-key", all + "Disalllow /a", "-/a"},
		{"misspelt-key", all + "Deny: /a", "-/a"},
		{"misspelt-key", all + "Disallow: /\nAlow: /a", "+/a"},
		{"misspelt-key", all + "Disallow: /\nAllowed: /a", "+/a"},
		{"misspelt-key", all + "Disallow: /a\nUser-agents: b\nDisallow: /", "+/ b-/"},
		{"misspelt-key", all + "Disallow: /a\nUser agnt: b\nDisallow: /", "+/ b-/"},
		{"misspelt-key", all + "Content-Sginal: search=no", "+/"},
		{"missing-colon", all + "Disallow; /a", "-/a"},
		{"missing-colon", all + "Disallow/a", "-/a"},
		{"missing-colon", all + "Disallow = /a", "-/a"},
		{"missing-colon", all + "Disallow：/a", "-/a"},
		{"missing-colon", "User-agent*\nDisallow: /a", "-/a"},
		{"not-a-record", all + "hello there", "+/"},
		{"unknown-key", all + "Meta: a", "+/"},
		{"noindex", all + "Noindex: /a", "+/a"},
		{"utf-16", "\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /a", ""), "\x00") + "\x00", "-/a"},
		{"rule-outside-group", "Disallow: /a\nDisallow: /b", "-/a -/b"},
		{"url-as-rule", all + "Disallow: http://other.example/" + next, "+/ b-/"},
		{"url-as-rule", all + "Disallow: /a\nDisallow: https://other.example/*", "+/"},
		{"url-as-rule", all + "Disallow: www.other.example", "+/"},
		{"url-as-rule", all + "Disallow: /\nAllow: https://other.example", "-/"},
		{"url-as-rule", all + "Disallow: example.com/a" + next, "-/a +/ | +/a"},
		{"no-leading-slash", all + "Disallow: .js", "-/a/b.js +/"},
		{"no-leading-slash", all + "Disallow: index.php/a", "-/index.php/a"},
		{"no-leading-slash", all + "Disallow: Disallow: /a", "-/a"},
		{"no-leading-slash", all + "Disallow:: /a", "-/a"},
		{"no-leading-slash", all + "Disallow: “/a”", "-/a"},
		{"no-leading-slash", all + `Disallow: \a\b`, "-/a/b"},
		{"no-leading-slash", all + "Disallow: ./" + next, "+/"},
		{"no-leading-slash", all + `Disallow: ""`, "+/"},
		{"several-paths", all + "Disallow: /a/,/b/ /c; /d", "-/a/ -/b/ -/c -/d +/"},
		{"several-paths", all + "Disallow: /a // keep out", "-/a +/ +//"},
		{"several-paths", all + "Disallow: /a\t; keep out", "-/a +/"},
		{"several-paths", all + "Disallow: / a", "-/a +/ | -/"},
		{"several-paths", all + "Disallow: / *&a= *", "-/?b&a=c +/ | -/"},
		{"several-paths", all + "Disallow: / /a", "-/a +/ | -/"},
		{"several-paths", all + "Disallow: / /a//b", "-/a//b +/a/b | -/"},
		{"several-paths", all + "Disallow: /a /*", "-/a/b +/ | -/"},
		{"several-paths", all + "Disallow: /a/,/*", "-/a/b +/ | -/"},
		{"google-differs", all + "Disallow: /* /a", "-/b%20/a +/"},
		{"google-differs", all + "Disallow: /* */", "-/a%20b/ +/a/"},
		{"no-leading-slash", all + "Disallow: ^/a", "-/a +/"},
		{"no-leading-slash", all + "Disallow: ／a／b", "-/a/b +/"},
		{"no-leading-slash", all + "Disallow: All", "-/ | -/All +/"},
		{"no-leading-slash", all + "Disallow: none" + next, "+/none b-/"},
		{"inner-dollar", all + "Disallow: /*.pdf$*", "-/a.pdf +/a.pdf$ | -/a.pdf%24"},
		{"bad-escape", all + "Disallow: /100%", "-/100%25"},
		{"no-name", "User-agent: \"*\"\nDisallow: /", "-/"},
		{"no-name", "User-agent: All\nDisallow: /", "-/"},
		{"no-name", "User-agent: *bot\nDisallow: /", "+/"},
		{"agent-list", "User-agent: b, Googlebot\nDisallow: /", "-/ b-/"},
		{"name-cut-short", "User-agent: Google bot\nDisallow: /", "-/"},
		{"name-cut-short", "User-agent: Googlebot Image\nDisallow: /", "+/ Googlebot-Image-/"},
		{"name-cut-short", "User-agent: Bingbot Googlebot\nDisallow: /", "-/ Bingbot-/"},
		{"name-cut-short", "User-agent: Mozilla/5.0 (compatible; Googlebot/2.1)\nDisallow: /", "-/"},
		{"name-cut-short", "User-agent: b/1.0\nDisallow: /", "b-/"},
		{"bad-crawl-delay", all + "Crawl-delay: 5s", "+/"},
		{"bad-crawl-delay", "Crawl-delay: 5\n" + all, "+/"},
		{"relative-sitemap", "Sitemap: /s", "+/"},
		{"sitemap-blocked", all + "Disallow: /*/*.xml*$\nSitemap: https://h/a/s.xml", "+/a/s.xml -/a/t.xml"},
		{"sitemap-blocked", "User-agent: Googlebot\nDisallow: /*?\nSitemap: https://h?s", "+/?s -/?t"},
		{"unknown-signal", all + "Content-Signal: /a search: true, train-ai=N", "+/"},
		{"unknown-signal", all + "Content-Signal: search=yes, ai-train=maybe", "+/"},
		{"unknown-signal", all + "Content-Usage: ai-train = no", "+/"},
		{"signal-outside-group", "Content-Signal: search=no\n" + all + "Allow: /", "+/"},
		{"shared-group", all + next, "+/ b-/"},
		{"shared-group", all + "# nobody else" + next, "+/ b-/"},
		{"shared-group", "User-agent: Googlebot\n" + next, "+/ b-/"},
		{"shared-group", "User-agent: Googlebot\nCrawl-delay: 1\n" + all + "Disallow: /", "+/ b-/"},
		{"shared-group", all + "Disallow: /preview/\nUser-agent: Googlebot\nCrawl-delay: 1" + next, "+/ -/preview/ b-/"},
		{"lost-wildcard-rules", all + "Disallow: /a\nUser-agent: Googlebot\nDisallow: /b", "-/a -/b"},
		{"duplicate-rule", all + "Disallow: /a\nDisallow: /a*", "-/a"},
		{"never-wins", all + "Allow: /a\n" + all + "Disallow: /a" + next, "-/a +/ | +/a +/"},
		{"never-wins", all + "Allow: /\nDisallow: /*", "-/ | +/"},
		{"google-differs", all + "Allow: /docs/\nDisallow: /*.pdf$", "+/docs/a.pdf -/a.pdf | -/docs/a.pdf +/docs/a"},
		{"google-differs", all + "Disallow: /abcd/\nAllow: /*******.js*", "+/abcd/b.js -/abcd/b | -/abcd/b.js"},
		{"google-differs", all + "Disallow: /r/\nAllow: /r/a/index.html", "+/r/a/ -/r/a/b | -/r/a/"},
		{"google-differs", all + "Disallow: /a b", "-/a%20b"},
		{"google-differs", all + "Allow: /~a\nDisallow: /%7Ea", "+/%7Ea | -/%7Ea"},
		{"google-differs", all + "DisallowAITraining: /", "+/"},
	} {
		found := check(t, c.body)
		i := slices.IndexFunc(found, func(f lint.Finding) bool { return f.Code == c.code })
		if i < 0 {
			t.Errorf("%q: no %s in %v", c.body, c.code, found)
			continue
		}
		results, wants := follow(c.body, found[i]), strings.Split(c.want, " | ")
		if len(results) != len(wants) {
			t.Errorf("%q: %d choices in %v", c.body, len(results), found[i])
			continue
		}
		for j, result := range results {
			for _, f := range check(t, result.body) {
				if f.Code == c.code || f.Severity == lint.Error {
					t.Errorf("%q: %v\ngives %q: %v", c.body, found[i], result.body, f)
				}
			}
			for want := range strings.FieldsSeq(wants[j]) {
				at := strings.IndexByte(want, '/')
				for _, d := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Google} {
					if allowed(result.body, cmp.Or(want[:at-1], "Googlebot"), want[at:], d) != (want[at-1] == '+') {
						t.Errorf("%q: %v\ngives %q, and not %s in %v", c.body, found[i], result.body, want, d)
					}
				}
			}
		}
	}
}

// TestMendsOnRealFiles follows the first few of each code in each file.
func TestMendsOnRealFiles(t *testing.T) {
	t.Parallel()
	followed := 0
	for _, h := range corpus.Real(t) {
		body, counts := string(h.Robots), map[lint.Code]int{}
		for _, f := range check(t, body) {
			if counts[f.Code]++; counts[f.Code] > 3 && f.Code != "url-as-rule" || f.Code == "duplicate-rule" {
				continue
			}
			for _, result := range follow(body, f) {
				if followed++; !mendWorks(t, body, f, result) {
					t.Errorf("%s: %v", h.Name, f)
				}
			}
		}
	}
	if t.Logf("%d mends", followed); followed < 100 {
		t.Fail()
	}
}

func mendWorks(t *testing.T, body string, f lint.Finding, result mended) bool {
	if slices.ContainsFunc(check(t, result.body), func(g lint.Finding) bool {
		// A group may lose many rules, and a sitemap be blocked by two.
		return g.Code == f.Code && g.Line == result.line && g.Witness == f.Witness && (f.Code != "lost-wildcard-rules" && f.Code != "sitemap-blocked" || sameWords(g.Message, f.Message))
	}) {
		return false
	}
	if f.Witness != "" && allowed(result.body, f.Agent, f.Witness, robotsvm.Standard) != allowed(result.body, f.Agent, f.Witness, robotsvm.Google) {
		return false
	}
	report, _ := diff.Compare(t.Context(), []byte(body), []byte(result.body), diff.Options{})
	return !slices.ContainsFunc(report.Differences, func(d diff.Difference) bool {
		switch f.Code {
		case "url-as-rule", "no-leading-slash", "comment-in-path", "sitemap-blocked": // these must not shut a site
			return !d.New.Allowed && !allowed(result.body, strings.Replace(d.Agents[0], "*", "nobody", 1), "/any-page", robotsvm.Standard) && d.Witness == "https://example.com/"
		case "shared-group": // nor this open what is closed to all
			return d.New.Allowed && !allowed(result.body, "nobody", d.Witness, robotsvm.Standard) && allowed(result.body, "nobody", "/", robotsvm.Standard)
		}
		return false
	})
}

var number = regexp.MustCompile(`line \d+|\(likewise.*`)

func sameWords(a, b string) bool {
	return number.ReplaceAllString(a, "") == number.ReplaceAllString(b, "")
}

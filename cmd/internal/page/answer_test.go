package page

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/workload"
)

const all = "User-agent: *\n"

type fields = map[string]string

func encode(op string, f fields) []byte {
	question := fields{"op": op, "mode": "standard", "urls": "/a"}
	maps.Copy(question, f)
	input, _ := json.Marshal(question)
	return input
}

func mustAsk(t *testing.T, op string, f fields) answer {
	t.Helper()
	a, err := ask(t.Context(), encode(op, f))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestLongResultsSayWhatIsLeftOut(t *testing.T) {
	long := "/" + strings.Repeat("é", 2*shownText)
	a := mustAsk(t, "test", fields{"crawlers": " a ", "urls": long + "\n\nx", "robots": all + "Allow: " + long + strings.Repeat("\nDisallow: /", shownMatches+1)})
	if r := a.Results[0]; !r.Allowed || len(r.Matches) != shownMatches || r.MoreMatches != 2 || !strings.HasSuffix(r.Rule, "é…") {
		t.Errorf("got %+v", r)
	}
	if r := a.Results[1]; r.Verdict != "invalid" || r.Cause == "" {
		t.Errorf("got %+v", r)
	}

	var robots strings.Builder
	for i := range shownItems + 1 {
		fmt.Fprintf(&robots, "Disallow: /%d/\nDisallow: /%[1]d/\n", i)
	}
	a = mustAsk(t, "lint", fields{"robots": all + robots.String() + "Disallow: last"})
	if last := a.Findings[len(a.Findings)-1]; a.Summary != "502 findings" || len(a.Findings) != shownItems || a.Notes == nil || last.Code != "no-leading-slash" {
		t.Errorf("%s, %d listed, the last %v", a.Summary, len(a.Findings), last)
	}
	a = mustAsk(t, "diff", fields{"robots": all + robots.String()})
	if a.Summary != "501 changes" || len(a.Differences) != shownItems || a.Notes == nil {
		t.Errorf("%s, %d listed", a.Summary, len(a.Differences))
	}
}

// TestRefusals also checks that no message is for users of the commands or of Go.
func TestRefusals(t *testing.T) {
	jargon := regexp.MustCompile(`--|Limits|in Go|code unit|robotsvm|JSON|\\`)
	spec := func(agent, path string, n int) string {
		return `{"groups":[` + strings.Repeat(fmt.Sprintf(`{"agents":[%q],"allow":[%q]},`, agent, path), n-1) + fmt.Sprintf(`{"agents":[%q],"allow":[%q]}]}`, agent, path)
	}
	for _, c := range []struct {
		op   string
		f    fields
		want string
	}{
		{"test", fields{"crawlers": "a\nMozilla/5.0 (KHTML, like Gecko)"}, "crawlers:2:1: this is a whole User-Agent header"},
		{"test", fields{"crawlers": "a, https://example.com"}, `"https://example.com" is no crawler's name`},
		{"test", fields{"crawlers": "Gööglebot"}, "is no crawler's name"},
		{"test", fields{"crawlers": "MJ12bot", "mode": "strict"}, "choose the Standard mode"},
		{"test", fields{"urls": strings.Repeat("/\n", maxURLs+1)}, "in parts"},
		{"test", fields{"urls": strings.Repeat("/", maxListBytes+1)}, "in parts"},
		{"test", fields{"urls": "/\r\n\r\n\u00a0/100%", "mode": "strict"}, "urls:3:6: "},
		{"test", fields{"urls": strings.Repeat("/", 1025), "mode": "strict"}, "more than 1024 characters"},
		{"test", fields{"robots": strings.Repeat("#", 4<<20+1)}, "too large"},
		{"test", fields{"robots": strings.Repeat("#", 2<<20), "encoding": utf16}, "too large"},
		{"test", fields{"robots": "#" + strings.Repeat("😀", 2048), "mode": "strict"}, "more than 4096 characters (an emoji counts as two)"},
		{"test", fields{"robots": strings.Repeat(all+"Allow:\n", 17), "mode": "strict"}, "more than 16 groups"},
		{"test", fields{"robots": strings.Repeat("x\n", 200), "mode": "strict"}, "and 100 more faults"},
		{"test", fields{"robots": "a\t\"b\u202e: c", "mode": "strict"}, "\"a\t\"b‹U+202E›\" is not User-agent"},
		{"diff", fields{"old": strings.Repeat("#", 4<<20+1)}, "too large"},
		{"open", fields{"file": base64.StdEncoding.EncodeToString([]byte("#\r\xe9"))}, "line 2 of that file is not UTF-8"},
		{"generate", fields{"spec": spec("a", "/", 17), "mode": "strict"}, "more than 16 groups"},
		{"generate", fields{"spec": spec("a", "/"+strings.Repeat("a", 1000), 5), "mode": "strict"}, "more than 4096 characters"},
		{"generate", fields{"spec": `{"sitemaps":["\ud800"]}`}, "half of a character"},
	} {
		_, err := ask(t.Context(), encode(c.op, c.f))
		if err == nil {
			t.Errorf("%s %.40q was not refused", c.op, c.f)
		} else if got := refusal(err).Error(); !strings.Contains(got, c.want) || jargon.MatchString(got) {
			t.Errorf("%s %.40q: got %.300s, want %s", c.op, c.f, got, c.want)
		}
	}
}

func TestTable(t *testing.T) {
	var named strings.Builder
	for c := 'a'; c <= 'j'; c++ {
		fmt.Fprintf(&named, "User-agent: %c\nDisallow: /\n", c)
	}
	for _, c := range []struct {
		f    fields
		want string
	}{
		{fields{"robots": "User-agent: a\nDisallow: /"}, "[*] allowed 0; [a] disallowed 2; "},
		{fields{"robots": "User-agent: a\nDisallow: /", "crawlers": "b;A/1.0,\r\nB, *"}, "[b] allowed 0; [A] disallowed 2; [*] allowed 0; "},
		{fields{"robots": "User-agent: a\nDisallow: /", "crawlers": "a, *", "mode": "strict"}, "[a] disallowed 2; [*] allowed 0; "},
		{fields{"robots": "User-agent: a\nDisallow: /", "crawlers": "User-agent: a\nUser-agent: b (x)\nDisallow: /"}, "[a] disallowed 2; [b] allowed 0; "},
		{fields{"robots": "User-agent: a\nDisallow: /", "urls": "a", "mode": "google"}, "[*] invalid 0; [a] invalid 0; "},
		{fields{"robots": named.String()}, "[*] allowed 0; [a b c d e f g h i j] disallowed 0; "},
		{fields{"robots": named.String() + all + "Allow: /", "crawlers": "a,k,l,m,n,o,p,q,r"}, "[a] disallowed 2; [k l m n o p q r] allowed 22; "},
	} {
		a, got := mustAsk(t, "test", c.f), ""
		for i, column := range a.Columns {
			got += fmt.Sprintf("%v %s %d; ", column.Names, a.Rows[0].Cells[i].Verdict, a.Rows[0].Cells[i].Line)
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.f, got, c.want)
		}
	}

	for i := range 5000 {
		fmt.Fprintf(&named, "User-agent: n%d\nDisallow: /\n", i)
	}
	if a := mustAsk(t, "test", fields{"robots": named.String()}); !strings.HasSuffix(a.Summary, "crawlers not tested") || a.Notes == nil {
		t.Errorf("got %s, %s", a.Summary, a.Notes)
	}
}

// TestOpenedFileIsTheOneTested gives Google files in which it finds no group.
func TestOpenedFileIsTheOneTested(t *testing.T) {
	const robots = all + "Disallow: /"
	for _, body := range []string{"\uFEFF\uFEFF" + robots, "\xfe\xff\x00" + strings.Join(strings.Split(robots, ""), "\x00")} {
		opened := mustAsk(t, "open", fields{"file": base64.StdEncoding.EncodeToString([]byte(body))})
		for mode, want := range (fields{"standard": "1 disallowed", "google": "1 allowed"}) {
			if a := mustAsk(t, "test", fields{"robots": opened.Text, "encoding": opened.Encoding, "mode": mode}); a.Summary != want {
				t.Errorf("%q in the mode %s: %s", body, mode, a.Summary)
			}
		}
	}
}

func TestGoogleModeSaysOnlyWhatBeatsForGoogle(t *testing.T) {
	for rules, want := range map[string]bool{"Allow: /\nDisallow: /*": false, "Allow: /%61\nDisallow: /a": false, "Allow: /a\nDisallow: /a": true} {
		a := mustAsk(t, "lint", fields{"robots": all + rules, "mode": "google"})
		if strings.Contains(fmt.Sprint(a.Findings), "beats") != want {
			t.Errorf("%q: got %v", rules, a.Findings)
		}
	}
}

func TestLateAnswersSaySo(t *testing.T) {
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	f := fields{"robots": all + "Disallow: /a\nAllow: /a/b"}
	if _, err := ask(late, encode("test", f)); err == nil || !strings.Contains(refusal(err).Error(), "too long") {
		t.Errorf("got %v", err)
	}
	if a, _ := ask(late, encode("diff", f)); !strings.HasPrefix(a.Summary, "undecided") {
		t.Errorf("got %+v", a)
	}
}

// FuzzAnswer checks that every question gets JSON, and that a refusal comes alone.
func FuzzAnswer(f *testing.F) {
	f.Add([]byte(`{"op":"test","mode":"strict","crawlers":"a","robots":"User-agent: *\nAllow: /*a","urls":"/a\nhttps://h/%"}`))
	f.Add([]byte(`{"op":"test","mode":"google","crawlers":"a, b","robots":"User-agent: *\nAllow: /*a","urls":"/a"}`))
	f.Add([]byte(`{"op":"lint","robots":"Allow: /","encoding":"UTF-16"}`))
	f.Add([]byte(`{"op":"diff","robots":"User-agent: *\nDisallow: /*a","old":"Sitemap: /"}`))
	f.Add([]byte(`{"op":"generate","spec":"{\"groups\":[{\"agents\":[\"*\"]}]}"}`))
	f.Add([]byte(`{"op":"open","file":"//4jAA=="}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		var members map[string]any
		output := Answer(t.Context(), input)
		if err := json.Unmarshal(output, &members); err != nil || members["refused"] != nil && len(members) > 1 {
			t.Fatalf("%q: got %s, %v", input, output, err)
		}
	})
}

// BenchmarkAnswer times the engine's share of an edit to 500 KiB, with 100 URLs.
func BenchmarkAnswer(b *testing.B) {
	host := workload.Large(3, 17000, 0.25)
	var groups strings.Builder
	for i := range 30 {
		fmt.Fprintf(&groups, "User-agent: %s\nDisallow: /\n", strings.Repeat("a", 1+i))
	}
	for crawlers, robots := range (fields{"1": string(host.Robots), "31": groups.String() + string(host.Robots)}) {
		input := encode("test", fields{"robots": robots[:500<<10], "urls": strings.Join(host.URLs[:100], "\n")})
		b.Run("crawlers="+crawlers, func(b *testing.B) {
			for b.Loop() {
				Answer(b.Context(), input)
			}
		})
	}
}

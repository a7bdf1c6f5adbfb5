package sent

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// formsOf returns the distinct paths and queries that Judge asks about.
func formsOf(tail string) (list []string) {
	Judge(tail, func(form string) (int, bool) {
		form, _, _ = strings.Cut(strings.TrimPrefix(form, anyOrigin), "#")
		if !slices.Contains(list, form) {
			list = append(list, strings.Clone(form))
		}
		return 0, true
	})
	return list
}

var examples = map[string][]string{
	"":                   {"/"},
	"?a#b":               {"/?a"},
	"/a(b)?c d/../e":     {"/a(b)?c d/../e"},
	"/Café_(old)":        {"/Café_(old)", "/Caf%C3%A9_%28old%29"},
	"/open/../private?q": {"/open/../private?q", "/private?q"},
	"/x/%2e%2E/./a/.":    {"/x/%2e%2E/./a/.", "/a/"},
	"/../..//a/.../..":   {"/../..//a/.../..", "//a/"},
	"/é/..%2Fprivate":    {"/é/..%2Fprivate", "/%C3%A9/../private", "/private"},
	"/a/../b c":          {"/a/../b c", "/b c", "/a/../b%20c", "/b%20c"},
	"/a/../(é)100%":      {"/a/../(é)100%", "/(é)100%"},
}

func TestForms(t *testing.T) {
	for tail, want := range examples {
		if got := formsOf(tail); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", tail, got, want)
		}
	}
}

func TestTheFirstRefusalGivesTheGrounds(t *testing.T) {
	for refused, want := range map[string]string{"nothing": "/a/../b c", "/b": "/a/../b c", "h/b": "/b c", "%20": "/a/../b%20c"} {
		got := Judge("/a/../b c", func(form string) (string, bool) { return strings.Clone(form), !strings.Contains(form, refused) })
		if got != anyOrigin+want {
			t.Errorf("refusing %s: got %s, want %s", refused, got, want)
		}
	}
}

var dotSegment = regexp.MustCompile(`(?i)^/(\.|%2e)(\.|%2e)?(/|$)`)

// resolve follows the steps of RFC 3986 section 5.2.4.
func resolve(target string) (out string) {
	in, _, _ := strings.Cut(target, "?")
	query := target[len(in):]
	for in != "" {
		if m := dotSegment.FindStringSubmatch(in); m != nil {
			if in = "/" + in[len(m[0]):]; m[2] != "" {
				out = out[:max(strings.LastIndex(out, "/"), 0)]
			}
			continue
		}
		segment, _, _ := strings.Cut(in[1:], "/")
		out, in = out+"/"+segment, in[1+len(segment):]
	}
	return out + query
}

func checkForms(t *testing.T, tail string) {
	t.Helper()
	written, _, _ := strings.Cut(tail, "#")
	want := []string{written, resolve(written)}
	if req, err := http.NewRequest("GET", anyOrigin+tail, nil); err == nil {
		want = append(want, req.URL.RequestURI(), resolve(req.URL.RequestURI()))
	}
	got := formsOf(tail)
	// Suspects follow it in memory, and must not count.
	for _, after := range []string{".", " ", "e", "2e"} {
		if s := (tail + after)[:len(tail)]; isClean(s) != isCleanPortable(s) {
			t.Fatalf("%q: the vector and the portable code differ", tail)
		}
	}
	if slices.Sort(want); IsPlain(tail) && len(got) > 1 {
		t.Fatalf("%q is not plain: it has the forms %q", tail, got)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Compact(want)) {
		t.Fatalf("%q: got %q, want %q", tail, got, want)
	}
}

// TestEveryByteAtEveryPlace crosses each edge between the words and vectors that IsPlain reads.
func TestEveryByteAtEveryPlace(t *testing.T) {
	pieces := []string{"/./", "/..", "/%2e/", "/%2E%2e/", "%2", "%2E"}
	for c := range 256 {
		pieces = append(pieces, string([]byte{byte(c)}))
	}
	for _, piece := range pieces {
		for _, before := range []int{0, 1, 2, 4, 5, 6, 7, 12, 13, 14, 29, 30, 31, 61, 62, 63, 64, 126, 127} {
			for _, after := range []int{0, 1, 7, 70} {
				checkForms(t, "/"+strings.Repeat("(", before)+piece+strings.Repeat("a", after))
			}
		}
	}
	for _, tail := range []string{"/", "/a.html", "/%D0%9F//%20", "/wiki/A_(b),c-1/x.y?q=%20&r=+;z#f"} {
		if !IsPlain(tail) {
			t.Errorf("%s left the fast path", tail)
		}
	}
}

func FuzzForms(f *testing.F) {
	for tail := range examples {
		f.Add([]byte(strings.TrimPrefix(tail, "/")))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkForms(t, "/"+string(data)) })
}

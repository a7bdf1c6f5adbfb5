package origin

import (
	"net/url"
	"strings"
	"testing"
)

var keys = map[string]string{
	"https://example.com":                "https://example.com",
	"HTTPS://u:p@w@Example.COM:443/a":    "https://example.com",
	"http://example.com:443?q":           "http://example.com:443",
	"http://a_b.example:080#f":           "http://a_b.example",
	"http://example.com:/":               "http://example.com",
	"https://BÜCHER.example/":            "https://xn--bcher-kva.example",
	"https://faß.example/":               "https://xn--fa-hia.example",
	"http://[0:0::1]:8080/":              "http://[::1]:8080",
	"http://[::1]/":                      "http://[::1]",
	"https://b%C3%BCcher.example/":       "https://xn--bcher-kva.example",
	"https://Example.com.:443/":          "https://example.com",
	"https://example。com。/":              "https://example.com",
	"https://example.com../":             "",
	"https://./":                         "",
	"https://a%2541/":                    "",
	"https://a%3A80/":                    "",
	"https://a%/":                        "",
	"/a":                                 "",
	"ftp://example.com/":                 "",
	"https://:443/":                      "",
	"https://a:65536/":                   "",
	"https://a:x/":                       "",
	"https://a b/":                       "",
	"https://%2e%2e%2fa/":                "",
	"https://a／b/":                       "",
	`https://a.example\@b.example/`:      "",
	"http://[1.2.3.4]/":                  "",
	"http://" + strings.Repeat("a", 254): "",
}

func TestKey(t *testing.T) {
	for url, want := range keys {
		if got, ok := Key(url); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v; want %q", url, got, ok, want)
		}
	}
}

// FuzzKey checks that a key is its own key, and that net/url sees the same origin.
func FuzzKey(f *testing.F) {
	for url := range keys {
		f.Add([]byte(url))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		key, ok := Key(string(data))
		if !ok {
			return
		}
		if again, _ := Key(key + "/robots.txt"); again != key {
			t.Fatalf("%q gives %q, which gives %q", data, key, again)
		}
		if u, err := url.Parse(string(data)); err == nil {
			if theirs, _ := Key(u.Scheme + "://" + u.Host); theirs != key {
				t.Fatalf("%q gives %q, but %q through net/url", data, key, theirs)
			}
		}
	})
}

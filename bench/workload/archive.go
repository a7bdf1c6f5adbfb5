package workload

import (
	"bufio"
	"compress/gzip"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/bench/corpus"
)

// AICrawlers are 30 product tokens of crawlers that gather data for AI.
var AICrawlers = strings.Fields(`GPTBot ChatGPT-User OAI-SearchBot ClaudeBot Claude-User Claude-SearchBot anthropic-ai Claude-Web
	CCBot Google-Extended GoogleOther Applebot-Extended Amazonbot Bytespider PerplexityBot Perplexity-User cohere-ai Diffbot
	FacebookBot Meta-ExternalAgent Meta-ExternalFetcher ImagesiftBot omgili omgilibot YouBot AI2Bot Timpibot PetalBot DuckAssistBot img2dataset`)

// Site returns the nth of any number of sites, which take turns to have the rules of
// hosts. Each adds a rule and a sitemap of its own, so none can share a program. One in
// seven also shuts out some AICrawlers, as in 2025, and half of those say no to training.
func Site(hosts []corpus.Host, n int) corpus.Host {
	from, random := hosts[n%len(hosts)], rand.New(rand.NewPCG(uint64(n), 1))
	site := corpus.Host{Name: fmt.Sprintf("s%02x%d.%s", random.IntN(256), n, from.Name)}
	site.Robots = fmt.Appendf(nil, "%s\nUser-agent: *\nDisallow: /own/%d/\nSitemap: https://%s/sitemap.xml\n", from.Robots, n, site.Name)
	if random.IntN(7) == 0 {
		for _, i := range random.Perm(len(AICrawlers))[:1+random.IntN(20)] {
			site.Robots = fmt.Appendf(site.Robots, "\nUser-agent: %s\nDisallow: /\n", AICrawlers[i])
		}
		if random.IntN(2) == 0 {
			site.Robots = append(site.Robots, "\nUser-agent: *\nContent-Signal: search=yes,ai-train=no\n"...)
		}
	}
	for _, url := range from.URLs {
		_, path := corpus.Split(url)
		site.URLs = append(site.URLs, "https://"+site.Name+path)
	}
	return site
}

// WriteArchive writes captures first to first+count-1 as Common Crawl does: a request, a
// response and metadata for each, with digests, and a gzip member for each record.
// Of each eleven captures, ten are the files of Sites, and one redirects to the last.
func WriteArchive(w io.Writer, hosts []corpus.Host, first, count int) error {
	out, member := bufio.NewWriter(w), gzip.NewWriter(nil)
	random := rand.New(rand.NewPCG(uint64(first), 2))
	id := func() string {
		return fmt.Sprintf("<urn:uuid:%08x-%04x-4%03x-%04x-%012x>", random.Uint32(), random.IntN(1<<16), random.IntN(1<<12), random.IntN(1<<16), random.Uint64()>>16)
	}
	digest := func(text string) string {
		sum := sha1.Sum([]byte(text))
		return "sha1:" + base32.StdEncoding.EncodeToString(sum[:])
	}
	info := id()
	for n := first; n < first+count; n++ {
		date := time.Date(2025, 1, 1, 0, 0, n, 0, time.UTC)
		site := Site(hosts, n/11*10+min(n%11, 9))
		url, status, body := "https://"+site.Name+"/robots.txt", "200 OK\r\nContent-Type: text/plain", string(site.Robots)
		if n%11 == 10 {
			url, status, body = "http://"+site.Name+"/robots.txt", "301 Moved Permanently\r\nContent-Type: text/html\r\nLocation: "+url, "<html>Moved</html>"
		}
		record := func(kind, contentType, fields, block string) {
			member.Reset(out)
			fmt.Fprintf(member, "WARC/1.0\r\nWARC-Type: %s\r\nWARC-Date: %s\r\nWARC-Record-ID: %s\r\nContent-Length: %d\r\nContent-Type: %s\r\n"+
				"WARC-Warcinfo-ID: %s\r\nWARC-Target-URI: %s\r\n%s\r\n%s\r\n\r\n", kind, date.Format(time.RFC3339), id(), len(block), contentType, info, url, fields, block)
			member.Close()
		}
		address := fmt.Sprintf("WARC-IP-Address: 192.0.2.%d\r\n", n%256)
		record("request", "application/http; msgtype=request", address, "GET /robots.txt HTTP/1.1\r\nUser-Agent: ExampleBot/2.0 (https://example.com/faq/)\r\n"+
			"Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8\r\nAccept-Language: en-US,en;q=0.5\r\nAccept-Encoding: zstd, br, gzip\r\n"+
			"Host: "+site.Name+"\r\nConnection: Keep-Alive\r\n\r\n")
		response := fmt.Sprintf("HTTP/1.1 %s\r\nDate: %s\r\nServer: nginx\r\nConnection: keep-alive\r\nVary: Accept-Encoding\r\nETag: \"%x\"\r\nCache-Control: max-age=14400\r\n"+
			"Strict-Transport-Security: max-age=31536000\r\nX-Request-Id: %x%x\r\nX-Crawler-Content-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s",
			status, date.Format(time.RFC1123), random.Uint64(), random.Uint64(), random.Uint64(), len(body), body)
		record("response", "application/http; msgtype=response", "WARC-Concurrent-To: "+id()+"\r\n"+address+"WARC-Payload-Digest: "+digest(body)+
			"\r\nWARC-Block-Digest: "+digest(response)+"\r\nWARC-Identified-Payload-Type: text/x-robots\r\n", response)
		record("metadata", "application/warc-fields", "WARC-Concurrent-To: "+id()+"\r\n", fmt.Sprintf("fetchTimeMs: %d\r\n\r\n", random.IntN(999)))
	}
	return out.Flush()
}

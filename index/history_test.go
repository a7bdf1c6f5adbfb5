package index

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
)

const challenge = "\n<!DOCTYPE html>\n<title>One moment</title>"

func TestHistory(t *testing.T) {
	chain := func(n int) (warc string) {
		for i := range n {
			warc += record("response", robots("h")+strings.Repeat("x", i), 1, moved("robots.txt"+strings.Repeat("x", i+1)))
		}
		return warc + record("response", robots("h")+strings.Repeat("x", n), 1, ok+shut)
	}
	// days returns a capture of h for each block, a day apart.
	days := func(blocks ...string) (warc string) {
		for i, block := range blocks {
			warc = response("h", i+1, block) + warc
		}
		return warc
	}
	revisit := func(n int, block string, fields ...string) string {
		return record("revisit", robots("h"), n, block, fields...)
	}
	file, html, other := ok+shut, status(200, "Content-Type: text/html"), response("g", 1, ok+shut, digest(shut))
	longPath := "/" + strings.Repeat("é", 20_000)
	for name, c := range map[string]struct{ warc, want string }{
		"newer file":            {days(ok, file), byRule},
		"emptied":               {days(file, html), noRule},
		"only comments":         {days(file, html+"# none\nSitemap: /s"), noRule},
		"shut out":              {days(file, status(401), status(403), status(500), status(304), moved("/lost"), ok+challenge, html+"Access denied"), byRule},
		"page with a group":     {days(ok, ok+"<pre>\n"+shut), "disallowed rule 3"},
		"ended":                 {days(file, status(410)), unavailable},
		"ended, then failed":    {days(file, status(404), status(503)), unreachable},
		"ended, then lost":      {days(file, status(404), moved("/lost")), unknown},
		"failed, then refused":  {days(status(503), status(403)), unavailable},
		"page":                  {days(status(503), ok+challenge), noRule},
		"page, then failed":     {days(ok+challenge, status(503)), unreachable},
		"same day":              {days(file) + days(status(404)) + days(ok+challenge), byRule},
		"same day, no file":     {days(status(503)) + days(status(404)), unreachable},
		"other scheme":          {record("response", "http://h/robots.txt", 1, file), byRule},
		"own scheme first":      {record("response", "http://h/robots.txt", 2, ok) + days(status(503)), unreachable},
		"own scheme, lost":      {record("response", "http://h/robots.txt", 2, ok) + days(moved("/lost")), unknown},
		"other scheme and port": {record("response", "http://h:443/robots.txt", 1, ok), unknown},

		"across hosts":       {days(moved(" //G./robots.txt#f")) + other, byRule},
		"moved to a query":   {days(moved("/r?a")) + record("response", "https://h/r?a", 1, file) + record("response", "https://h/r?b", 2, ok), byRule},
		"moved, respelt":     {days(moved("/a/../é ~?x y")) + record("response", "https://h/%c3%a9%20%7E?x%20y", 1, file), byRule},
		"moved far":          {days(moved(longPath)) + record("response", "https://h"+longPath, 1, file), byRule},
		"target shut out":    {days(moved(robots("g"))) + other + response("g", 2, status(403)), byRule},
		"moved to a page":    {days(file, moved("/")) + record("response", "https://h", 2, ok+challenge), byRule},
		"moved to a 404":     {days(file, moved("/")) + record("response", "https://h/", 2, status(404)), unavailable},
		"five redirects":     {chain(5), byRule},
		"six redirects":      {chain(6), unavailable},
		"loop":               {days(moved("/robots.txt")), unavailable},
		"loop for a cookie":  {days(moved("/robots.txt")) + days(file), byRule},
		"revisit by date":    {days(ok) + revisit(2, "", append(refersTo("g", 1), digest("other"))...) + other + response("g", 2, ok), byRule},
		"revisit, own date":  {days(file, ok) + revisit(3, status(304), refersTo("h", 1)[1]), byRule},
		"revisit, rounded":   {revisit(2, ok, refersTo("g", 1)...) + strings.Replace(other, ":00Z", ":00.5Z", 1), byRule},
		"revisit by digest":  {days(ok) + revisit(2, ok, append(refersTo("f", 1), digest(shut))...) + other, byRule},
		"revisit, no digest": {revisit(2, ok, digest(shut)) + response("g", 1, file), byRule},
		"revisit by Wget":    {strings.Replace(revisit(2, "", digest(shut)), "0\r\n\r\n", "19\r\nWARC-Truncated: length\r\n\r\n"+ok, 1) + other, byRule},
		"revisit is a 404":   {revisit(2, status(404), digest(shut)) + other, unavailable},
		"revisit is a file":  {revisit(2, ok, append(refersTo("g", 1), digest(shut))...) + response("g", 1, status(404)+shut), unknown},
		"revisit of a 404":   {days(file) + revisit(2, "", refersTo("g", 1)...) + response("g", 1, status(404)), unavailable},
		"revisit of a page":  {days(file) + revisit(2, ok, digest(challenge)) + response("g", 1, ok+challenge), byRule},
		"revisit of a move":  {revisit(2, "", refersTo("f", 1)...) + response("f", 1, moved(robots("g"))) + other, byRule},
		"revisit of itself":  {revisit(1, ok, refersTo("h", 1)...), unknown},
		"revisit is lost":    {days(status(404)) + revisit(2, ok, digest(shut)), unknown},
		"revisit of last":    {days(status(503), status(404)) + revisit(3, "", digest("")), unavailable},
		"revisit of nothing": {revisit(1, ok, digest("")) + response("g", 1, ok, digest("")), unknown},
	} {
		if got := verdictOf(t, c.warc); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// TestPageDependsOnDialect has a page whose one group only the standard dialect sees.
func TestPageDependsOnDialect(t *testing.T) {
	index := mustBuild(t, folder(t, "a.warc", response("h", 1, ok+shut)+response("h", 2, ok+"<pre>\nUser agent: *")))
	for d, want := range map[robotsvm.Dialect]string{robotsvm.Standard: noRule, robotsvm.Exact: byRule} {
		if got := verdict(Config{Dialect: d}.mustOpen(t, index), "https://h/a"); got != want {
			t.Errorf("%v: %s", d, got)
		}
	}
}

// TestRedirectsFanOut would take 60⁶ steps without history.known.
func TestRedirectsFanOut(t *testing.T) {
	var warc strings.Builder
	for i := range 60 {
		warc.WriteString(strings.Replace(response("h", 1, moved("/robots.txt")), ":00Z", fmt.Sprintf(":%02dZ", i), 1))
		for k := range 60 {
			warc.WriteString(response(fmt.Sprint("g", i), 1, moved(robots(fmt.Sprint("g", k)))))
		}
	}
	if got := verdictOf(t, warc.String()+response("h", 2, moved(robots("g0")))); got != unavailable {
		t.Error(got)
	}
}

// An event is a capture in the model: a status, with a file's number or the host that it leads to.
type event struct{ host, day, status, n int }

const pageStatus, revisitStatus = 299, 298

func modelFile(n int) string { return strings.Repeat("\n", n) + shut }

func (e event) record() string {
	host := fmt.Sprint("h", e.host)
	switch e.status {
	case 200:
		return response(host, e.day, ok+modelFile(e.n))
	case pageStatus:
		return response(host, e.day, ok+challenge)
	case revisitStatus:
		return record("revisit", robots(host), e.day, ok, digest(modelFile(e.n)))
	}
	return response(host, e.day, status(e.status, "Location: "+robots(fmt.Sprint("h", e.n))))
}

// model is the obvious reading of the rules: forwards in time. Status 0 is unknown.
func model(events []event, host, redirects int) (state event) {
	var own []event
	for _, e := range events {
		if e.host != host {
			continue
		}
		switch served := func(f event) bool { return f.status == 200 && f.n == e.n }; {
		case e.status == 301 && redirects == 5:
			e.status = 404
		case e.status == 301:
			to := model(events, e.n, redirects+1)
			e.status, e.n = to.status, to.n
		case e.status == revisitStatus && slices.ContainsFunc(events, served):
			e.status = 200
		case e.status == revisitStatus:
			e.status = 0
		}
		own = append(own, e)
	}
	slices.SortFunc(own, func(a, b event) int {
		order := []int{404, 403, pageStatus, 0, 503, 200}
		x, y := sha256.Sum256([]byte(modelFile(a.n))), sha256.Sum256([]byte(modelFile(b.n)))
		return cmp.Or(a.day-b.day, slices.Index(order, a.status)-slices.Index(order, b.status), bytes.Compare(x[:], y[:]))
	})
	for _, e := range own {
		if state.status != 200 || e.status == 200 || e.status == 404 {
			state = e
		}
	}
	return state
}

// TestMerging holds random histories to the model, and checks that any order and grouping
// of their files gives one index, byte for byte.
func TestMerging(t *testing.T) {
	defer func(n int) { sortMemory = n }(sortMemory)
	sortMemory = 1 << 10
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		const hosts = 8
		var events []event
		files := make([]string, 5)
		for i := range 22 {
			e := event{random.IntN(hosts - 1), 1 + random.IntN(4), []int{200, 200, 301, 301, 404, 403, 503, pageStatus, revisitStatus}[random.IntN(9)], random.IntN(hosts)}
			events, files[i%len(files)] = append(events, e), files[i%len(files)]+e.record()
		}
		for i := range files {
			files[i] = folder(t, "a.warc", files[i])
		}
		atOnce := mustBuild(t, files...)
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		left, right := mustBuild(t, files[:2]...), mustBuild(t, files[1:4]...)
		merged := mustBuild(t, mustBuild(t, files[4], right), left)
		if a, b := read(t, atOnce), read(t, merged); !bytes.Equal(a, b) {
			t.Errorf("seed %d: the merged index differs", seed)
		}
		for _, x := range []*Index{Config{}.mustOpen(t, merged), Config{}.mustOpen(t, right, files[4], left)} {
			for host := range hosts {
				state := model(events, host, 0)
				want := map[int]string{0: unknown, 404: unavailable, 403: unavailable, 503: unreachable, pageStatus: noRule, 200: fmt.Sprint("disallowed rule ", state.n+2)}[state.status]
				if got := verdict(x, fmt.Sprintf("https://h%d/a", host)); got != want {
					t.Errorf("seed %d, host %d: got %s, want %s, by %v", seed, host, got, want, events)
				}
			}
		}
	}
}

func read(tb testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// TestWholeBeatsCut has one text twice at one date, as a whole file and as the start of one.
func TestWholeBeatsCut(t *testing.T) {
	block := ok + shut + strings.Repeat("\n", 40_000) + "Allow: /"
	whole, cut := mustBuild(t, folder(t, "a.warc", response("h", 1, block))), folder(t, "a.warc", response("h", 1, block, "WARC-Truncated: length"))
	for _, sources := range [][]string{{whole, cut}, {mustBuild(t, cut), whole}} {
		if got := verdict(Config{}.mustOpen(t, sources...), "https://h/a"); !strings.HasPrefix(got, "allowed") {
			t.Error(got)
		}
	}
}

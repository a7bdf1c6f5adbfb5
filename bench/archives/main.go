// Archives writes input for timing robotsvm index and filter: archives in Common Crawl's
// layout, lists of URLs on their hosts, and 30 crawlers. See docs/performance.md.
package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
)

const capturesPerFile = 1000

func main() {
	from := flag.String("corpus", "", "the `folder` of real files")
	captures := flag.Int("captures", 33_000, "how many captures")
	rows := flag.Int("rows", 10_000_000, "how many URLs in each list")
	if flag.Parse(); flag.NArg() != 1 || *captures < 11 {
		log.Fatal("usage: archives -corpus DIR [-captures N] [-rows N] OUTPUT")
	}
	hosts, err := corpus.Load(*from)
	if err = cmp.Or(err, os.MkdirAll(filepath.Join(flag.Arg(0), "warc"), 0o777)); err != nil {
		log.Fatal(err)
	}
	write := func(name string, fill func(io.Writer) error) {
		f, err := os.Create(filepath.Join(flag.Arg(0), name))
		if err == nil {
			w := bufio.NewWriter(f)
			err = cmp.Or(fill(w), w.Flush(), f.Close())
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	for first := 0; first < *captures; first += capturesPerFile {
		write(fmt.Sprintf("warc/%09d.warc.gz", first), func(w io.Writer) error {
			return workload.WriteArchive(w, hosts, first, min(capturesPerFile, *captures-first))
		})
	}

	var urls []string
	for n, sites := 0, *captures/11*10; n < sites; n++ {
		for site := workload.Site(hosts, n); len(urls) < (n+1)**rows/sites; {
			urls = append(urls, site.URLs[len(urls)%len(site.URLs)])
		}
	}
	writeLines := func(name string, lines []string) {
		write(name, func(w io.Writer) error { _, err := fmt.Fprintln(w, strings.Join(lines, "\n")); return err })
	}
	writeLines("grouped.txt", urls)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
	writeLines("shuffled.txt", urls)
	writeLines("agents.txt", workload.AICrawlers)
}

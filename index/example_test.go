package index_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/robotsvm/robotsvm/index"
)

func Example() {
	dir, _ := os.MkdirTemp("", "")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "robots.index")

	// The site served a file in January, and shut the archiver out in February.
	if _, err := (index.Config{}).Build(path, "testdata/archives/later-403.warc"); err != nil {
		log.Fatal(err)
	}
	x, err := index.Config{}.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer x.Close()

	const url = "http://example.com/private"
	site, err := x.Lookup(url)
	if err != nil {
		log.Fatal(err)
	}
	rules, err := site.Rules("ExampleBot")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(site.Date.Month(), rules.Allowed(url))
	// Output: January false
}

package filter

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/crawl"
	"github.com/robotsvm/robotsvm/internal/origin"
)

// A Store holds stored robots.txt files by origin, compiled for some crawlers.
type Store struct {
	policies []crawl.Policy
	sites    map[string]*site // by origin key; never changed after Open

	mu        sync.Mutex
	byContent map[content]func() (ruleSet, error)

	compiled, truncated atomic.Int64 // distinct files
}

// A ruleSet is one site's rules for each crawler.
type ruleSet []*robotsvm.Rules

// decide gives the grounds of the first crawler that may not fetch target, or else of the last.
func (set ruleSet) decide(target string) (d robotsvm.Decision, allowed bool) {
	for _, rules := range set {
		if d = rules.Decide(target); !d.Allowed {
			break
		}
	}
	return d, d.Allowed
}

// A site's rules are at hand, or in a file that is read when they are first needed.
type site struct {
	once  sync.Once
	rules ruleSet
	err   error
	file  string
}

// content identifies an outcome that gives the same rules.
type content struct {
	digest    [sha256.Size]byte
	status    int
	truncated bool
}

// Open reads an index of sources: WARC files, and folders of HOST.txt or WARC
// files. Where both kinds have an origin, HOST.txt counts.
func Open(sources []string, policies []crawl.Policy) (*Store, error) {
	for _, p := range policies {
		if err := p.Check(); err != nil {
			return nil, err
		}
	}
	s := &Store{policies: policies, sites: map[string]*site{}, byContent: map[content]func() (ruleSet, error){}}
	archive := newArchive(s)
	for _, source := range sources {
		warcs := []string{source}
		if info, err := os.Stat(source); err != nil {
			return nil, err
		} else if info.IsDir() {
			if warcs, err = s.addFolder(source); err != nil {
				return nil, err
			}
		}
		for _, name := range warcs {
			if err := archive.readFile(name); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	archive.addSites()
	return s, nil
}

// addFolder adds a folder's HOST.txt files and returns its WARC files. Paths come
// only from this listing, so no URL can name a file outside it.
func (s *Store) addFolder(dir string) (warcs []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	hosts := 0
	for _, e := range entries {
		name, path := strings.ToLower(e.Name()), filepath.Join(dir, e.Name())
		host, isText := strings.CutSuffix(name, ".txt")
		switch {
		case e.IsDir():
		case isText && !strings.ContainsAny(host, "@?#"):
			hosts++
			added := &site{file: path}
			for _, scheme := range []string{"http://", "https://"} {
				key, ok := origin.Key(scheme + host)
				if other := s.sites[key]; ok && other != nil {
					return nil, fmt.Errorf("%s and %s are for the same host", other.file, path)
				} else if ok {
					s.sites[key] = added
				}
			}
		case strings.HasSuffix(name, ".warc") || strings.HasSuffix(name, ".warc.gz"):
			warcs = append(warcs, path)
		}
	}
	if hosts == 0 && warcs == nil {
		return nil, fmt.Errorf("%s holds no HOST.txt and no WARC files", dir)
	}
	return warcs, nil
}

// find returns the site of url, or nil if none is stored, and what follows its
// authority. key is scratch memory.
func (s *Store) find(url string, key *[]byte) (found *site, tail string, err error) {
	prefix, tail := origin.Prefix(url)
	if found = s.sites[prefix]; found != nil {
		return found, tail, nil
	}
	var ok bool
	if *key, ok = origin.AppendKey((*key)[:0], url); !ok {
		return nil, "", crawl.ErrInvalidURL
	}
	return s.sites[string(*key)], tail, nil
}

func (s *Store) rulesOf(site *site) (ruleSet, error) {
	site.once.Do(func() {
		if site.rules == nil {
			site.rules, site.err = s.readFile(site.file)
		}
	})
	return site.rules, site.err
}

// readFile reads a HOST.txt as if it had been served with status 200.
func (s *Store) readFile(name string) (ruleSet, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	o := s.policies[0].Read(&http.Response{StatusCode: http.StatusOK, Body: f})
	if o.Err != nil {
		return nil, fmt.Errorf("%s: %w", name, o.Err)
	}
	return s.interpret(o)
}

// interpret returns the rules that follow from o, compiling each distinct file once.
func (s *Store) interpret(o crawl.Outcome) (ruleSet, error) {
	if o.Err != nil {
		o = crawl.Outcome{Status: http.StatusServiceUnavailable} // all failures are alike
	}
	id := content{sha256.Sum256(o.Body), o.Status, o.Truncated}
	s.mu.Lock()
	compile := s.byContent[id]
	if compile == nil {
		compile = sync.OnceValues(func() (ruleSet, error) { return s.compile(o) }) // drops o once it has run
		s.byContent[id] = compile
	}
	s.mu.Unlock()
	return compile()
}

func (s *Store) compile(o crawl.Outcome) (set ruleSet, err error) {
	var result crawl.Result
	for _, p := range s.policies {
		if result, err = p.Interpret(o, crawl.Result{}); err != nil {
			return nil, err
		}
		set = append(set, result.Rules)
	}
	if result.FromFile {
		s.compiled.Add(1)
	}
	if result.Truncated {
		s.truncated.Add(1)
	}
	return set, nil
}

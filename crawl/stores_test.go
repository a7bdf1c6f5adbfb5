package crawl_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/crawl"
	"github.com/robotsvm/robotsvm/crawl/boltstore"
	"github.com/robotsvm/robotsvm/crawl/redisstore"
)

// These tests hold the two real stores to one standard. Those that need other
// processes run the test binary again, with a job in the environment.

const file = "User-agent: *\nDisallow: /private\n"

func TestMain(m *testing.M) {
	job, args, _ := strings.Cut(os.Getenv("ROBOTSVM_TEST_JOB"), "\n")
	switch job {
	case "crawl":
		address, site, _ := strings.Cut(args, "\n")
		check(crawlAll(openRedis(address), site, 1000))
	case "write":
		writeForever(args)
	default:
		logging.Disable()
		m.Run()
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func job(t *testing.T, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), "ROBOTSVM_TEST_JOB="+strings.Join(words, "\n")), os.Stderr
	return cmd
}

func openRedis(address string) crawl.Store {
	return redisstore.New(redis.NewClient(&redis.Options{Addr: address, ContextTimeoutEnabled: true}), "robots:")
}

// startRedis returns a client of a new server on loopback.
func startRedis(t testing.TB) *redis.Client {
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("redis-server is not installed")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	_, port, _ := net.SplitHostPort(free.Addr().String())
	server := exec.CommandContext(t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir())
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	client := redis.NewClient(&redis.Options{Addr: free.Addr().String()})
	t.Cleanup(func() { client.Close(); server.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			return client
		}
	}
	t.Fatal("redis-server did not start")
	return nil
}

// eachStore runs test with a function that opens the same store anew, and one that takes it down.
func eachStore(t *testing.T, test func(t *testing.T, open func() crawl.Store, stop func())) {
	t.Run("bolt", func(t *testing.T) {
		var store *boltstore.Store
		path, stop := filepath.Join(t.TempDir(), "db"), func() {
			if store != nil {
				store.Close()
			}
		}
		defer stop()
		test(t, func() crawl.Store {
			stop()
			var err error
			if store, err = boltstore.Open(path); err != nil {
				t.Fatal(err)
			}
			return store
		}, stop)
	})
	t.Run("redis", func(t *testing.T) {
		client := startRedis(t)
		test(t, func() crawl.Store { return openRedis(client.Options().Addr) }, func() { client.ShutdownNoSave(t.Context()) })
	})
}

// newSite starts a server for all hosts, and counts its requests.
func newSite(t *testing.T) (address string, fetches *atomic.Int32) {
	fetches = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		time.Sleep(5 * time.Millisecond)
		io.WriteString(w, file+"Disallow: /"+r.Host)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), fetches
}

var errWrongVerdict = errors.New("wrong verdict")

// crawlAll asks a new Cache about n origins, 16 at a time, and returns all that goes wrong.
func crawlAll(store crawl.Store, site string, n int) error {
	var mu sync.Mutex
	var errs []error
	note := func(_ string, err error) {
		mu.Lock()
		defer mu.Unlock()
		errs = append(errs, err)
	}
	transport := &http.Transport{MaxIdleConns: 16, DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", site) }}
	defer transport.CloseIdleConnections()
	cache, err := crawl.New(crawl.Config{Token: "a", Store: store, Transport: transport, OnError: note})
	if err != nil {
		return err
	}
	var wg sync.WaitGroup
	for worker := range 16 {
		wg.Go(func() {
			for i := worker; i < n; i += 16 {
				if d, err := cache.Decide(context.Background(), fmt.Sprintf("http://h%d/h%[1]d", i)); d.Line != 3 {
					note("", fmt.Errorf("%w: %+v, %v", errWrongVerdict, d, err))
				}
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

func TestConformance(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() crawl.Store, _ func()) {
		ctx, store := t.Context(), open()
		must := func(err error) {
			if t.Helper(); err != nil {
				t.Fatal(err)
			}
		}
		has := func(key string, want []byte) {
			t.Helper()
			got, err := store.Get(ctx, key)
			if must(err); !bytes.Equal(got, want) || (got == nil) != (want == nil) {
				t.Errorf("%s: got %.20q, want %.20q", key, got, want)
			}
			clear(got) // it is the caller's
		}
		claims := func(key string, lease time.Duration, want bool) {
			t.Helper()
			got, err := store.Claim(ctx, key, lease)
			if must(err); got != want {
				t.Errorf("the claim on %s: got %v", key, got)
			}
		}
		large := bytes.Repeat([]byte("\x00\xff\r\n"), 1<<20)
		has("a", nil)
		for _, value := range [][]byte{[]byte("one"), {}, large} {
			must(store.Put(ctx, "a", value, time.Hour))
			has("a", value)
			has("a", value)
		}
		must(store.Put(ctx, "brief", []byte("x"), 20*time.Millisecond))
		must(store.Put(ctx, "never", []byte("x"), 0))

		claims("a", time.Hour, true)
		claims("a", time.Hour, false)
		claims("b", 20*time.Millisecond, true)
		has("b", nil)
		must(errors.Join(store.Release(ctx, "a"), store.Release(ctx, "a")))
		time.Sleep(50 * time.Millisecond)
		claims("a", time.Hour, true)
		claims("b", time.Hour, true)

		var winners atomic.Int32
		var wg sync.WaitGroup
		for i := range 100 {
			wg.Go(func() {
				claimed, err := store.Claim(ctx, "c", time.Hour)
				if err = errors.Join(err, store.Put(ctx, fmt.Sprint(i), []byte{byte(i)}, time.Hour)); err != nil {
					t.Error(err)
				} else if claimed {
					winners.Add(1)
				}
			})
		}
		if wg.Wait(); winners.Load() != 1 {
			t.Errorf("%d callers got one claim", winners.Load())
		}

		store = open()
		has("a", large)
		has("brief", nil)
		has("never", nil)
		for i := range 100 {
			has(fmt.Sprint(i), []byte{byte(i)})
		}
	})
}

func TestRestartDamageAndOutage(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() crawl.Store, stop func()) {
		site, fetches := newSite(t)
		try := func(step string, store crawl.Store, n int, want int32, fault string) {
			t.Helper()
			err := crawlAll(store, site, n)
			if got := fetches.Swap(0); got != want || errors.Is(err, errWrongVerdict) || !strings.Contains(fmt.Sprint(err), fault) {
				t.Errorf("%s: %d fetches, %v", step, got, err)
			}
		}
		try("at first", open(), 200, 200, "<nil>")
		store := open()
		try("after a restart", store, 200, 0, "<nil>")
		value, _ := store.Get(t.Context(), "http://h1")
		store.Put(t.Context(), "http://h1", bytes.ReplaceAll(value, []byte("Disallow"), []byte("   Allow")), time.Hour)
		store.Put(t.Context(), "http://h2", value, time.Hour)
		try("with damage", store, 200, 2, "damaged")
		try("mended", store, 200, 0, "<nil>")
		stop()
		try("down", store, 16, 16, "the Store's Get")
	})
}

func TestRedisInTrouble(t *testing.T) {
	client, ctx := startRedis(t), t.Context()
	site, fetches := newSite(t)
	store := openRedis(client.Options().Addr)
	client.LPush(ctx, "robots:http://h0", "a list")
	if first, second := crawlAll(store, site, 16), crawlAll(store, site, 16); !strings.Contains(fmt.Sprint(first), "damaged") || second != nil || fetches.Swap(0) != 16 {
		t.Errorf("a key of another type: got %v, then %v", first, second)
	}
	client.ClientPause(ctx, time.Minute)
	if err := crawlAll(store, site, 16); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errWrongVerdict) || fetches.Load() != 16 {
		t.Errorf("a server that hangs: %d fetches, %v", fetches.Load(), err)
	}
}

func TestFleet(t *testing.T) {
	client := startRedis(t)
	site, fetches := newSite(t)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if err := job(t, "crawl", client.Options().Addr, site).Run(); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	keys := client.Keys(t.Context(), "*").Val()
	if fetches.Load() != 1000 || len(keys) != 1000 {
		t.Fatalf("four processes made %d fetches for 1,000 origins, and left %d keys", fetches.Load(), len(keys))
	}
	if left := client.TTL(t.Context(), keys[0]).Val(); left < 29*24*time.Hour || left > 30*24*time.Hour {
		t.Errorf("a record expires in %v", left)
	}
}

// valueOf is long enough to take several pages now and then.
func valueOf(key string) []byte {
	return bytes.Repeat([]byte(key), int(crc32.ChecksumIEEE([]byte(key))%3000)+1)
}

// writeForever prints each key once its Put has returned.
func writeForever(path string) {
	store, err := boltstore.Open(path)
	check(err)
	for range 8 {
		go func() {
			for {
				key := strconv.Itoa(rand.IntN(2000))
				check(store.Put(context.Background(), key, valueOf(key), time.Hour))
				fmt.Println(key)
			}
		}()
	}
	select {}
}

func TestKilledWhileWriting(t *testing.T) {
	path, written := filepath.Join(t.TempDir(), "db"), map[string]bool{}
	for round := range 20 {
		writer := job(t, "write", path)
		out, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		for lines, n := bufio.NewScanner(out), 0; lines.Scan(); n++ {
			if written[lines.Text()] = true; n == round*7 {
				time.AfterFunc(time.Duration(round)*97*time.Microsecond, func() { writer.Process.Kill() })
			}
		}
		writer.Wait()
		store, err := boltstore.Open(path)
		if err != nil || len(written) <= round {
			t.Fatalf("after %d values: %v", len(written), err)
		}
		for key := range written {
			if got, err := store.Get(t.Context(), key); !bytes.Equal(got, valueOf(key)) {
				t.Fatalf("round %d, key %s: got %d bytes, %v", round, key, len(got), err)
			}
		}
		store.Close()
	}
}

type hosts []corpus.Host

// RoundTrip serves a file for each origin http://N.
func (h hosts) RoundTrip(r *http.Request) (*http.Response, error) {
	n, _ := strconv.Atoi(r.URL.Host)
	return &http.Response{StatusCode: 200, Body: io.NopCloser(bytes.NewReader(h[n%len(h)].Robots))}, nil
}

// BenchmarkFirstVerdict asks about new origins from 64 goroutines, with the sites in
// memory, and then asks a second Cache on the same store. Run it with -benchtime 20000x.
func BenchmarkFirstVerdict(b *testing.B) {
	web := hosts(workload.Hosts(b))
	for _, name := range []string{"memory", "bolt", "redis"} {
		b.Run(name, func(b *testing.B) {
			config := crawl.Config{Token: "a", Transport: web, OnError: func(_ string, err error) { b.Error(err) }}
			switch name {
			case "bolt":
				store, err := boltstore.Open(filepath.Join(b.TempDir(), "db"))
				check(err)
				defer store.Close()
				config.Store = store
			case "redis":
				config.Store = openRedis(startRedis(b).Options().Addr)
			}
			for _, unit := range []string{"new/s", "restarted/s"} {
				cache, err := crawl.New(config)
				check(err)
				var wg sync.WaitGroup
				start := time.Now()
				for worker := range 64 {
					wg.Go(func() {
						for i := worker; i < b.N; i += 64 {
							cache.Allowed(b.Context(), fmt.Sprint("http://", i))
						}
					})
				}
				wg.Wait()
				b.ReportMetric(float64(b.N)/time.Since(start).Seconds(), unit)
			}
		})
	}
}

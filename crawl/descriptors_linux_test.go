package crawl

import (
	"errors"
	"net"
	"os"
	"syscall"
	"testing"
)

func init() {
	openDescriptors = func() int {
		open, _ := os.ReadDir("/proc/self/fd")
		return len(open)
	}
}

func TestOutOfDescriptors(t *testing.T) {
	url := serve(t, text(robots))
	cache := newCache(t, Config{})
	var limit syscall.Rlimit
	if err := errors.Join(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit), syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})); err != nil {
		t.Fatal(err)
	}
	_, err := cache.Allowed(t.Context(), url)
	lookUpIsOurs := isOwnFault(&net.DNSError{Err: "no such host"})
	syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	if ok, _ := cache.Allowed(t.Context(), url); !errors.Is(err, syscall.EMFILE) || !lookUpIsOurs || !ok {
		t.Errorf("got %v, %v, and then %v", err, lookUpIsOurs, ok)
	}
}

package crawl

import (
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
)

// An ownFault is an error on our side, which says nothing about a site.
type ownFault struct{ error }

func (f ownFault) Unwrap() error { return f.error }

var errProxyAuth = ownFault{errors.New("the proxy wants credentials for robots.txt")}

// shortages are the errors of a machine that has run out of descriptors, memory
// or ports. The numbers are WSAEMFILE and WSAENOBUFS of Windows.
var shortages = []syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM, syscall.EADDRNOTAVAIL, 10024, 10055}

func isOwnFault(err error) bool {
	if _, marked := errors.AsType[ownFault](err); marked || isShortage(err) || isProxyFault(err) {
		return true
	}
	// A failed look-up keeps its cause only as text, or as "no such host".
	dns, ok := errors.AsType[*net.DNSError](err)
	if !ok {
		return false
	}
	probe, err := os.Open(os.DevNull)
	if err == nil {
		probe.Close()
	}
	return isShortage(err) || slices.ContainsFunc(shortages, func(e syscall.Errno) bool { return strings.HasSuffix(dns.Err, e.Error()) })
}

// isProxyFault knows how any http.Transport says that its proxy is down, or wants credentials.
func isProxyFault(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op == "proxyconnect" || op.Op == "socks connect" && strings.Contains(op.Error(), " authentication ")
	}
	return err != nil && err.Error() == http.StatusText(http.StatusProxyAuthRequired)
}

func isShortage(err error) bool {
	errno, ok := errors.AsType[syscall.Errno](err)
	return ok && slices.Contains(shortages, errno)
}

package crawl

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/robotsvm/robotsvm/internal/origin"
)

// ErrPrivateRedirect is wrapped by the Outcome's error when the default transport
// refuses a redirect from a public address to one that is not.
var ErrPrivateRedirect = errors.New("redirect from a public address to a private one")

// A network is what a guard knows of addresses. Tests have only loopback, and replace it.
type network struct {
	lookup   func(ctx context.Context, network, host string) ([]netip.Addr, error)
	isPublic func(netip.Addr) bool
}

var realNetwork = network{
	func(ctx context.Context, network, host string) ([]netip.Addr, error) {
		return net.DefaultResolver.LookupNetIP(ctx, network, host)
	},
	isPublic,
}

const (
	connectTimeout = 10 * time.Second // for all of a host's addresses, and again for TLS
	lookupTimeout  = 2 * time.Second  // behind a proxy, where names may not resolve at all
)

// A guard is the default transport for the hops of one fetch. Once a hop has reached
// a public address, the rest may reach only such addresses: a site must not steer the
// crawler into its own network.
//
// Each hop has a connection of its own, which ends with the request's context. A pool
// would skip the check and keep descriptors, for a file that is fetched once a day.
type guard struct {
	network
	proxy      func(*http.Request) (*url.URL, error)
	publicOnly bool
	proxied    string // the host of the last hop, if a proxy hid its address
}

func newGuard(n network, via *http.Transport) *guard {
	g := &guard{network: n, proxy: http.ProxyFromEnvironment}
	if via != nil {
		g.proxy = via.Proxy
	}
	return g
}

func (g *guard) RoundTrip(req *http.Request) (_ *http.Response, err error) {
	var proxy *url.URL
	if g.proxy != nil {
		if proxy, err = g.proxy(req); err != nil {
			return nil, ownFault{err}
		}
	}
	ctx, host := req.Context(), hostOf(req.URL)
	if g.proxied != "" && !g.publicOnly && (g.proxied != host || proxy == nil) {
		public, private := g.see(ctx, g.proxied) // only now, so that most fetches look nothing up
		g.publicOnly = public || !private
	}
	if proxy == nil {
		g.proxied = ""
		return g.direct(req)
	}
	if g.publicOnly && g.proxied != host {
		if _, private := g.see(ctx, host); private {
			return nil, fmt.Errorf("%w: %s", ErrPrivateRedirect, host)
		}
	}
	g.proxied = host
	return throughProxy(req, proxy)
}

func (g *guard) direct(req *http.Request) (*http.Response, error) {
	var dialer net.Dialer
	if g.publicOnly {
		// The dialer shows each address just before it connects, so a name cannot resolve anew.
		dialer.Control = func(_, address string, _ syscall.RawConn) error {
			if peer, err := netip.ParseAddrPort(address); err != nil || !g.isPublic(peer.Addr()) {
				return ErrPrivateRedirect
			}
			return nil
		}
	}
	resp, peer, err := hop(req, new(http.Transport), dialer)
	if addr, ok := peer.(*net.TCPAddr); ok && g.isPublic(addr.AddrPort().Addr()) {
		g.publicOnly = true
	}
	return resp, err
}

func throughProxy(req *http.Request, proxy *url.URL) (*http.Response, error) {
	checkAuth := func(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
		if resp.StatusCode == http.StatusProxyAuthRequired {
			return errProxyAuth
		}
		return nil
	}
	resp, peer, err := hop(req, &http.Transport{Proxy: http.ProxyURL(proxy), OnProxyConnectResponse: checkAuth}, net.Dialer{})
	if err != nil && peer == nil {
		return nil, ownFault{fmt.Errorf("the proxy for robots.txt cannot be reached: %w", err)}
	} else if err == nil && resp.StatusCode == http.StatusProxyAuthRequired {
		return nil, errProxyAuth
	}
	return resp, err
}

// hop sends req through t on a new connection, and returns whom it connected to, or nil.
func hop(req *http.Request, t *http.Transport, dialer net.Dialer) (_ *http.Response, peer net.Addr, _ error) {
	var connected atomic.Value
	dialer.Timeout = connectTimeout
	t.DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(req.Context(), network, address) // net/http's context outlives the request
		if err == nil {
			connected.Store(conn.RemoteAddr())
			context.AfterFunc(req.Context(), func() { conn.Close() })
		}
		return conn, err
	}
	t.DisableKeepAlives, t.ForceAttemptHTTP2, t.TLSHandshakeTimeout, t.MaxResponseHeaderBytes = true, true, connectTimeout, 1<<20
	resp, err := t.RoundTrip(req)
	peer, _ = connected.Load().(net.Addr)
	return resp, peer, err
}

// hostOf returns the host of u as a key spells it, without port or brackets.
func hostOf(u *url.URL) string {
	key, _ := origin.Key("http://" + u.Host)
	return (&url.URL{Host: strings.TrimPrefix(key, "http://")}).Hostname()
}

// localName matches what a proxy may take for a private address without asking DNS:
// localhost, and IPv4 in spellings such as 127.1 and 0x7f000001.
var localName = regexp.MustCompile(`(^|\.)(localhost|[0-9]+|0x[0-9a-f]*)$`)

// see reports which kinds of address host has, as far as this machine can tell.
func (n network) see(ctx context.Context, host string) (public, private bool) {
	addr, err := netip.ParseAddr(host)
	addrs := []netip.Addr{addr}
	if err != nil && localName.MatchString(host) {
		return !strings.HasSuffix(host, "localhost"), true // a number may be either
	} else if err != nil {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		defer cancel()
		addrs, _ = n.lookup(ctx, "ip", host)
	}
	return slices.ContainsFunc(addrs, n.isPublic), slices.ContainsFunc(addrs, func(a netip.Addr) bool { return !n.isPublic(a) })
}

package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"time"
)

// ErrPrivateRedirect is wrapped by the Outcome's error when the default transport
// refuses a redirect from a public address to one that is not.
var ErrPrivateRedirect = errors.New("redirect from a public address to a private one")

// A redirectGuard is the default transport for the hops of one fetch. Once a hop
// has reached a public address, the rest may reach only such addresses: a site
// must not steer the crawler into its own network.
type redirectGuard struct {
	dialers    *dialers
	publicOnly bool
}

func (g *redirectGuard) RoundTrip(req *http.Request) (*http.Response, error) {
	if g.publicOnly {
		return g.dialers.public.RoundTrip(req)
	}
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		peer, err := netip.ParseAddrPort(info.Conn.RemoteAddr().String())
		g.publicOnly = err != nil || isPublic(peer.Addr())
	}}
	return g.dialers.any.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
}

// dialers are two transports, because a connection that one has pooled would
// otherwise serve the other without being dialled, and so without the check.
// Neither uses a proxy, behind which addresses cannot be seen.
type dialers struct {
	any, public http.RoundTripper
}

type (
	resolveFunc func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dialFunc    func(ctx context.Context, network, address string) (net.Conn, error)
)

func newDialers(resolve resolveFunc, dial dialFunc) *dialers {
	transport := func(dial dialFunc) http.RoundTripper {
		return &http.Transport{
			DialContext: dial, ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second,
			MaxIdleConns: 100, IdleConnTimeout: 10 * time.Second, MaxResponseHeaderBytes: 1 << 20,
		}
	}
	return &dialers{transport(dial), transport(func(ctx context.Context, network, address string) (net.Conn, error) {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		addrs, err := resolve(ctx, "ip", host)
		for _, addr := range addrs {
			if isPublic(addr) {
				// Dial the very address that was checked: the name could resolve anew.
				var conn net.Conn
				if conn, err = dial(ctx, network, net.JoinHostPort(addr.Unmap().String(), port)); err == nil {
					return conn, nil
				}
			}
		}
		return nil, cmp.Or(err, fmt.Errorf("%w: %s", ErrPrivateRedirect, host))
	})}
}

var (
	nat64 = netip.MustParsePrefix("64:ff9b::/96") // ends in an IPv4 address

	// notPublic are the ranges that netip's own tests leave out.
	notPublic = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"), netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("fec0::/10"),
	}
)

func isPublic(addr netip.Addr) bool {
	if addr = addr.Unmap().WithZone(""); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(addr) })
}

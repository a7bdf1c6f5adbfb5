package crawl

import (
	"net/netip"
	"slices"
)

var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96") // ends in an IPv4 address
	sixToFour = netip.MustParsePrefix("2002::/16")    // goes on with one
	global6   = netip.MustParsePrefix("2000::/3")     // all public IPv6

	// special are the ranges of IANA's special-purpose registries that netip's own tests leave out.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // this network
		netip.MustParsePrefix("100.64.0.0/10"),   // carriers' NAT
		netip.MustParsePrefix("192.0.0.0/24"),    // protocols
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarks
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("240.0.0.0/4"),     // reserved
		netip.MustParsePrefix("2001::/23"),       // protocols, Teredo among them
		netip.MustParsePrefix("2001:db8::/32"),   // documentation
		netip.MustParsePrefix("3fff::/20"),       // documentation
	}
)

// isPublic reports whether addr is on the internet, and not on a network of our own.
func isPublic(addr netip.Addr) bool {
	switch addr = addr.Unmap().WithZone(""); {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[2:]))
	case addr.Is6() && !global6.Contains(addr):
		return false
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(addr) })
}

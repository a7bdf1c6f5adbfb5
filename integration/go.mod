module github.com/robotsvm/robotsvm/integration

go 1.27.0

replace github.com/robotsvm/robotsvm => ../

require (
	github.com/coder/websocket v1.8.17
	github.com/gocolly/colly/v2 v2.3.0
	github.com/nlnwa/gowarc/v3 v3.1.0
	github.com/robotsvm/robotsvm v0.0.0-00010101000000-000000000000
	github.com/temoto/robotstxt v1.1.2
	golang.org/x/tools v0.54.0
)

require (
	github.com/PuerkitoBio/goquery v1.11.0 // indirect
	github.com/andybalholm/brotli v1.4.0 // indirect
	github.com/andybalholm/cascadia v1.3.3 // indirect
	github.com/antchfx/htmlquery v1.3.5 // indirect
	github.com/antchfx/xmlquery v1.5.0 // indirect
	github.com/antchfx/xpath v1.3.5 // indirect
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	github.com/gobwas/glob v0.2.3 // indirect
	github.com/golang/groupcache v0.0.0-20241129210726-2c02b8208cf8 // indirect
	github.com/golang/protobuf v1.5.4 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/kennygrant/sanitize v1.2.4 // indirect
	github.com/klauspost/compress v1.21.1 // indirect
	github.com/nlnwa/whatwg-url v0.6.2 // indirect
	github.com/puzpuzpuz/xsync/v4 v4.6.0 // indirect
	github.com/saintfish/chardet v0.0.0-20230101081208-5e3ef4b5456d // indirect
	github.com/stretchr/testify v1.12.1 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/net v0.65.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	google.golang.org/appengine v1.6.8 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

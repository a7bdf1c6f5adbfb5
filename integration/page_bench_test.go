package integration

// This file times the page, and takes its picture.

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm/bench/workload"
)

// BenchmarkEdit times one typed character in an opened file of 500 KiB with 100 URLs, from the key to the
// frame after the verdicts, and reports the median. Every fourth key comes after a pause, when lint and diff are under way.
func BenchmarkEdit(b *testing.B) {
	host := workload.Large(3, 17000, 0.25)
	var groups strings.Builder
	for i := range 30 {
		fmt.Fprintf(&groups, "User-agent: Bot-%c%c\nDisallow: /%d\n", 'a'+i/10, 'a'+i%10, i)
	}
	for name, start := range forms {
		form := start(b)
		for browser := range browsers {
			for crawlers, robots := range map[string]string{"one": string(host.Robots), "31": groups.String() + string(host.Robots)} {
				b.Run(browser+"/"+name+"/crawlers="+crawlers, func(b *testing.B) {
					page := newTab(b, startBrowser(b, browser), form)
					page.load()
					page.paste("#urls", strings.Join(host.URLs[:100], "\n"))
					page.choose("#open", "#\n"+robots[:500<<10-2])
					page.expect("#changes-summary, #findings-summary", "~ finding~|No changes")
					page.call(`() => { $("#robots").focus(); $("#robots").setSelectionRange(1, 1); }`)
					var times []float64
					for b.Loop() {
						page.call(`(s) => { window.timed = new Promise((resolve) => addEventListener("keydown", ({timeStamp}) => {
							new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)))).observe($(s), {childList: true});
						}, {once: true})); }`, summary)
						page.press("a")
						ms, _ := strconv.ParseFloat(page.call(`() => timed`), 64)
						times = append(times, ms)
						if time.Sleep(300 * time.Millisecond); len(times)%4 == 0 {
							time.Sleep(1200 * time.Millisecond)
						}
					}
					slices.Sort(times)
					b.ReportMetric(times[len(times)/2], "ms/edit")
					b.ReportMetric(times[len(times)*9/10], "p90-ms")
				})
			}
		}
	}
}

var screenshots = flag.String("screenshots", "", "write pictures of the page to this `folder`")

func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("-screenshots is not set")
	}
	b, form := startBrowser(t, "chromium"), forms["served"](t)
	for device, width := range map[string]int{"desk": 1200, "phone": 390} {
		page := newTab(t, b, form)
		shoot := func(view string) {
			var picture struct{ Data []byte }
			time.Sleep(time.Second)
			page.call(`() => scrollTo(0, 0)`)
			page.do("browsingContext.captureScreenshot", object{"origin": "document"}, &picture)
			if err := os.WriteFile(filepath.Join(*screenshots, view+"-"+device+".png"), picture.Data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		page.resize(width, 700)
		page.load()
		shoot("example")
		robots := all + "Content-Signal: search=yes, ai-train=no\nDisallow: /private\nAllow: /private/public\nAllow: /docs/\nDisallow: /*.pdf$\n"
		page.choose("#open", robots)
		page.expect("#robots", robots)
		page.paste("#robots", robots+"\nUser-agent: GPTBot\nDisallow: /private\n")
		shoot("tester")
		page.click("#modes [value=strict]")
		shoot("refusal")
		page.click("#show-generator")
		page.paste("[name=disallow]", "/cart\n/search")
		shoot("generator")
	}
}

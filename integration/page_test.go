package integration

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/robotsvm/robotsvm/bench/workload"
)

func TestPage(t *testing.T) {
	for form, start := range sites {
		t.Run(form, func(t *testing.T) {
			url, chromium := start(t), startBrowser(t)
			for name, test := range map[string]func(tab){
				"tester": testTester, "files": testFiles, "refusals": testRefusals, "generator": testGenerator,
				"markup": testMarkup, "order": testOrder, "phone": testPhone,
			} {
				t.Run(name, func(t *testing.T) { test(openTab(t, chromium, url)) })
			}
		})
	}
}

const (
	all      = "User-agent: *\n"
	verdicts = "#results .badge"
	lit      = "#rows .lit"
)

func testTester(t tab) {
	t.paste("#robots", all+"Allow: /page\nDisallow: /*.htm\nDisalow: /x\n")
	t.paste("#urls", "https://example.com/p%61ge.htm#top\n\nnonsense\n/robots.txt\n")
	t.run(chromedp.SendKeys(chromedp.CSS("#urls"), "/x"))
	t.expect(verdicts, "✓ allowed|? invalid|✓ allowed|✕ disallowed")
	t.expect("#results li:first-child", "~Group * · compared as /page.htm~Line 2Allow: /page wins5Line 3Disallow: /*.htm5⚠ Google differs: disallowed by line 3")
	t.expect("#findings", "warning Line 3 google-differs~warning Line 4 misspelt-key~")
	t.expect(lit, "✓2|✕!4")

	t.click("#results .winner button")
	if got := t.call(`() => robots.value.slice(robots.selectionStart, robots.selectionEnd)`); got != "Allow: /page" {
		t.Errorf("the link selected %q", got)
	}
	t.run(chromedp.Focus(chromedp.CSS("#token")), chromedp.KeyEvent(kb.Tab+kb.ArrowRight)) // to the Google mode, by keyboard
	t.expect(verdicts, "✕ disallowed|? invalid|✓ allowed|✕ disallowed")
	t.expect(".differs", "")

	t.click("#clear")
	t.expect("#robots, #token, #urls, #results, #findings, #test-refusal, #form textarea, #preview", "||||||||||")
	t.expect(lit, "")
	if kept := t.call(`async () => localStorage.length + sessionStorage.length + document.cookie.length + (await indexedDB.databases()).length`); kept != "0" {
		t.Errorf("the page stored %s things", kept)
	}
}

func testFiles(t tab) {
	t.openFile("\uFEFFUser-agent: *\r\nDisallow: /\r\n")
	t.expect("#summary", "3 disallowed")
	for content, want := range map[string]string{
		all + "Disallow: /\xe9":      "~not opened~line 2 of that file is not UTF-8~",
		strings.Repeat("#", 4<<20+1): "~not opened~too large~",
	} {
		t.openFile(content)
		t.expect("#test-refusal", want)
		t.expect("#results, #robots", all+"Disallow: /\n|")
	}
	t.openFile("\xff\xfe#\x00\xe9\x00")
	t.expect("#robots, #notice", "#é|~UTF-16~")
	t.openFile("")
	t.expect("#robots, #notice", "|")
}

func testRefusals(t tab) {
	for _, c := range []struct{ mode, field, value, want string }{
		{"standard", "#token", "Mozilla/5.0 (Bot)", "~not a whole User-Agent header~"},
		{"standard", "#urls", strings.Repeat("/\n", 1001), "~more than 1000 URLs~"},
		{"standard", "#urls", strings.Repeat("/"+strings.Repeat("a", 2000)+"\n", 600), "~URLs have more than~"},
		{"google", "#robots", strings.Repeat("#"+strings.Repeat("a", 1022)+"\n", 4097), "~too large~"},
		{"strict", "#robots", all + "Crawl-delay: 1\nAllow: /a b", "~Line 2, column 1: ~Line 3, column 10: white space~write %20~"},
		{"strict", "#robots", strings.Repeat("\n", 257), "~more than 256 lines~"},
		{"strict", "#robots", strings.Repeat(all+"Allow:\n", 17), "~more than 16 groups~"},
		{"strict", "#robots", "#" + strings.Repeat("😀", 2048), "~more than 4096~"},
		{"strict", "#token", "MJ12bot", "~Crawler token, column 3~"},
		{"strict", "#urls", "/\n/100%", "~URL 2, column 5~"},
		{"strict", "#urls", "/" + strings.Repeat("a", 1024), "~more than 1024~"},
	} {
		t.click("[value=" + c.mode + "]")
		good := t.text(c.field)
		t.paste(c.field, c.value)
		t.expect("#test-refusal", c.want)
		t.expect("#results, #findings, #summary", "||")
		t.expect("#rows .allowed, #rows .disallowed", "")
		t.expect(c.field, c.value)
		t.paste(c.field, good)
		t.expect("#test-refusal, #summary", "|~ allowed, ~ disallowed")
	}
	t.call(`() => { robots.value = "# \ud800"; robots.dispatchEvent(new Event("input")); }`)
	t.expect("#test-refusal", "~robots~surrogate~")
}

func testGenerator(t tab) {
	const second, want = ".group:nth-child(2) ", all + "Allow: /a/b\nDisallow: /a\nDisallow: /private\n"
	t.click("#show-generator")
	t.expect("#preview", all+"Disallow:\n")
	t.paste("[name=disallow]", "/a\n\n/private")
	t.paste("[name=allow]", "/a/b")
	t.click("#add-group")
	t.expect("#generate-refusal", "~Group 2, agents~has no agent~")
	t.run(chromedp.KeyEvent("OtherBot")) // the new group has the focus
	t.paste("#sitemaps", "https://example.com/s.xml")
	t.expect("#preview", want+"\nUser-agent: OtherBot\nDisallow:\n\nSitemap: https://example.com/s.xml\n")

	for value, refusal := range map[string]string{"/a#b": "~Group 2, allow, line 1, column 3: # would~", strings.Repeat("/\n", 513): "~more than 1024~"} {
		t.paste(second+"[name=allow]", value)
		t.expect("#generate-refusal", refusal)
		t.expect("#preview, #actions :enabled", "")
		t.expect("[aria-invalid=true]", value)
	}
	t.click(second + "button")
	t.paste("#sitemaps", "")
	t.expect("#preview", want)

	dir := t.TempDir()
	t.must(chromedp.CallBrowser(t.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}))
	t.call(`() => { navigator.clipboard.writeText = async (text) => { window.copiedText = text; }; }`)
	t.click("#copy")
	t.expect("#copied", "Copied.")
	if got := t.call(`() => copiedText`); got != want {
		t.Errorf("copied %q", got)
	}
	t.click("#download")
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if got, _ := os.ReadFile(filepath.Join(dir, "robots.txt")); string(got) == want {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("downloaded %q", got)
		}
	}
	t.click("#test-this")
	t.expect("#robots, #summary", want+"|1 allowed, 2 disallowed")
}

func testMarkup(t tab) {
	const markup = `"><img/src=x/onerror=alert(1)>`
	noElements := func() {
		t.Helper()
		if n := t.call(`() => document.querySelectorAll("main img").length`); n != "0" {
			t.Errorf("%s elements came from text", n)
		}
	}
	t.paste("#robots", all+"Disallow: /"+markup+"\n"+markup)
	t.paste("#urls", "/"+markup+"\n"+markup)
	t.expect("#results", "~/"+markup+"~Disallow: /"+markup+"~invalid "+markup+"~")
	t.expect("#findings", "~<img/src~")
	noElements()
	t.paste("#token", markup)
	t.expect("#test-refusal", "~<img/src~")
	noElements()
	t.click("#show-generator")
	t.paste("[name=allow]", "/"+markup)
	t.paste("[name=disallow]", "/"+markup)
	t.paste("#sitemaps", "https://example.com/"+markup)
	t.expect("#preview", "~"+markup+"~"+markup+"~"+markup+"\n")
	noElements()
	t.paste("[name=agents]", markup)
	t.expect("#generate-refusal", "~Group 1, agents~")
	noElements()
}

// testOrder asks again while an answer is under way, and watches all that is shown.
func testOrder(t tab) {
	shown := t.call(`async (slow) => {
		const shown = new Set();
		new MutationObserver(() => shown.add(summary.textContent)).observe(summary, {childList: true});
		const type = (text) => { robots.value = text; robots.dispatchEvent(new Event("input")); };
		type(slow);
		type("");
		while (results.ariaBusy === "true") await new Promise((r) => setTimeout(r, 10));
		type(slow);
		document.getElementById("clear").click();
		await new Promise((r) => setTimeout(r, 1000));
		return [...shown];
	}`, string(workload.Large(1, 5000, 0.25).Robots)+"Disallow: /")
	if shown != "3 allowed,Enter a URL to see its verdict." {
		t.Errorf("shown: %s", shown)
	}
}

func testPhone(t tab) {
	t.run(chromedp.EmulateViewport(340, 700))
	t.paste("#urls", "/private/"+strings.Repeat("long", 50))
	t.expect("#summary", "1 disallowed")
	for _, tool := range []string{"#show-tester", "#show-generator"} {
		t.click(tool)
		if width := t.call(`() => document.documentElement.scrollWidth`); width != "340" {
			t.Errorf("%s: the page is %s wide", tool, width)
		}
	}
	if n := t.call(`() => [...document.querySelectorAll("textarea, input:not([hidden])")].filter(e => !e.labels.length).length`); n != "0" {
		t.Errorf("%s fields have no label", n)
	}
}

var screenshots = flag.String("screenshots", "", "write pictures of the page to this `folder`")

func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("-screenshots is not set")
	}
	page := openTab(t, startBrowser(t), sites["served"](t))
	for name, width := range map[string]int64{"light": 1200, "dark": 390} {
		shoot := func(view string) {
			time.Sleep(300 * time.Millisecond)
			picture, err := chromedp.Run(page.ctx, chromedp.FullScreenshot(100))
			page.must(nil, errors.Join(err, os.WriteFile(filepath.Join(*screenshots, view+"-"+name+".png"), picture, 0o666)))
		}
		page.run(chromedp.EmulateViewport(width, 700), chromedp.Reload())
		page.must(chromedp.Call(page.ctx, emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}}))
		shoot("tester")
		page.click("[value=strict]")
		page.paste("#robots", all+"Disalow: /a\nAllow: /a b")
		shoot("refusal")
		page.click("#show-generator")
		page.paste("[name=disallow]", "/cart\n/search")
		shoot("generator")
	}
}

// BenchmarkEdit times one typed character in a file of 500 KiB with 100 URLs,
// from the key to the frame after the verdicts, and reports the median.
func BenchmarkEdit(b *testing.B) {
	host := workload.Large(3, 15000, 0.25)
	robots := string(host.Robots[:500<<10])
	for form, start := range sites {
		b.Run(form, func(b *testing.B) {
			page := openTab(b, startBrowser(b), start(b))
			page.paste("#urls", strings.Join(host.URLs[:100], "\n"))
			page.paste("#robots", robots)
			page.expect("#results > li:nth-child(100) .badge", "~allowed~")
			var times []float64
			for b.Loop() {
				ms, _ := strconv.ParseFloat(page.call(`async () => {
					await new Promise((r) => setTimeout(r, 300));
					robots.focus();
					robots.setSelectionRange(30, 30);
					const start = performance.now();
					const shown = new Promise((r) => new MutationObserver(r).observe(summary, {childList: true}));
					document.execCommand("insertText", false, "a");
					await shown;
					await new Promise((r) => requestAnimationFrame(() => setTimeout(r)));
					return performance.now() - start;
				}`), 64)
				times = append(times, ms)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "ms/edit")
			b.Logf("%.0f", times)
		})
	}
}

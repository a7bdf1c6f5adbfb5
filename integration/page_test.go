package integration

// This file tests the jobs of the page. Its helpers are in tab_test.go.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/workload"
)

// TestPage runs each test in each browser, and those that depend on the engine on each form of the page.
func TestPage(t *testing.T) {
	started := map[string]form{}
	for name, start := range forms {
		started[name] = start(t)
	}
	for name := range browsers {
		t.Run(name, func(t *testing.T) {
			b := startBrowser(t, name)
			run := func(form string, tests map[string]func(tab)) {
				for name, test := range tests {
					t.Run(form+"/"+name, func(t *testing.T) { test(newTab(t, b, started[form])) })
				}
			}
			for form := range started {
				run(form, map[string]func(tab){
					"tester": testTester, "crawlers": testCrawlers, "changes": testChanges, "files": testFiles, "generator": testGenerator, "order": testOrder,
					"loading": testLoading, "scripts": testMissingScripts, "engine": testBrokenEngine, "hung": testHungEngine,
				})
			}
			run("served", map[string]func(tab){
				"refusals": testRefusals, "markup": testMarkup, "undo": testUndo, "groups": testGroups, "leaving": testLeaving,
				"links": testLinks, "phone": testPhone, "gutter": testGutter,
			})
		})
	}
}

const (
	all      = "User-agent: *\n"
	example  = "2 allowed, 1 disallowed"
	summary  = "#verdicts-summary"
	verdicts = "#results .badge"
	refusal  = "#verdicts .refusal"
	findings = "#finding-list"
	lit      = "#rows .lit"
)

func testTester(t tab) {
	t.load()
	t.paste("#robots", all+"Allow:\t/page\nDisallow: /*.htm\nDisalow: /x\n")
	t.paste("#urls", "https://example.com/p%61ge.htm#top\n\nprivate/diary\n/robots.txt\n")
	t.typeIn("#urls", "/x")
	t.expect(verdicts, "✓ allowed|? invalid|✓ allowed|✕ disallowed")
	t.expect("#results li:first-child", "~Group * · compared as /page.htmLine 2Allow:\t/pagewins, specificity 5Line 3Disallow: /*.htmspecificity 5⚠ Google differs: disallowed by line 3")
	t.expect(findings, "warning Line 3 google-differs~warning Line 4 misspelt-key~")
	t.expect(lit, "✓2|✕!4")

	t.paste("#robots", t.text("#robots")+"#"+strings.Repeat("large", 25000)) // for which that comes later
	t.expect("#verdicts[aria-busy=false] .differs", "⚠ Google differs: disallowed by line 3")

	t.typeIn("#crawlers", tabKey+right) // to the Google mode, by keyboard
	t.expect(verdicts, "✕ disallowed|? invalid|✓ allowed|✕ disallowed")
	t.expect(".differs", "")
	t.paste("#robots", all+"Allow: /\nDisallow: /*\n")
	t.expect(findings+" li > .hint:nth-child(3)", "google-differs")

	t.click("#clear")
	t.expect("#robots, #crawlers, #urls, #results, "+findings, "||||")
	t.expect(lit, "")
	t.expectResult("0", `async () => localStorage.length + sessionStorage.length + document.cookie.length + (await indexedDB.databases()).length`)
	if n := t.count("robotsvm.wasm"); n > 1 {
		t.Errorf("the engine was fetched %d times", n)
	}
}

func testCrawlers(t tab) {
	t.load()
	t.paste("#robots", all+"Content-Signal: search=yes, ai-train=no\nDisallow: /private\n\nUser-agent: GPTBot\nDisallow: /\n")
	t.expect(summary, "2 disallowed, 1 disallowed for some crawlers")
	t.expect("#columns th", "URL|Any other (*)|GPTBot")
	t.expect("#cells tr:last-child > *", "/docs/manual.pdf|✓ allowed Search: yesAI training: no|✕ disallowed line 6")
	t.typeIn("#crawlers", "Googlebot, gptbot/1.2, *")
	t.expect("#columns th", "URL|Googlebot|gptbot|Any other (*)")
	t.click("#columns button")
	t.expect("#crawlers, #results .usage, #columns th", "Googlebot|Search: yes, by line 2|AI training: no, by line 2")
	t.paste("#crawlers", "*")
	t.expect(summary+", "+refusal, "1 allowed, 2 disallowed")
}

func testChanges(t tab) {
	const old = all + "Disallow: /a\nCrawl-delay: 1\n"
	t.load()
	t.choose("#open", old)
	t.expect("#changes-summary, #changes .notes", "No changes|No difference, on any URL, for any crawler.")
	t.paste("#crawlers", "OtherBot")
	t.paste("#robots", all+"Disallow: /a\n\nUser-agent: GPTBot\nDisallow: /*.pdf$\n")
	t.expect("#change-list li", "now blocked for GPTBotSuch as https://example.com/~.pdf Test itBefore: no ruleNow: line 5, Disallow: /*.pdf$|"+
		"now open for GPTBot~Before: line 2, Disallow: /aNow: no rule|Crawl-delay for any crawler~Before: 1Now: none")
	t.click("#change-list button")
	t.expect("#crawlers, #cells tr:first-child > *", "GPTBot\nOtherBot|https://example.com/~.pdf|✕ disallowed line 5|✓ allowed ")

	t.choose("#compare", all+"Disallow: /\n")
	t.expect("#original, #change-list .badge", "Against robots.txt,~|now open")
	t.click("#keep")
	t.expect("#changes-summary", "No changes")
}

func testFiles(t tab) {
	t.load()
	t.choose("#open", "\uFEFFUser-agent: *\r\nDisallow: /\r\n")
	t.expect(summary, "3 disallowed")
	for content, want := range map[string]string{
		all + "Disallow: /\xe9":      "robots.txt was not opened: line 2 of that file is not UTF-8~",
		strings.Repeat("#", 4<<20+1): "robots.txt was not opened: the file is too large~",
	} {
		t.choose("#open", content)
		t.expect("#open-status", want)
		t.expect("#robots, "+verdicts, all+"Disallow: /\n|✕ disallowed|✕ disallowed|✕ disallowed")
	}

	t.choose("#open", "\xff\xfe"+strings.Join(strings.Split(all+"Disallow: /\n", ""), "\x00")+"\x00")
	t.expect("#utf-16", "This file is UTF-16~")
	t.typeIn("#robots", "#")
	t.click("#modes [value=google]")
	t.expect(summary+", #utf-16, "+findings, "3 allowed|This file is UTF-16~|error Line 1 utf-16~")
	t.download("#source .download", all+"Disallow: /\n#")
	t.expect(summary+", #utf-16, "+findings, "3 disallowed|")

	t.choose("#open", "")
	t.expect("#robots, #source .bar :enabled:not(input)", "Open…|")
}

func testRefusals(t tab) {
	t.load()
	for _, c := range []struct{ mode, field, value, want string }{
		{"standard", "#crawlers", "Mozilla/5.0 (Bot)", "~Crawlers, line 1: this is a whole User-Agent header~"},
		{"standard", "#urls", strings.Repeat("/\n", 1001), "~more than 1000 URLs~"},
		{"strict", "#robots", all + "Crawl-delay: 1\nAllow: /a b", "~Line 2, column 1: ~Line 3, column 10: white space~write %20~"},
		{"strict", "#robots", strings.Repeat("\n", 257), "~more than 256 lines; shorten it, or choose the Standard mode."},
		{"strict", "#urls", "/\n\n /100%", "~URLs, line 3, column 6~"},
	} {
		t.click("#modes [value=" + c.mode + "]")
		good := t.text(c.field)
		t.paste(c.field, c.value)
		t.expect(refusal, c.want)
		t.expect(summary+", #results", "Nothing was tested. ~|")
		t.expect("#rows .allowed, #rows .disallowed", "")
		t.expect(c.field, c.value)
		t.paste(c.field, good)
		t.expect(summary+", "+refusal, example)
	}
	t.paste("#robots", all+"Disalow: /a\n")
	t.expect(refusal+", "+findings, "~Line 2, column 1~|warning Line 2 misspelt-key~")
	t.call(`() => { $("#robots").value = "# \ud800"; $("#robots").dispatchEvent(new Event("input", {bubbles: true})); }`)
	t.expect(refusal, "~half of a character~")
}

func testGenerator(t tab) {
	const first, second, third = all + "Allow: /a/b\nDisallow: /a\n", ".group:nth-child(2) ", ".group:nth-child(3) "
	t.load()
	t.paste("#crawlers", "ExampleBot")
	t.click("#show-generator")
	t.expect("#preview", all+"Disallow:\n")
	t.paste("[name=disallow]", "/a\n\n")
	t.paste("[name=allow]", "/a/b")
	t.click("#add-group")
	t.click("#add-group")
	t.expect("#output :is(.refusal, pre), .group legend", "Group 1|Group 2|Group 3|"+first)
	t.press("GPTBot") // the new group has the focus
	t.expect("#preview", first+"\nUser-agent: GPTBot\nDisallow:\n")

	t.paste(third+"[name=crawlDelay]", "soon")
	t.expect("#output .refusal", "~Group 3, Crawl-delay, line 1, column 1: ~")
	t.expect("[aria-invalid=true], #preview, #output .bar :enabled", "soon|")
	t.click(second + "button")
	t.expect("#output .refusal", "~Group 2, Crawl-delay, ~")
	t.click("#output .refusal button")
	t.press(control + "a")
	t.press("5")

	names, want := "GPTBot", first+"\nUser-agent: GPTBot\n"
	for i := range 169 {
		name := fmt.Sprintf([]string{"MJ%dbot", "bigsur%d.ai", "Chat%d Agent"}[i%3], i)
		names, want = names+"\n"+name, want+"User-agent: "+name+"\n"
	}
	want += "Disallow: /\nCrawl-delay: 5\n\nSitemap: https://example.com/s.xml\n"
	t.paste(second+"[name=agents]", names)
	t.paste(second+"[name=disallow]", "/")
	t.paste("#sitemaps", "https://example.com/s.xml")
	t.expect("#preview", want)
	t.click("#generator-modes [value=strict]")
	t.expect("#output .refusal", "~Group 2, Agents~1024 characters~choose the Standard mode~")
	t.click("#generator-modes [value=standard]")
	t.expect("#preview", want)

	t.click("#output .copy")
	t.expect("#output .saved", "Copied.")
	t.expectResult(want, `() => copied`)
	t.download("#output .download", want)
	t.click("#test-this")
	t.expect(summary+", #robots", "3 disallowed for some crawlers|"+want)
	t.expect("#columns th", "URL|Any other (*)|GPTBot|MJ0bot~and 166 more~") // Google reads no name with a digit
}

func testMarkup(t tab) {
	const markup = `"><img/src=x/onerror=alert[1]>`
	noElements := func() {
		t.Helper()
		t.expectResult("1", `() => document.images.length`) // the icon
	}
	t.load()
	t.click("#keep")
	t.paste("#robots", all+"Disallow: /"+markup+"\n"+markup)
	t.paste("#urls", "/"+markup+"\n"+markup)
	t.expect("#results", "~/"+markup+"~Disallow: /"+markup+"~invalid "+markup+"~")
	t.expect(findings+", #change-list", "~<img/src~|~<img/src~")
	noElements()
	t.paste("#crawlers", "a, b "+markup)
	t.expect("#verdicts .notes, #cells", "~<img/src~|~<img/src~")
	noElements()
	t.paste("#crawlers", markup)
	t.expect(refusal, "~<img/src~")
	noElements()
	t.click("#show-generator")
	t.paste("[name=allow]", "/"+markup)
	t.paste("#sitemaps", "https://example.com/"+markup)
	t.expect("#preview", "~"+markup+"~"+markup+"\n")
	noElements()
	t.paste("[name=allow]", markup)
	t.expect("#output .refusal", "~<img/src~")
	noElements()
}

// testOrder asks again while an answer is under way, and watches all that is shown.
func testOrder(t tab) {
	t.load()
	shown := t.call(`async (slow, s) => {
		const shown = new Set(), tick = () => new Promise((r) => setTimeout(r));
		new MutationObserver(() => shown.add($(s).textContent)).observe($(s), {childList: true});
		const type = (text) => { $("#robots").value = text; $("#robots").dispatchEvent(new Event("input", {bubbles: true})); };
		const settle = async () => { while ($("#verdicts").ariaBusy === "true") await tick(); };
		const underWay = async () => { for (let i = 0; i < 20; i++) await undefined; };
		type(slow);
		await underWay();
		type("");
		await settle();
		type(slow);
		await underWay();
		$("#clear").click();
		await settle();
		shown.delete("Working…");
		return [...shown];
	}`, string(workload.Large(1, 2000, 0.25).Robots)+"Disallow: /", summary)
	if shown != "3 allowed,Enter a URL to see its verdict" {
		t.Errorf("shown: %s", shown)
	}
}

package integration

// This file tests the page for keyboards, phones and enlarged text.

import (
	"fmt"
	"strings"
)

// inView reports whether the user sees the middle of an element.
const inView = `(s) => { const b = $(s).getBoundingClientRect(); return $(s).contains(document.elementFromPoint(b.x + b.width / 2, b.y + b.height / 2)); }`

func testLinks(t tab) {
	const caret = `() => { const e = document.activeElement; return e.id + ": " + e.value.slice(e.selectionStart).split("\n")[0]; }`
	robots := all
	for i := range 379 {
		robots += fmt.Sprintf("Disallow: page%d\n", i)
	}
	t.load()
	t.paste("#robots", robots)
	t.expect("#findings-summary", "379 findings")
	t.typeIn("#findings .list", down+down+tabKey)
	t.expect(":focus", "Start from this text")

	t.typeIn("#findings .list", end+enter+enter+" ")
	t.expectResult("robots: page378", caret)
	t.expect("#rows .pointed, #robots", "!380|"+robots)
	t.expectResult("true", `() => { const row = $(".pointed").getBoundingClientRect(), box = $("#robots").getBoundingClientRect(); return row.top > Math.max(0, box.top) && row.bottom < box.bottom; }`)
	t.press("/" + end + enter)
	t.expect("#robots", "~Disallow: /page378\n\n")

	t.paste("#robots", all)
	t.paste("#urls", strings.Repeat("/fine\n\n", 50)+"/é%\n")
	t.click("#modes [value=strict]")
	t.expect(refusal+" button", "URLs, line 101, column 3")
	t.click(refusal + " button")
	t.expectResult("urls: %", caret)
	t.expectResult("true", `() => $("#urls").scrollTop > $("#urls").scrollHeight * 0.9`)
}

func testPhone(t tab) {
	fits := func() {
		t.Helper()
		t.expectResult("0", `() => document.documentElement.scrollWidth - document.documentElement.clientWidth`)
		t.expectResult("", `() => [...document.querySelectorAll("button, a, summary, textarea, .modes label")]
			.filter((e) => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)`)
		t.expectResult("", `() => [...document.querySelectorAll("textarea, input:not([hidden])")].filter((e) => !e.labels.length).map((e) => e.outerHTML)`)
	}
	t.resize(340, 400) // with its keyboard up
	t.load()
	t.click("#keep")
	t.paste("#urls", "/private/"+strings.Repeat("long", 50))
	t.typeIn("#robots", "Disallow: /x")
	t.expect(summary+", #change-list .badge", "1 disallowed|now blocked")
	t.expectResult("true", inView, summary)
	fits()
	t.typeIn("#crawlers", "a, b, c, d")
	t.expect("#columns th", "URL|a|b|c|d")
	fits()

	t.click("#show-generator")
	t.click("#add-group")
	t.press("a#")
	t.expect("#output-summary", "No file was written. Group 2, Agents, line 1, column 2: ~")
	t.expectResult("true", inView, "#output-summary")
	t.click("#output-summary")
	t.click("#output .refusal button")
	t.expectResult("true", inView, ".group:nth-child(2) [name=agents]")
	fits()
}

// testGutter compares the last row with the end of the text, whose padding is 8 pixels.
func testGutter(t tab) {
	t.load()
	t.paste("#robots", strings.Repeat("#\n", 4999))
	for _, size := range []string{"16px", "21.3px", "32px"} {
		t.call(`(size) => { document.documentElement.style.fontSize = size; $("#robots").scrollTop = 1e9; }`, size)
		t.expectResult("5000 true", `() => {
			const field = $("#robots"), row = $("#rows > :last-child"), box = row.getBoundingClientRect();
			const drift = field.getBoundingClientRect().top + field.clientHeight - 8 - box.bottom;
			return row.textContent + " " + (Math.abs(drift) < 2 && box.height > parseFloat(getComputedStyle(field).fontSize) || drift);
		}`)
	}
}

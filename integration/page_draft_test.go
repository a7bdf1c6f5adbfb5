package integration

// This file tests that the page loses no work.

import (
	"fmt"
	"slices"
)

const draft = all + "Disallow: /draft\n"

func testUndo(t tab) {
	const opened = all + "Disallow: /\n"
	t.load()
	t.typeIn("#robots", control+"a")
	t.press("User-agent: *" + enter + "Disallow: /draft" + enter)
	t.choose("#open", opened)
	t.expect(summary+", #undo, #robots", "3 disallowed|Undo open|"+opened)
	t.typeIn("#robots", control+"z")
	t.expect(summary+", #robots", "3 allowed|"+draft)
	t.press(control + shift + "z")
	t.expect(summary+", #robots", "3 disallowed|"+opened)

	// Typing over a selection is a step of its own, however soon it follows.
	t.typeIn("#robots", "#ab")
	t.press(control + "a")
	t.press("cd")
	t.press(control + "z")
	t.expect("#robots", opened+"#ab")
	t.call(`() => $("#robots").dispatchEvent(new InputEvent("beforeinput", {inputType: "historyUndo", bubbles: true}))`) // as a menu does
	t.expect("#robots", "~\n~")
	t.paste("#robots", draft)

	urls := t.text("#urls")
	t.click("#show-generator")
	t.paste("[name=disallow]", "/generated")
	t.expect("#preview", "~/generated\n")
	t.click("#test-this")
	t.expect("#robots", "~/generated\n")
	t.click("#undo")
	t.expect("#robots", draft)
	t.clickTimes(2, "#clear")
	t.expect("#robots, #urls", "|")
	t.click("#undo")
	t.expect("#robots, #urls", draft+"|"+urls)
	t.click("#redo")
	t.click("#show-generator")
	t.expect("[name=disallow]", "/generated")
}

func testGroups(t tab) {
	t.visit(t.url + "#generate")
	for i := 2; i <= 4; i++ {
		t.click("#add-group")
		t.press(fmt.Sprint("Bot", i))
	}
	// The page keeps its length, so the next group's button comes to lie under the pointer.
	t.call(`() => { document.body.style.minHeight = "5000px"; scrollTo(0, 0); }`)
	t.clickTimes(2, ".group > button")
	t.expect("[name=agents]", "Bot2|Bot3|Bot4")
	t.click("#clear")
	t.expect("[name=agents], #preview", "|")
	t.click("#undo")
	t.press(control + "z")
	t.expect("[name=agents], #preview", "*|Bot2|Bot3|Bot4|"+all+"~Bot4\nDisallow:\n")
}

func testLeaving(t tab) {
	asksUntilSaved := func(card string) {
		t.Helper()
		t.call(`() => { setTimeout(() => location.reload(), 50); }`)
		t.waitFor("a prompt", "true", func() string {
			return fmt.Sprint(slices.ContainsFunc(t.browser.takeEvents(t.id), func(e event) bool { return e.Type == "beforeunload" }))
		})
		t.do("browsingContext.handleUserPrompt", object{"accept": false}, nil)
		t.click(card + " .copy")
		t.expect(card+" .saved", "Copied.")
		t.expectResult("true", `() => dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
	}
	t.load()
	t.click("#robots")
	t.paste("#robots", draft)
	t.click("#show-generator")
	t.expectResult("robots.txt generator · robotsvm", `() => document.title`)
	t.call(`() => history.back()`)
	t.expect("#robots", draft)
	t.expectResult("robots.txt tester · robotsvm", `() => document.title`)
	asksUntilSaved("#source")

	t.click("#show-generator")
	t.paste("[name=disallow]", "/a")
	t.expect("#preview", "~/a\n")
	asksUntilSaved("#output")
}

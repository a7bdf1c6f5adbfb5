package integration

// This file tests the page while parts of it are slow, missing or broken.

import (
	"net/http"
	"path/filepath"
)

const retry = refusal + " strong button"

func testLoading(t tab) {
	const actions = "#output .bar :enabled"
	release := t.stall(t.engine())
	t.visit(t.url + "#generate")
	if t.folder != "" {
		t.expect("#output-summary", "Loading the engine…")
	}
	t.expect(actions, "")

	// A file that opens late replaces nothing that was typed meanwhile.
	t.call(`() => $("#show-tester").click()`)
	t.choose("#open", all+"Disallow: /\n")
	t.expect("#open-status", "Opening robots.txt…")
	t.paste("#robots", draft)
	release()
	t.expect(summary+", #open-status, #robots", "3 allowed|You changed the text while robots.txt was opening~|"+draft)
	t.click("#open-status button")
	t.expect(summary+", #open-status", "3 disallowed|")

	t.click("#show-generator")
	t.expect(actions, "Copy|Download|Test this file")
	t.expectResult("0 undefined", `(actions) => {
		$("[name=disallow]").value = "/new";
		$("[name=disallow]").dispatchEvent(new Event("input", {bubbles: true}));
		$("#output .copy").click();
		return document.querySelectorAll(actions).length + " " + window.copied;
	}`, actions)
	t.expect(actions+", #preview", "Copy|Download|Test this file|~/new\n")
}

func testMissingScripts(t tab) {
	const shown = `() => document.body.innerText`
	for _, name := range []string{"app.js", "draft.js", "style.css"} {
		t.host = newHost(t, t.form) // of which nothing is cached
		t.set(name, http.NotFound)
		t.visit(t.url)
		t.expectResult("robotsvm has not started~did not load~Try again~from there.", shown)
		t.set(name, nil)
	}
	loads := t.count("app.js")
	t.click("#not-started a")
	t.waitFor("a new page", "new", func() string { return map[bool]string{true: "new"}[t.count("app.js") > loads] })
	t.expect(summary, example)
	if t.folder != "" {
		t.visit("file://" + filepath.Join(t.folder, "index.html"))
		t.expectResult("~cannot run as a file from a disk~from there.", shown)
	}
	t.browser.takeEvents(t.id) // the console has those failures
}

func testBrokenEngine(t tab) {
	type fault struct {
		file    string
		handler http.HandlerFunc
	}
	faults, want := []fault{{"answer", http.NotFound}, {"answer", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }}}, "start robotsvm serve again"
	if t.folder != "" {
		faults, want = []fault{{"robotsvm.wasm", http.NotFound}, {"robotsvm.wasm", t.cut}, {"worker.js", http.NotFound}, {"wasm_exec.js", http.NotFound}}, "engine did not load"
	}
	for _, f := range faults {
		t.set(f.file, f.handler)
		t.visit(t.url)
		t.expect(summary+", #findings .refusal", "Nothing was tested. ~"+want+"~|The file was not checked~")
		t.set(f.file, nil)
		t.click(retry)
		t.expect(summary+", #findings-summary, .refusal", example+"|1 finding")
	}
	t.browser.takeEvents(t.id)
}

func testHungEngine(t tab) {
	// While window.hurry is set, the page's long waits are short.
	t.preload(`() => {
		const real = setTimeout;
		window.hurry = true;
		window.setTimeout = (f, ms) => real(f, window.hurry && ms > 10_000 ? 1500 : ms);
	}`)
	recovers := func(file, want string) {
		t.Helper()
		t.expect(summary+", #results", "Nothing was tested. ~"+want+"~|")
		t.expect("#findings .refusal", "~Try again~")
		t.set(file, nil)
		t.call(`() => { window.hurry = false; }`)
		t.click(retry)
		t.expect(summary+", #findings-summary", example+"|1 finding")
	}
	t.stall(t.engine())
	t.visit(t.url)
	if t.folder == "" {
		recovers("answer", "has not answered in 15 seconds")
		return
	}
	recovers("robotsvm.wasm", "engine did not load")
	t.set("worker.js", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") }) // it never answers
	t.visit(t.url)
	recovers("worker.js", "has not answered in 15 seconds")
}

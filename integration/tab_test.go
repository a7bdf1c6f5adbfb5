package integration

// This file does to the page what a user does.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A tab is one of a browser. A script error or a breach of the content policy, which
// forbids requests to other hosts, fails the test.
type tab struct {
	testing.TB
	*host
	browser   *browser
	id        string
	downloads string
}

// newTab returns a tab that has not loaded the page yet.
func newTab(tb testing.TB, b *browser, f form) tab {
	t := tab{TB: tb, host: newHost(tb, f), browser: b, downloads: tb.TempDir()}
	var created struct{ Context string }
	b.must(tb, "browsingContext.create", object{"type": "tab"}, &created)
	t.id = created.Context
	tb.Cleanup(func() {
		for _, e := range b.takeEvents(t.id) {
			if e.Level == "error" {
				tb.Errorf("in the console: %s", e.Text)
			}
		}
		b.send("browsingContext.close", object{"context": t.id}, nil)
	})
	t.resize(1280, 900)
	t.preload(`() => {
		addEventListener("securitypolicyviolation", (e) => console.error("the policy forbids", e.blockedURI));
		addEventListener("unhandledrejection", (e) => console.error(String(e.reason)));
		if (navigator.clipboard) navigator.clipboard.writeText = async (text) => { window.copied = text; };
	}`)
	return t
}

// do sends a command about this tab.
func (t tab) do(method string, params object, result any) {
	t.Helper()
	params["context"] = t.id
	t.browser.must(t, method, params, result)
}

// preload runs a function in each page that is loaded from now on, before its own scripts.
func (t tab) preload(function string) {
	t.browser.must(t, "script.addPreloadScript", object{"functionDeclaration": function, "contexts": []string{t.id}}, nil)
}

func (t tab) resize(width, height int) {
	t.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}}, nil)
}

func (t tab) visit(url string) {
	t.Helper()
	t.do("browsingContext.navigate", object{"url": url, "wait": "complete"}, nil)
}

// load opens the page, and waits for the answers to its example.
func (t tab) load() {
	t.Helper()
	t.visit(t.url)
	t.expect(summary+", #findings-summary", example+"|1 finding")
}

type remoteValue struct {
	Value    any
	SharedID string
}

func (t tab) evaluate(script string) remoteValue {
	t.Helper()
	var reply struct {
		Result           remoteValue
		ExceptionDetails struct{ Text string }
	}
	t.browser.must(t, "script.evaluate", object{"expression": script, "target": object{"context": t.id}, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails.Text != "" {
		t.Fatalf("%.200s: %s", script, reply.ExceptionDetails.Text)
	}
	return reply.Result
}

// call returns the result of a JavaScript function, once it has settled, as text. In it, $ is querySelector.
func (t tab) call(function string, args ...any) string {
	t.Helper()
	list, _ := json.Marshal(append([]any{}, args...))
	return t.evaluate(fmt.Sprintf("(async ($) => String(await (%s)(...%s)))((s) => document.querySelector(s))", function, list)).Value.(string)
}

// paste replaces the value of a field.
func (t tab) paste(selector, value string) {
	t.Helper()
	t.call(`(s, v) => { $(s).value = v; $(s).dispatchEvent(new Event("input", {bubbles: true})); }`, selector, value)
}

func (t tab) click(selector string) {
	t.Helper()
	t.clickTimes(1, selector)
}

// clickTimes clicks without moving the mouse in between.
func (t tab) clickTimes(n int, selector string) {
	t.Helper()
	var x, y int
	fmt.Sscan(t.call(`async (s) => {
		while ($("[aria-busy=true]:not([hidden] *)")) await new Promise((r) => setTimeout(r, 10)); // an answer may move it
		$(s).scrollIntoView({block: "nearest"});
		await new Promise((r) => requestAnimationFrame(() => setTimeout(r)));
		const box = $(s).getBoundingClientRect(), x = Math.round(box.x + box.width / 2), y = Math.round(box.y + box.height / 2);
		if (!$(s).contains(document.elementFromPoint(x, y))) throw new Error("it is out of reach");
		return x + " " + y;
	}`, selector), &x, &y)
	actions := []object{{"type": "pointerMove", "x": x, "y": y}}
	for range n {
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	t.do("input.performActions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": actions}}}, nil)
	t.do("input.releaseActions", object{}, nil)
}

// WebDriver's codes for keys. Control and shift stay down until the end of a call of press.
const (
	tabKey, enter, shift, control = "\uE004", "\uE007", "\uE008", "\uE009"
	end, right, down              = "\uE010", "\uE014", "\uE015"
)

func (t tab) press(keys string) {
	t.Helper()
	var actions []object
	for _, r := range keys {
		if actions = append(actions, object{"type": "keyDown", "value": string(r)}); !strings.ContainsRune(shift+control, r) {
			actions = append(actions, object{"type": "keyUp", "value": string(r)})
		}
	}
	t.do("input.performActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}}, nil)
	t.do("input.releaseActions", object{}, nil)
}

// typeIn presses keys at the end of a field, or on another element.
func (t tab) typeIn(selector, keys string) {
	t.Helper()
	t.call(`(s) => { $(s).focus(); $(s).setSelectionRange?.(1e9, 1e9); }`, selector)
	t.press(keys)
}

// choose gives a file to the input of the button #open or #compare.
func (t tab) choose(button, content string) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "robots.txt")
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	input := t.evaluate(fmt.Sprintf("document.querySelector(%q)", button+"-file"))
	t.do("input.setFiles", object{"element": object{"sharedId": input.SharedID}, "files": []string{name}}, nil)
}

// download clicks a button, and checks the file that arrives.
func (t tab) download(selector, want string) {
	t.Helper()
	t.browser.must(t, "browser.setDownloadBehavior", object{"downloadBehavior": object{"type": "allowed", "destinationFolder": t.downloads}}, nil)
	t.click(selector)
	t.waitFor("the download", want, func() string {
		got, _ := os.ReadFile(filepath.Join(t.downloads, "robots.txt"))
		return string(got)
	})
}

// text returns the values or texts of all that selector finds and that is not hidden, parted by |.
func (t tab) text(selector string) string {
	t.Helper()
	return t.call(`s => [...document.querySelectorAll(s)].filter(e => !e.closest("[hidden]")).map(e => e.matches("textarea") ? e.value : e.textContent).join("|")`, selector)
}

// expect waits until the text of selector is want. A ~ in want stands for anything.
func (t tab) expect(selector, want string) {
	t.Helper()
	t.waitFor(selector, want, func() string { return t.text(selector) })
}

// expectResult is expect for the result of a function.
func (t tab) expectResult(want, function string, args ...any) {
	t.Helper()
	t.waitFor(function, want, func() string { return t.call(function, args...) })
}

func (t tab) waitFor(what, want string, get func() string) {
	t.Helper()
	matches := func(text string) bool {
		parts := strings.Split(want, "~")
		text, ok := strings.CutPrefix(text, parts[0])
		for i, part := range parts[1:] {
			if i == len(parts)-2 {
				return ok && strings.HasSuffix(text, part)
			}
			var found bool
			_, text, found = strings.Cut(text, part)
			ok = ok && found
		}
		return ok && text == ""
	}
	for deadline := time.Now().Add(patience); !matches(get()); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s: got %.600q, want %.400q", what, get(), want)
		}
	}
}

const patience = 45 * time.Second

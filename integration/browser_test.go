package integration

// This file builds both forms of the page, and drives Chromium.

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

func goTool(tb testing.TB, args ...string) {
	tb.Helper()
	mustRun(tb, "..", "go", args...)
}

// sites starts each form of the page as a user would, and returns its URL.
var sites = map[string]func(testing.TB) string{
	"served": func(tb testing.TB) string {
		binary := filepath.Join(tb.TempDir(), "robotsvm.exe")
		goTool(tb, "build", "-o", binary, "./cmd/robotsvm")
		var logged strings.Builder
		cmd := exec.Command(binary, "serve", "--addr", "127.0.0.1:0")
		cmd.Stderr = &logged
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			tb.Fatal(err)
		}
		tb.Cleanup(func() {
			cmd.Process.Kill()
			if cmd.Wait(); logged.Len() > 0 {
				tb.Errorf("the server logged %s", &logged)
			}
		})
		url, _ := bufio.NewReader(stdout).ReadString('\n')
		return strings.TrimSpace(url)
	},
	"wasm": func(tb testing.TB) string {
		dir := tb.TempDir()
		goTool(tb, "run", "./cmd/site", filepath.Join(dir, "folder"))
		server := httptest.NewServer(http.FileServer(http.Dir(dir)))
		tb.Cleanup(server.Close)
		return server.URL + "/folder/"
	},
}

func startBrowser(tb testing.TB) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.StartTimeout(time.Minute))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...) // as root, it adds --no-sandbox
	tb.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	tb.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		tb.Fatalf("these tests need Chromium on the PATH: %v", err)
	}
	return ctx
}

// A tab is the page, open. A script error, a breach of the content policy or a
// request to another host fails the test.
type tab struct {
	testing.TB
	ctx context.Context
}

func openTab(tb testing.TB, browser context.Context, url string) tab {
	ctx, cancel := chromedp.NewContext(browser)
	tb.Cleanup(cancel)
	err := chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			tb.Errorf("script error: %v", e.ExceptionDetails)
		case *log.EventEntryAdded:
			if e.Entry.Source == log.EntrySourceSecurity {
				tb.Errorf("security: %s", e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, url) {
				tb.Errorf("request to %s", e.Request.URL)
			}
		}
	})
	ctx, cancel = context.WithTimeout(ctx, 3*time.Minute)
	tb.Cleanup(cancel)
	t := tab{tb, ctx}
	t.must(nil, err)
	t.run(chromedp.Navigate(url))
	t.expect("#summary", "2 allowed, 1 disallowed")
	return t
}

// must ends the test if a command to the browser failed.
func (t tab) must(_ any, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tab) run(actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	t.must(nil, chromedp.Do(t.ctx, actions...))
}

// call returns the result of a JavaScript function, once it has settled, as text.
func (t tab) call(function string, args ...any) string {
	t.Helper()
	list, _ := json.Marshal(append([]any{}, args...))
	script := fmt.Sprintf("(async () => String(await (%s)(...%s)))()", function, list)
	result, err := chromedp.Run(t.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	t.must(nil, err)
	return result
}

// paste replaces the value of a field.
func (t tab) paste(selector, value string) {
	t.Helper()
	t.call(`(s, v) => { const e = document.querySelector(s); e.value = v; e.dispatchEvent(new Event("input", {bubbles: true})); }`, selector, value)
}

func (t tab) click(selector string) {
	t.Helper()
	t.run(chromedp.Click(chromedp.CSS(selector)))
}

func (t tab) openFile(content string) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "robots.txt")
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	t.run(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{name}))
}

// text returns the values or texts of all that selector finds, parted by |.
func (t tab) text(selector string) string {
	t.Helper()
	return t.call(`s => [...document.querySelectorAll(s)].map(e => e.matches("input, textarea") ? e.value : e.textContent).join("|")`, selector)
}

// expect waits until the text of selector is want. A ~ in want stands for anything.
func (t tab) expect(selector, want string) {
	t.Helper()
	matches := func(text string) bool {
		parts := strings.Split(want, "~")
		text, ok := strings.CutPrefix(text, parts[0])
		for _, part := range parts[1:] {
			var found bool
			_, text, found = strings.Cut(text, part)
			ok = ok && found
		}
		return ok && (text == "" || strings.HasSuffix(want, "~"))
	}
	for deadline := time.Now().Add(45 * time.Second); !matches(t.text(selector)); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s: got %.400q, want %.400q", selector, t.text(selector), want)
		}
	}
}

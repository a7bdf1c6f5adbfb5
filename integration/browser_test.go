package integration

// This file starts Chromium and Firefox, and speaks WebDriver BiDi to both.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type object = map[string]any

var capabilities = object{"webSocketUrl": true, "unhandledPromptBehavior": object{"default": "ignore", "beforeUnload": "ignore"}}

// browsers start each with the proxy, which refuses all, for every host but loopback.
var browsers = map[string]func(tb testing.TB, proxy string) *browser{
	"chromium": func(tb testing.TB, proxy string) *browser {
		profile := tb.TempDir()
		driver := "http://127.0.0.1:" + startProgram(tb, `successfully on port (\d+)`, "chromedriver", "--port=0")
		args := []string{"--headless", "--hide-scrollbars", "--disable-gpu", "--disable-quic", "--disable-component-update", "--disable-dev-shm-usage", "--proxy-server=" + proxy, "--user-data-dir=" + profile}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		request, _ := json.Marshal(object{"capabilities": object{"alwaysMatch": capabilities, "firstMatch": []object{{"goog:chromeOptions": object{"args": args}}}}})
		response, err := http.Post(driver+"/session", "application/json", bytes.NewReader(request))
		if err != nil {
			tb.Fatal(err)
		}
		defer response.Body.Close()
		var session struct {
			Value struct {
				SessionID, Message string
				Capabilities       struct{ WebSocketURL string }
			}
		}
		if err := json.NewDecoder(response.Body).Decode(&session); err != nil || session.Value.Message != "" {
			tb.Fatal(err, session.Value.Message)
		}
		return connect(tb, session.Value.Capabilities.WebSocketURL)
	},
	"firefox": func(tb testing.TB, proxy string) *browser {
		profile := tb.TempDir()
		preferences := `user_pref("network.proxy.type", 5); user_pref("network.trr.mode", 5); 
			user_pref("dom.disable_beforeunload", false); user_pref("security.fileuri.strict_origin_policy", true);` // the last two as users have them
		if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666); err != nil {
			tb.Fatal(err)
		}
		b := connect(tb, startProgram(tb, `BiDi listening on (\S+)`, "env", "HOME="+profile, "http_proxy=http://"+proxy, "https_proxy=http://"+proxy,
			"firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")+"/session")
		b.must(tb, "session.new", object{"capabilities": object{"alwaysMatch": capabilities}}, nil)
		return b
	},
}

func startBrowser(tb testing.TB, name string) *browser {
	proxy := httptest.NewServer(http.NotFoundHandler())
	tb.Cleanup(proxy.Close)
	b := browsers[name](tb, proxy.Listener.Addr().String())
	tb.Cleanup(func() { b.send("browser.close", object{}, nil) })
	b.must(tb, "session.subscribe", object{"events": []string{"log.entryAdded", "browsingContext.userPromptOpened"}}, nil)
	return b
}

// startProgram runs a program until the test ends, and returns what pattern's group first finds in its output.
func startProgram(tb testing.TB, pattern, program string, args ...string) string {
	tb.Helper()
	cmd := exec.Command(program, args...)
	output, w, err := os.Pipe()
	if cmd.Stdout, cmd.Stderr = w, w; err == nil {
		err = cmd.Start()
		w.Close()
	}
	if err != nil {
		tb.Fatalf("docs/page.md says what these tests need: %v", err)
	}
	ended := make(chan struct{})
	tb.Cleanup(func() {
		cmd.Process.Signal(os.Interrupt)
		select { // until its children too have stopped writing to their folder
		case <-ended:
		case <-time.After(10 * time.Second):
			cmd.Process.Kill()
		}
		cmd.Wait()
	})
	var seen string
	for lines := bufio.NewScanner(output); lines.Scan(); seen += lines.Text() + "\n" {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); found != nil {
			go func() {
				io.Copy(io.Discard, output)
				close(ended)
			}()
			return found[1]
		}
	}
	close(ended)
	tb.Fatalf("%s did not start:\n%s", program, seen)
	return ""
}

type browser struct {
	socket *websocket.Conn

	mu      sync.Mutex
	replies []chan message // by the command's id
	events  map[string][]event
}

type message struct {
	ID             *int
	Error, Message string
	Result         json.RawMessage
	Params         event
}

// An event is a prompt, or an entry in the console.
type event struct {
	Type, Level, Text, Context string
	Source                     struct{ Context string }
}

func connect(tb testing.TB, url string) *browser {
	socket, _, err := websocket.Dial(tb.Context(), url, nil)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { socket.CloseNow() })
	socket.SetReadLimit(-1)
	b := &browser{socket: socket, events: map[string][]event{}}
	go func() {
		for m := (message{}); wsjson.Read(context.Background(), socket, &m) == nil; m = (message{}) {
			b.mu.Lock()
			if tab := m.Params.Context + m.Params.Source.Context; m.ID == nil {
				b.events[tab] = append(b.events[tab], m.Params)
			} else {
				b.replies[*m.ID] <- m
			}
			b.mu.Unlock()
		}
	}()
	return b
}

// takeEvents returns those of a tab since the last call.
func (b *browser) takeEvents(tab string) []event {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer delete(b.events, tab)
	return b.events[tab]
}

func (b *browser) send(method string, params object, result any) error {
	reply := make(chan message, 1)
	b.mu.Lock()
	id := len(b.replies)
	b.replies = append(b.replies, reply)
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := wsjson.Write(ctx, b.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case m := <-reply:
		if m.Error != "" {
			return fmt.Errorf("%s: %s", m.Error, m.Message)
		} else if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *browser) must(tb testing.TB, method string, params object, result any) {
	tb.Helper()
	if err := b.send(method, params, result); err != nil {
		tb.Fatalf("%s: %v", method, err)
	}
}

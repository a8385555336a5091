// Package browsertest opens a file in headless Chromium, and drives it by the DevTools protocol over a pipe.
package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const patience = 3 * time.Minute

// A Page is an open file. Its test fails if it logs anything, throws, opens a dialog or asks for any other resource.
type Page struct {
	t        testing.TB
	url      string
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
}

type object = map[string]any

// Open starts a browser that lasts as long as the test, and loads the file at an absolute path.
func Open(t testing.TB, path string) *Page {
	t.Helper()
	p := &Page{t: t, url: (&url.URL{Scheme: "file", Path: path}).String()}
	p.startBrowser()
	var target struct{ TargetID, SessionID string }
	p.call("Target.createTarget", object{"url": "about:blank"}, &target)
	p.call("Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}, &target)
	p.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		p.call(domain+".enable", object{}, nil)
	}
	p.call("Page.navigate", object{"url": p.url}, nil)
	p.Await("location.protocol == 'file:' && document.readyState == 'complete'")
	return p
}

func (p *Page) startBrowser() {
	args := []string{
		"--headless",
		"--remote-debugging-pipe",
		"--disable-gpu",
		"--disable-dev-shm-usage",
		"--window-size=1400,1000",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--host-resolver-rules=MAP * ~NOTFOUND",
	}
	if os.Getuid() == 0 {
		args = append(args, "--no-sandbox") // it refuses to start as root otherwise
	}
	// Its helpers may still be writing there as it ends, which t.TempDir would take for a failure.
	profile, err := os.MkdirTemp("", "moka-chromium-")
	p.check(err)
	p.t.Cleanup(func() { os.RemoveAll(profile) })
	in, commands, err := os.Pipe()
	p.check(err)
	replies, out, err := os.Pipe()
	p.check(err)
	defer in.Close()
	defer out.Close()
	cmd := exec.Command("chromium", append(args, "--user-data-dir="+profile)...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{in, out}, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(os.Environ(), "TMPDIR="+profile)
	if err := cmd.Start(); err != nil {
		p.t.Fatalf("%v\n\tinstall the package chromium, or run the tests with make test", err)
	}
	p.t.Cleanup(func() {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		cmd.Wait()
		commands.Close()
		replies.Close()
	})
	p.check(replies.SetReadDeadline(time.Now().Add(patience)))
	p.commands, p.replies = commands, bufio.NewReader(replies)
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal("chromium: ", err)
	}
}

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func (p *Page) receive() (m message) {
	p.t.Helper()
	data, err := p.replies.ReadBytes(0)
	p.check(err)
	p.check(json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
		p.t.Fatalf("%s: %s", m.Method, m.Params)
	case "Network.requestWillBeSent":
		var sent struct{ Request struct{ URL string } }
		p.check(json.Unmarshal(m.Params, &sent))
		if sent.Request.URL != p.url && !strings.HasPrefix(sent.Request.URL, "data:") {
			p.t.Errorf("the page asks for %s", sent.Request.URL)
		}
	}
	return m
}

func (p *Page) call(method string, params object, result any) {
	p.t.Helper()
	p.lastID++
	command := object{"id": p.lastID, "method": method, "params": params}
	if p.session != "" {
		command["sessionId"] = p.session
	}
	data, err := json.Marshal(command)
	p.check(err)
	_, err = p.commands.Write(append(data, 0))
	p.check(err)
	m := p.receive()
	for m.ID != p.lastID {
		m = p.receive()
	}
	if m.Error != nil {
		p.t.Fatalf("%s: %s", method, m.Error)
	}
	if result != nil {
		p.check(json.Unmarshal(m.Result, result))
	}
}

// Eval returns the value of a JavaScript expression as a string, once it has settled if it is a promise.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	params := object{"expression": "Promise.resolve(" + expression + ").then(String)", "awaitPromise": true}
	p.call("Runtime.evaluate", params, &reply)
	if reply.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// Await waits until a condition holds.
func (p *Page) Await(condition string) {
	p.t.Helper()
	p.Eval("new Promise(done => { const look = () => (" + condition + ") ? done() : setTimeout(look, 5); look(); })")
}

// Text returns the text of all that a selector matches, a line for each.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	const script = `[...document.querySelectorAll(%q)].map(e => e.innerText ?? e.textContent).join('\n')`
	return p.Eval(fmt.Sprintf(script, selector))
}

// Click clicks the first element that matches a selector and contains a text.
func (p *Page) Click(selector, text string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q)).click()`, selector, text))
}

// Prefer sets the user's colour scheme to "light" or "dark".
func (p *Page) Prefer(scheme string) {
	p.t.Helper()
	feature := object{"name": "prefers-color-scheme", "value": scheme}
	p.call("Emulation.setEmulatedMedia", object{"features": []object{feature}}, nil)
}

// Screenshot returns the window as a PNG.
func (p *Page) Screenshot() []byte {
	p.t.Helper()
	var shot struct{ Data []byte }
	p.call("Page.captureScreenshot", object{}, &shot)
	return shot.Data
}

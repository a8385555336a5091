package host

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/ossignal"
)

type caller struct{ stopping bool }

func (caller) WakeID() int64         { return 1 }
func (c caller) Stopping() bool      { return c.stopping }
func (c caller) BeginIdle(time.Time) {}
func (c caller) EndIdle()            {}

func newHost(t *testing.T, c Config) *Host {
	t.Helper()
	h, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

// held holds a file until the test ends.
func held(t *testing.T, h *Host, fd FD) *File {
	f := h.Hold(fd)
	t.Cleanup(func() { f.Release() })
	return f
}

// awaitWaiting returns once a caller waits.
func awaitWaiting(h *Host) {
	for waiting := 0; waiting == 0; runtime.Gosched() {
		shard := h.shardOf(caller{}.WakeID())
		shard.mu.Lock()
		waiting = len(shard.waits)
		shard.mu.Unlock()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestBlockedReadEnds(t *testing.T) {
	for _, c := range []struct {
		name   string
		caller caller
		end    func(h *Host, w FD)
		want   error
	}{
		{"data", caller{}, func(h *Host, w FD) { unix.Write(int(w), []byte{1}) }, nil},
		{"wake", caller{}, func(h *Host, _ FD) { h.Wake(1) }, unix.EINTR},
		{"stopping", caller{stopping: true}, func(*Host, FD) {}, unix.ECANCELED},
	} {
		h := newHost(t, Config{})
		r, w, _ := h.Pipe()
		result := make(chan error, 1)
		go func() {
			_, err := held(t, h, r).Read(c.caller, make([]byte, 1))
			result <- err
		}()
		for len(result) == 0 {
			time.Sleep(time.Millisecond)
			c.end(h, w)
		}
		if err := <-result; err != c.want {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}

func TestShutdownEndsABlockedWrite(t *testing.T) {
	h := newHost(t, Config{})
	_, w, _ := h.Pipe()
	go func() {
		awaitWaiting(h)
		h.Shutdown()
	}()
	if err := held(t, h, w).WriteAll(caller{}, make([]byte, 1<<20)); err != unix.ECANCELED {
		t.Errorf("got %v", err)
	}
}

func TestNonBlockingWriteStopsWhenFull(t *testing.T) {
	h := newHost(t, Config{})
	_, w, _ := h.Pipe()
	f := held(t, h, w)
	f.SetBlocking(false)
	big := make([]byte, 1<<20)
	if n, err := f.Write(caller{}, big[:10], big); n <= 10 || n > len(big) || err != nil {
		t.Errorf("wrote %d, error %v", n, err)
	}
	if _, err := f.Write(caller{}, big); err != unix.EAGAIN {
		t.Errorf("a full pipe gives %v", err)
	}
}

func TestChildSharesStreamsEnvironmentAndDirectory(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	var out bytes.Buffer
	in, env := strings.NewReader("input\n"), []string{"WORD=accent é"}
	h := newHost(t, Config{Stdin: in, Stdout: &out, Stderr: &out, Dir: dir, Env: env})
	h.Print(caller{}, "before\n")
	args := []string{"sh", "-c", `cat; pwd; echo "$WORD" >&2; exit 3`}
	pid, _, err := h.Spawn(Command{Args: args, Streams: [3]FD{Stdin, Stdout, Stderr}})
	if err != nil {
		t.Fatal(err)
	}
	if status, err := h.Wait(caller{}, pid, true); status != 3 || err != nil {
		t.Errorf("status %d, error %v", status, err)
	}
	held(t, h, Stderr).WriteAll(caller{}, []byte("after\n"))
	h.Close()
	// The two outputs have a pipe each, so the child's own lines may come in either order.
	got, want := strings.Split(out.String(), "\n"), []string{"before", dir, "accent é", "input", "after", ""}
	if len(got) == len(want) {
		slices.Sort(got[1:4])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCloseGivesEverythingBack(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mapped")
	os.WriteFile(file, []byte("content"), 0o600)
	before := len(must(os.ReadDir("/proc/self/fd")))
	h := newHost(t, Config{Stdout: new(bytes.Buffer)})
	fd, _, _ := h.Open(nil, filesys.At(file), unix.O_RDONLY, 0)
	var holds Holds
	must(holds.Push(h.Hold(fd)).Map(0, 7, addrspace.ReadOnly()))
	r, _, _ := h.SocketPair()
	must(holds.Push(h.Hold(r)).Await(caller{}, unix.POLLIN, time.Microsecond))
	holds.Push(h.Hold(Stdout)).Raw()
	holds.ReleaseFrom(0)
	missing := Command{Args: []string{"/no/such/program"}, Streams: [3]FD{Closed, Closed, Closed}}
	if _, _, err := h.Spawn(missing); err != unix.ENOENT {
		t.Errorf("a missing program gives %v", err)
	}
	h.Close()
	if after := len(must(os.ReadDir("/proc/self/fd"))); after > before {
		t.Errorf("%d descriptors before, %d after", before, after)
	}
	if bytes.Contains(must(os.ReadFile("/proc/self/maps")), []byte(file)) {
		t.Error("the file is still mapped")
	}
}

func TestClosingAStreamLeavesItsFileOpen(t *testing.T) {
	file := must(os.Create(filepath.Join(t.TempDir(), "out")))
	h := newHost(t, Config{Stdout: file})
	h.CloseFD(Stdout)
	h.Print(caller{}, "x")
	if must(file.Stat()).Size() != 0 {
		t.Error("a write after the close reaches the file")
	}
	h.Close()
	if err := file.Close(); err != nil {
		t.Error(err)
	}
}

func TestLocksExcludeOtherVMs(t *testing.T) {
	dir := t.TempDir()
	for _, want := range []error{nil, unix.EAGAIN} {
		h := newHost(t, Config{Dir: dir})
		fd, _, _ := h.Open(nil, filesys.At("lock"), unix.O_RDWR|unix.O_CREAT, 0o600)
		if err := held(t, h, fd).TryLock(Exclusive, Region{}); err != want {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestRealPath(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	os.MkdirAll(dir+"/a/b", 0o700)
	os.WriteFile(dir+"/a/file", nil, 0o600)
	os.Symlink("a/b", dir+"/relative")
	os.Symlink(dir+"/a", dir+"/absolute")
	os.Symlink("loop", dir+"/loop")
	h := newHost(t, Config{Dir: dir})
	for _, c := range []struct {
		name, want string
		err        error
	}{
		{".", dir, nil},
		{"/..", "/", nil},
		{"relative/../file", dir + "/a/file", nil},
		{dir + "//absolute/./b/", dir + "/a/b", nil},
		{"a/file/", "", unix.ENOTDIR},
		{"a/file/..", "", unix.ENOTDIR},
		{"missing/..", "", unix.ENOENT},
		{"loop", "", unix.ELOOP},
	} {
		if got, err := h.RealPath(c.name); got != c.want || err != c.err {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, got, err, c.want, c.err)
		}
	}
}

func TestMissingWorkingDirectory(t *testing.T) {
	const want = "working directory /no/such/directory: no such file or directory"
	if _, err := New(Config{Dir: "/no/such/directory"}); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAHeldFileKeepsItsNumber(t *testing.T) {
	h := newHost(t, Config{})
	r, w, _ := h.Pipe()
	f := h.Hold(r)
	h.CloseFD(r)
	if a, b, _ := h.Pipe(); a == r || b == r {
		t.Fatal("the number of a held file is given out again")
	}
	if h.Hold(r).IsOpen() {
		t.Error("a closed descriptor can still be held")
	}
	held(t, h, w).WriteAll(caller{}, []byte("x"))
	if n, err := f.Read(caller{}, make([]byte, 2)); n != 1 || err != nil {
		t.Errorf("read %d, error %v", n, err)
	}
	f.Release()
	if _, err := held(t, h, w).Write(caller{}, []byte("x")); err != unix.EPIPE {
		t.Errorf("after the last release, a write gives %v", err)
	}
}

func TestTheHostProgramsFilesAreOutOfReach(t *testing.T) {
	out := must(os.Create(filepath.Join(t.TempDir(), "out")))
	h := newHost(t, Config{Stdout: out})
	stdout := held(t, h, Stdout)
	stdout.WriteAll(caller{}, []byte("x"))
	out.Close()
	other := must(os.Create(filepath.Join(t.TempDir(), "other")))
	defer other.Close()
	for _, f := range []*File{stdout, held(t, h, FD(other.Fd()))} {
		if err := f.WriteAll(caller{}, []byte("x")); err != unix.EBADF {
			t.Errorf("got %v", err)
		}
	}
}

func TestShutdownEndsWaitsInTheKernel(t *testing.T) {
	dir := t.TempDir()
	unix.Mkfifo(dir+"/pipe", 0o600)
	lock := func(h *Host) error {
		fd, _, _ := h.Open(nil, filesys.At("lock"), unix.O_RDWR|unix.O_CREAT, 0o600)
		return held(t, h, fd).Lock(caller{}, Exclusive, Region{})
	}
	lock(newHost(t, Config{Dir: dir}))
	before := ossignal.ActionOf(ossignal.Wake)
	for name, call := range map[string]func(*Host) error{
		"lock": lock,
		"open": func(h *Host) error {
			_, _, err := h.Open(caller{}, filesys.At("pipe"), unix.O_RDONLY, 0)
			return err
		},
	} {
		h := newHost(t, Config{Dir: dir})
		go func() {
			awaitWaiting(h)
			h.Shutdown()
		}()
		if err := errno.Restart(func() error { return call(h) }); err != unix.ECANCELED {
			t.Errorf("%s: got %v", name, err)
		}
		if after := ossignal.ActionOf(ossignal.Wake); after != before || !after.RestartsCalls() {
			t.Errorf("%s: the signal's action was %x, and is left as %x", name, before, after)
		}
	}
}

func TestAChildThatNobodyWaitsForIsReaped(t *testing.T) {
	h := newHost(t, Config{})
	pid, _, err := h.Spawn(Command{Args: []string{"cat"}, Streams: [3]FD{Closed, Closed, Closed}})
	if err != nil {
		t.Fatal(err)
	}
	h.Close()
	for unix.Kill(pid, 0) == nil { // a zombie can still be signalled
		time.Sleep(time.Millisecond)
	}
	if _, err := checkChild(pid, false); err != unix.ECHILD {
		t.Errorf("asking for the child gives %v", err)
	}
}

func TestOtherSources(t *testing.T) {
	const config = "passwd: files sss\n#hosts: nis\n" +
		"hosts:\tfiles mdns4_minimal [NOTFOUND=return UNAVAIL=continue] dns myhostname # wins\n"
	if got := otherSources(config, "hosts"); !slices.Equal(got, []string{"mdns4_minimal", "myhostname"}) {
		t.Errorf("got %q", got)
	}
}

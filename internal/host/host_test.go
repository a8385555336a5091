package host

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

type caller struct{ stopping bool }

func (caller) WakeID() int64    { return 1 }
func (c caller) Stopping() bool { return c.stopping }

func newHost(t *testing.T, c Config) *Host {
	t.Helper()
	h, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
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
			_, err := h.Read(c.caller, r, make([]byte, 1))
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
	time.AfterFunc(5*time.Millisecond, h.Shutdown)
	if err := h.WriteAll(caller{}, w, make([]byte, 1<<20)); err != unix.ECANCELED {
		t.Errorf("got %v", err)
	}
}

func TestNonBlockingWriteStopsWhenFull(t *testing.T) {
	h := newHost(t, Config{})
	_, w, _ := h.Pipe()
	h.SetBlocking(w, false)
	big := make([]byte, 1<<20)
	if n, err := h.WriteVector(caller{}, w, [][]byte{big[:10], big}); n <= 10 || n > len(big) || err != nil {
		t.Errorf("wrote %d, error %v", n, err)
	}
	if _, err := h.Write(caller{}, w, big); err != unix.EAGAIN {
		t.Errorf("a full pipe gives %v", err)
	}
}

func TestChildSharesStreamsEnvironmentAndDirectory(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	var out bytes.Buffer
	h := newHost(t, Config{Stdin: strings.NewReader("input\n"), Stdout: &out, Stderr: &out, Dir: dir, Env: []string{"WORD=accent é"}})
	h.WriteAll(caller{}, Stdout, []byte("before\n"))
	pid, _, err := h.Spawn(Command{Args: []string{"sh", "-c", `cat; pwd; echo "$WORD" >&2; exit 3`}, Streams: [3]FD{Stdin, Stdout, Stderr}})
	if err != nil {
		t.Fatal(err)
	}
	if status, err := h.Wait(pid, true); status != 3 || err != nil {
		t.Errorf("status %d, error %v", status, err)
	}
	h.WriteAll(caller{}, Stderr, []byte("after\n"))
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
	fd, _, _ := h.Open(unix.AT_FDCWD, file, unix.O_RDONLY, 0)
	must(h.Map(fd, 0, 7, unix.PROT_READ, unix.MAP_SHARED))
	r, _, _ := h.SocketPair()
	must(h.Await(caller{}, r, unix.POLLIN, time.Microsecond))
	h.Raw(Stdout)
	if _, _, err := h.Spawn(Command{Args: []string{"/no/such/program"}, Streams: [3]FD{Closed, Closed, Closed}}); err != unix.ENOENT {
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
	if _, err := h.Write(caller{}, Stdout, []byte("x")); err != unix.EBADF {
		t.Errorf("a write after the close gives %v", err)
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
		fd, _, _ := h.Open(unix.AT_FDCWD, "lock", unix.O_RDWR|unix.O_CREAT, 0o600)
		if err := h.Lock(fd, unix.F_WRLCK, 0, 0); err != want {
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

package vm_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

var generations = flag.Int("generations", 8, "how many VMs TestCloseFreesEverything makes")

// TestMain makes the boot snapshot that most tests share, in a folder where no other package's tests displace it.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "moka-cache-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("XDG_CACHE_HOME", cache)
	if _, err := vm.BuildSnapshot(vm.Config{}); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// start returns a VM on the classes of testdata, which is closed with the test.
func start(t testing.TB, config vm.Config) *vm.VM {
	t.Helper()
	if config.ClassPath == nil {
		config.ClassPath = []string{javatest.Compile(t, "testdata")}
	}
	config.Options = append(config.Options, "-XX:+AbortVMOnCompilationFailure")
	if config.Stderr == nil {
		config.Stderr = os.Stderr
	}
	config.OnMissingSnapshot = func() {} // making one would go on beside the tests that measure the process
	m, err := vm.New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

// must returns a function that fails the test if a call has failed, and else returns its result.
func must[T any](t testing.TB) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%+v", err)
		}
		return v
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestSurroundingsBelongToTheVM(t *testing.T) {
	for _, word := range []string{"red", "grün"} {
		t.Run(word, func(t *testing.T) {
			t.Parallel()
			dir, out := t.TempDir(), new(strings.Builder)
			if err := os.WriteFile(filepath.Join(dir, "note"), []byte(word), 0o666); err != nil {
				t.Fatal(err)
			}
			m := start(t, vm.Config{Stdin: strings.NewReader(word + "\n"), Stdout: out, Dir: dir,
				Env: []string{"SHAPE=" + word, "LC_ALL=C.UTF-8"}, Properties: map[string]string{"colour": word}})
			if status, err := m.Run(t.Context(), "App", "note"); status != 0 || err != nil {
				t.Fatalf("Run = %d, %v", status, err)
			}
			if err := m.Shutdown(t.Context()); err != nil {
				t.Fatal(err)
			}
			if want := strings.Join([]string{word, word, word, word}, " ") + "\nhook\n"; out.String() != want {
				t.Errorf("printed %q, want %q", out, want)
			}
		})
	}
}

func TestAccidentsAreErrors(t *testing.T) {
	ctx, stderr := t.Context(), new(strings.Builder)
	m := start(t, vm.Config{MaxHeap: 16 << 20, Stderr: stderr})
	_, err := m.CallStatic(ctx, "App", "recurse", 0)
	wantError(t, err, "java.lang.StackOverflowError")
	_, err = m.CallStatic(ctx, "App", "fill")
	wantError(t, err, "java.lang.OutOfMemoryError")
	_, err = m.CallStatic(ctx, "Values", "text", strings.Repeat("é", 32<<20))
	wantError(t, err, "java.lang.OutOfMemoryError")

	_, err = m.Run(ctx, "Missing")
	wantError(t, err, "java.lang.ClassNotFoundException: Missing")
	_, err = m.Run(ctx, "Values")
	wantError(t, err, "Values has no main method")
	status, err := m.Run(ctx, "App", "throw")
	if status != 1 || err != nil || !strings.Contains(stderr.String(), "thrown") {
		t.Errorf("Run = %d, %v, and printed %q", status, err, stderr)
	}
	if status, err := m.Run(ctx, "App", "exit"); status != 7 || err != nil {
		t.Errorf("Run = %d, %v, want status 7", status, err)
	}
	_, err = m.CallStatic(ctx, "Values", "add", 1, 2)
	if exit, ok := errors.AsType[*vm.ExitError](err); !ok || exit.Status != 7 {
		t.Errorf("a call after the exit gave %v", err)
	}
}

func TestBadConfigs(t *testing.T) {
	for want, config := range map[string]vm.Config{
		"Unrecognized option: -foo":  {Options: []string{"-foo"}},
		"Invalid maximum heap size":  {MaxHeap: -1},
		"missing.jar: no such file":  {ClassPath: []string{"missing.jar"}},
		"a.jar: file does not exist": {ClassPath: []string{"a.jar"}, FS: fstest.MapFS{}},
		"cannot use Config.JDK":      {JDK: fstest.MapFS{}},
		"working directory":          {Dir: "missing"},
	} {
		_, err := vm.New(t.Context(), config)
		wantError(t, err, want)
	}
}

func TestClassPathFromFS(t *testing.T) {
	class := must[[]byte](t)(os.ReadFile(filepath.Join(javatest.Compile(t, "testdata"), "Values.class")))
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	m := start(t, vm.Config{FS: fstest.MapFS{"my classes/Values.class": {Data: class}}, ClassPath: []string{"my classes"}})
	if sum := must[any](t)(m.CallStatic(t.Context(), "Values", "add", 1, 2)); sum != int32(3) {
		t.Errorf("add = %v", sum)
	}
	m.Close()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("Close left %v", left)
	}
}

func TestJarsFromFS(t *testing.T) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	if err := errors.Join(archive.AddFS(os.DirFS(javatest.Compile(t, "testdata"))), archive.Close()); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"lib/app.jar": {Data: jar.Bytes()}}
	m := start(t, vm.Config{FS: files, ClassPath: []string{"lib/*"}})
	clear(files) // the VM needs them only to start
	if sum := must[any](t)(m.CallStatic(t.Context(), "Values", "add", 1, 2)); sum != int32(3) {
		t.Errorf("add = %v", sum)
	}
}

func TestCloseEndsCallsInProgress(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	var started, ended sync.WaitGroup
	if err := m.SetNative(ctx, "Stubborn", "started", started.Done); err != nil {
		t.Fatal(err)
	}
	object := must[*vm.Object](t)(m.NewObject(ctx, "Values", 1))
	for _, how := range []string{"loop", "sleep", "latch", "accept"} {
		started.Add(1)
		ended.Go(func() {
			if _, err := m.CallStatic(ctx, "Stubborn", "block", how); err != vm.ErrClosed {
				t.Errorf("%s: got %v", how, err)
			}
		})
	}
	started.Wait()
	m.Close()
	ended.Wait()
	if _, err := object.Call(ctx, "next"); err != vm.ErrClosed || object.Class() != "Values" {
		t.Errorf("a call after Close gave %v", err)
	}
	if _, err := m.Run(ctx, "App"); err != vm.ErrClosed {
		t.Errorf("Run after Close gave %v", err)
	}
}

type footprint struct{ goroutines, descriptors, reservedGiB, heapMiB int }

func measure(t *testing.T) (f footprint) {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	var pages int
	if _, err := fmt.Sscan(string(must[[]byte](t)(os.ReadFile("/proc/self/statm"))), &pages); err != nil {
		t.Fatal(err)
	}
	descriptors := must[[]os.DirEntry](t)(os.ReadDir("/proc/self/fd"))
	return footprint{runtime.NumGoroutine(), len(descriptors), pages * os.Getpagesize() >> 30, int(stats.HeapAlloc >> 20)}
}

func TestCloseFreesEverything(t *testing.T) {
	classes := javatest.Compile(t, "testdata")
	generation := func() {
		m := must[*vm.VM](t)(vm.New(t.Context(), vm.Config{ClassPath: []string{classes}}))
		must[any](t)(m.CallStatic(t.Context(), "App", "litter"))
		if err := m.Close(); err != nil {
			t.Fatal(err)
		}
	}
	generation()
	before := measure(t)
	for range *generations {
		generation()
	}
	// Goroutines end just after they are waited for.
	grown := func(f footprint) bool {
		return f.goroutines > before.goroutines || f.descriptors > before.descriptors ||
			f.reservedGiB > before.reservedGiB+1 || f.heapMiB > before.heapMiB+2
	}
	after := measure(t)
	for giveUp := time.Now().Add(2 * time.Minute); grown(after) && time.Now().Before(giveUp); {
		time.Sleep(10 * time.Millisecond)
		after = measure(t)
	}
	t.Logf("before %+v, after %+v", before, after)
	if grown(after) {
		t.Error("closed VMs have left something behind")
	}
}

func TestManyGoroutines(t *testing.T) {
	m, ctx := start(t, vm.Config{MaxHeap: 32 << 20}), t.Context()
	counts := must[*vm.Object](t)(m.NewObject(ctx, "java.util.concurrent.ConcurrentHashMap"))
	const goroutines, rounds = 64, 200
	var all sync.WaitGroup
	for range goroutines {
		all.Go(func() {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			for i := range rounds {
				_, err := counts.Call(ctx, "merge", "key", 1, func(a, b int) int { return a + b })
				if _, failed := m.NewArray(ctx, "long", i*10); err != nil || failed != nil {
					t.Error(err, failed)
					return
				}
			}
		})
	}
	all.Wait()
	if total := must[any](t)(counts.Call(ctx, "get", "key")); total != int32(goroutines*rounds) {
		t.Errorf("counted %v", total)
	}
}

func TestObjectsLetGo(t *testing.T) {
	m, ctx := start(t, vm.Config{MaxHeap: 32 << 20}), t.Context()
	kept := must[*vm.Object](t)(m.NewObject(ctx, "Values", "kept"))
	for range 100 { // far more than the heap holds
		must[*vm.Object](t)(m.NewArray(ctx, "byte", 4<<20))
	}
	if label := must[any](t)(kept.Get(ctx, "label")); label != "kept" {
		t.Errorf("label = %v", label)
	}
}

func TestEndedThreadsAreCountedOnce(t *testing.T) {
	m := start(t, vm.Config{})
	before := must[vm.Stats](t)(m.Stats(t.Context())).Threads
	for range 20 {
		err := m.WithThread(t.Context(), func(ctx context.Context) error {
			_, err := m.CallStatic(ctx, "java.lang.Thread", "currentThread")
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if after := must[vm.Stats](t)(m.Stats(t.Context())).Threads; after < before {
		t.Errorf("there are %d threads, and were %d", after, before)
	}
}

func TestEventsAndStats(t *testing.T) {
	var events []vm.Event
	config := vm.Config{OnEvent: func(e vm.Event) { events = append(events, e) }, Options: []string{"-Xbatch"}}
	m, ctx := start(t, config), t.Context()
	must[any](t)(m.CallStatic(ctx, "Stubborn", "spin", 1_000_000))
	must[any](t)(m.CallStatic(ctx, "java.lang.System", "gc"))
	stats := must[vm.Stats](t)(m.Stats(ctx))
	m.Close()
	var compiled, collected bool
	for _, e := range events {
		switch e := e.(type) {
		case vm.Compilation:
			compiled = compiled || e.Method == "Stubborn::spin" && e.Level == 4 && e.OSR && e.Bytes > 0
		case vm.Collection:
			collected = collected || e.Full && e.Cause == "System.gc()"
		}
	}
	counted := stats.FullCollections > 0 && stats.Compilations > 0 && stats.HeapUsed > 0 && stats.Classes >= 400
	if !compiled || !collected || !counted {
		t.Errorf("compiled %t, collected %t, stats %+v", compiled, collected, stats)
	}
}

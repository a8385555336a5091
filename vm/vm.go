//go:build linux

// Package vm runs Java inside a Go process, with no cgo.
//
// A VM runs programs (Run) and takes calls from any number of goroutines at once. Many VMs may live in one
// process, each with its own heap, streams, properties, environment and working directory. Running out of
// memory, overflowing the stack and System.exit are errors to the caller, and leave the process alone.
//
// That is isolation from accidents, and not a sandbox: Java code has the process's access to files and
// the network, and through sun.misc.Unsafe to its memory.
//
// Values are converted both ways, with an error and never a silent loss when one does not fit. These are what a result
// of type any holds:
//
//	Java                     Go
//	boolean, char            bool, uint16
//	byte, short, int, long   int8, int16, int32, int64
//	float, double            float32, float64
//	Integer and other boxes  as their primitives
//	String                   string
//	byte[], int[], String[]  []byte, []int32, []string, and so on; other arrays are []any
//	null                     nil
//	any other object         *Object
//
// These may be passed too, and asked for by a result's type:
//
//	Java                         Go
//	any number that holds it     any number
//	an enum                      its name
//	a collection, a map          a slice, a map
//	a record                     a struct
//	Instant, Duration            time.Time, time.Duration
//	BigInteger                   *big.Int
//	InputStream, OutputStream    io.Reader, io.Writer
//	null, or what it points to   a pointer
//
// A function may be passed for an interface with one abstract method. Values are copied. What Java writes to an array
// or a list that was a slice is copied back, and so is what a Go function writes to a slice that Java has passed.
//
// To Java, each goroutine is a thread of its own. When the context of a call ends, the call returns the context's
// error, and its Java code runs on to its end. See Interrupting, Aborting and WithThread.
//
// A VM runs only on Linux. On other systems the package compiles, and New returns an error that wraps
// errors.ErrUnsupported.
package vm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/observe/sampler"
	"github.com/moka/moka/internal/persist/aotcode"
	"github.com/moka/moka/internal/persist/bootcode"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/helpers"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
	"github.com/moka/moka/interp"
)

//go:generate go run ./internal/stubgen

// VM is a Java virtual machine. Any goroutine may call its methods.
type VM struct {
	rt       *rt.VM
	library  *library
	engine   *tiering.Engine
	aot      *aotcode.Session // nil without -XX:AOTCache
	sampler  *sampler.Sampler // nil unless someone wants samples
	outlet   *host.Outlet     // of Stdout and Stderr, which may be one writer
	template bool             // it exists to be saved as a snapshot
	// firstRun hands the first program to the thread that booted the VM, which Java knows as "main".
	firstRun chan func(*rt.Thread)
	hasRun   atomic.Bool

	pool            pool
	goroutines      goroutineTable
	abandoned       abandonedCalls
	errands         chan *errand // to a goroutine that waits for one
	idleCouriers    atomic.Int32
	ends            jointEnds
	standIn         atomic.Pointer[javaClass]
	roots           roots
	peers           peers
	overloads       sync.Map // of overloadKey to []*overload
	implementations sync.Map // of overloadKey to *implementation

	lifetime context.Context // ends when the VM is closed
	end      context.CancelFunc
	ending   context.Context // ends before that, when the VM starts to halt
	beginEnd context.CancelFunc

	closed     atomic.Bool
	lostThread atomic.Bool // to runtime.Goexit
	summary    sync.Once
	closeOnce  sync.Once
	cleanups   []func() error // in the order of construction
}

// New starts a VM. The context bounds only the start. Close frees the VM.
func New(ctx context.Context, config Config) (*VM, error) {
	m := newVM(ctx)
	err := m.assemble(ctx, &config)
	if err == nil {
		err = m.boot(ctx)
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("vm: %w", err)
	}
	return m, nil
}

func newVM(ctx context.Context) *VM {
	m := &VM{firstRun: make(chan func(*rt.Thread), 1), errands: make(chan *errand)}
	m.lifetime, m.end = context.WithCancel(context.WithoutCancel(ctx))
	m.ending, m.beginEnd = context.WithCancel(m.lifetime)
	return m
}

func (m *VM) onClose(cleanup func() error) { m.cleanups = append(m.cleanups, cleanup) }

// assemble makes the VM's parts and connects them. No Java code runs.
func (m *VM) assemble(ctx context.Context, c *Config) error {
	l, options, err := c.resolve()
	if err != nil {
		return err
	}
	return m.assembleFrom(ctx, c, l, options)
}

func (m *VM) assembleFrom(ctx context.Context, c *Config, l *library, options *flags.Options) (err error) {
	m.library = l
	parts := rt.Config{
		JavaHome: l.Dir, Version: l.Version, Options: options, Events: event.NewStream(),
		RunHelper: helpers.Run,
		Interpret: interp.Call, Resume: interp.Resume, OwnsSignals: c.HandleSignals, Template: m.template,
	}
	if err := m.connectStreams(c, &parts); err != nil {
		return err
	}
	parts.Image, err = l.openImage()
	if err != nil {
		return err
	}
	m.onClose(parts.Image.Close)
	if c.JDK != nil && options.PrintWarnings && jdkhome.LacksLocales(c.JDK) {
		parts.Logs.Warn("Config.JDK has no locale data, so Java formats every locale as English: " +
			"write the folder again with moka runtime")
	}
	parts.Snapshot = openSnapshot(ctx, c, &parts, l)
	if parts.Snapshot != nil {
		m.onClose(parts.Snapshot.Close)
	}
	if err := m.reserve(&parts); err != nil {
		return err
	}
	savedStubs := parts.Heap.Mem.Globals().Stubs
	parts.Code, err = codecache.New(parts.Heap.Mem, options.ReservedCodeCacheSize)
	if err != nil {
		return err
	}
	m.onClose(parts.Code.Close)
	stopCatching := thread.CatchFaults(parts.Heap.Mem, c.HandleSignals)
	m.onClose(func() error { stopCatching(); return nil })
	if refusal := parts.Code.Refusal(); refusal != nil && options.Mode != flags.Interpreted {
		fmt.Fprintf(parts.Diagnostics, "moka warning: the compilers are off, as with -Xint: %v\n", refusal)
		options.Mode = flags.Interpreted
	} else if refusal == nil && options.DumpPerfMapAtExit {
		if err := parts.Code.MakeAnonymous(); err != nil {
			return err
		}
	}
	hasSavedCode, err := bootcode.Restore(&parts, func() *class.Registry { return m.rt.Classes })
	if parts.Snapshot != nil {
		parts.Snapshot.EndMapping()
	}
	if err == nil && !hasSavedCode {
		err = tiering.InstallStubs(parts.Heap.Mem, parts.Code, options)
	}
	if err != nil {
		return err
	}
	m.rt, err = rt.New(parts)
	if err != nil {
		return err
	}
	m.onClose(m.rt.Close)
	m.onClose(m.pool.close)
	m.rt.BeforeCollection = m.beforeCollection
	m.rt.Relocate(&savedStubs, hasSavedCode)
	m.engine = tiering.New(m.rt)
	m.rt.Compiler, m.rt.Libraries = m.engine, jdk.Libraries(m.rt)
	m.sampler = sampler.Start(m.rt)
	return m.openCache(c)
}

// connectStreams gives the VM its share of the operating system, and starts its logs.
func (m *VM) connectStreams(c *Config, parts *rt.Config) (err error) {
	launcher, _ := parts.Options.Property("sun.java.launcher") // HotSpot knows its own launcher by this too
	isCommand := c.HandleSignals && launcher == "SUN_STANDARD"
	m.outlet = host.NewOutlet(m.ending.Done())
	stdout, logOut := m.output(c.Stdout, isCommand)
	stderr, logErr := m.output(c.Stderr, isCommand)
	logs, err := event.StartLogs(parts.Events, parts.Options, logOut, logErr)
	if err != nil {
		return err
	}
	m.onClose(logs.Close)
	parts.Logs = logs
	if c.OnEvent != nil {
		subscribe(parts.Events, c.OnEvent)
	}
	parts.Output, parts.Diagnostics = logs.Out, logErr
	parts.Host, err = host.New(host.Config{
		Stdin: c.Stdin, Stdout: parts.Events.Tap(stdout), Stderr: stderr, Env: c.environment(), Dir: c.Dir,
		Files: m.library.files, OwnsStreams: c.HandleSignals, IsCommand: isCommand,
	})
	if err != nil {
		return err
	}
	h := parts.Host
	m.onClose(func() error { h.Close(); return nil })
	return nil
}

// output returns the writers by which Java and the VM's own messages reach w. Neither can hold up Close for long.
func (m *VM) output(w io.Writer, isCommand bool) (forJava, forVM io.Writer) {
	file, isFile := w.(*os.File)
	switch {
	case w == nil:
		return io.Discard, io.Discard
	case !isFile:
		return m.outlet.To(w), m.outlet.To(w)
	case isCommand:
		return file, host.Unsignalled(file)
	}
	return file, host.NewOutlet(m.ending.Done()).To(host.Unsignalled(file))
}

// boot starts the class library on the main thread, which then waits for a program to run.
func (m *VM) boot(ctx context.Context) error {
	t, err := m.rt.NewThread(0)
	if err != nil {
		return err
	}
	booted := make(chan error, 1)
	go t.Run(func() {
		thread.GrowGoStack()
		err := jdk.Boot(t)
		booted <- err
		if err != nil {
			return
		}
		var program func(*rt.Thread)
		t.Await(func() {
			select {
			case program = <-m.firstRun:
			case <-m.rt.Halted():
			}
		})
		program(t)
		t.Detach()
	})
	return m.await(ctx, booted)
}

// await returns what arrives on result, unless the VM halts or the context ends first.
func (m *VM) await(ctx context.Context, result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-m.rt.Halted():
		return m.ended()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ErrClosed is the error of using a VM after Close or Shutdown.
var ErrClosed = errors.New("vm: the VM is closed")

// ExitError says that Java code has ended the VM, as System.exit does. Every later call returns it too.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return fmt.Sprint("the Java VM exited with status ", e.Status) }

// ended says why a VM that is halting has ended.
func (m *VM) ended() error {
	<-m.rt.Halted()
	if m.closed.Load() {
		return ErrClosed
	}
	if m.lostThread.Load() {
		return fmt.Errorf("%w: %w", ErrClosed, errGoexit)
	}
	return &ExitError{m.rt.ExitStatus()}
}

// explain replaces the runtime's word that the VM has halted by the reason.
func (m *VM) explain(err error) error {
	if errors.Is(err, thread.ErrHalted) {
		return m.ended()
	}
	return err
}

// Shutdown ends the VM as a Java program ends: it runs the shutdown hooks, and then stops every thread.
// If Java code has exited, or exits meanwhile, it returns an *ExitError. Close must still follow.
func (m *VM) Shutdown(ctx context.Context) error {
	done := make(chan error, 1)
	go func() {
		err := m.rt.RunAttached("DestroyJavaVM", true, jdk.Shutdown)
		done <- m.explain(err)
	}()
	err := m.await(ctx, done)
	m.halt()
	return err
}

// halt stops every thread for good, and ends the logs.
func (m *VM) halt() {
	m.beginEnd()
	select {
	case <-m.rt.Halted():
	default:
		m.closed.Store(true)
		m.rt.Halt(0)
	}
	m.summary.Do(func() {
		m.rt.Host.Flush(func() bool { return false }) // the outlet has its own limit
		m.outlet.Drain()
		m.sampler.Report()
		m.engine.ReportProfiles()
		m.rt.Events.Emit(event.CodeCacheSummary{CodeCacheUsage: m.engine.CodeCacheUsage()})
		m.saveCache()
	})
}

// Close stops the VM's threads where they are, and frees its memory and descriptors. It runs no shutdown hook.
// Calls in progress return ErrClosed. Close ends the contexts of the Go functions that Java has called, and waits for
// those. It waits a second for a reader or a writer, such as Stdout or an argument, and then leaves that behind.
// It waits as long for a thread that is in a C library, and then frees the VM only once that has come back.
func (m *VM) Close() (err error) {
	if m.goroutines.isInCall() {
		return errors.New("vm: Close cannot wait for the callback that it is called from")
	}
	m.closeOnce.Do(func() {
		if m.engine != nil {
			m.halt()
		}
		m.end()
		if m.engine != nil && m.rt.C.HasThreadsInC() {
			err = m.cleanUpAfterC()
		} else {
			err = m.cleanUp()
		}
	})
	return err
}

func (m *VM) cleanUp() (err error) {
	for _, cleanup := range slices.Backward(m.cleanups) {
		err = cmp.Or(cleanup(), err)
	}
	return err
}

// cleanUpAfterC is cleanUp for a VM whose threads may be in C, which nothing can stop. It leaves that to the background
// if they stay there.
func (m *VM) cleanUpAfterC() error {
	done := make(chan error, 1)
	go func() { done <- m.cleanUp() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(time.Second):
			if m.rt.C.HasThreadsInC() {
				return nil
			}
		}
	}
}

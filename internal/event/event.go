// Package event is the one stream of typed events behind every log.
//
// A source asks Wants before it builds an event, so an event that nobody listens to costs a load
// and a test. Events hold names and numbers, never VM objects, and may be kept. Listeners are
// called one at a time on the goroutine that emits, which may be holding the world stopped:
// they must be quick and must not call into the VM.
package event

import "time"

// An Event is one of the struct types of this package.
type Event interface{ Kind() Kind }

// A Kind is the type of an event, as a bit, so that kinds can be or-ed into a set.
type Kind uint32

// The kinds, one for each type of event.
const (
	KindCompileStarted Kind = 1 << iota
	KindCompileSkipped
	KindInlining
	KindAssembly
	KindInstalled
	KindMadeNotEntrant
	KindNotCompilable
	KindDeoptimization
	KindCollection
	KindClassLoad
	KindCodeCacheFull
	KindCodeCacheSummary

	AllKinds Kind = 1<<iota - 1
)

// A Method names a Java method and says what the logs show of it.
type Method struct {
	Class        string // with slashes, as in a class file
	Name         string
	Descriptor   string
	Bytes        int // the length of its bytecode
	Static       bool
	Synchronized bool
	Native       bool
	HasHandlers  bool
	HasMonitors  bool // it contains monitorenter
}

// A Compilation identifies one compilation, and later the code that it made.
type Compilation struct {
	ID       int
	Level    int
	Method   Method
	OSR      bool
	BCI      int // the loop header, if OSR
	Blocking bool
}

// CompileStarted says that a compiler has taken up a method.
type CompileStarted struct{ Compilation }

// CompileSkipped says that a compilation gave no code.
type CompileSkipped struct {
	Compilation
	Reason string // may end in "(retry at different tier)" or "(not retryable)"
}

// Inlining lists the decisions of one compilation, each site before those inlined into it.
type Inlining struct {
	Compilation
	Sites []CallSite
}

// A CallSite is one inlining decision.
type CallSite struct {
	Depth    int // 0 in the compiled method itself
	BCI      int
	Callee   Method
	Unloaded bool // the callee's class is not loaded, so only its names are known
	Inlined  bool
	Reason   string // such as "inline (hot)" or "too big", without "failed to inline: "

	// Receiver is the class, with slashes, that the profile bound the site to, if any.
	// It was seen Count times of Total.
	Receiver     string
	Count, Total int
}

// Assembly shows the machine code of a compilation that the options ask to see.
type Assembly struct {
	Compilation
	Start   uintptr
	Listing string // one line for each instruction
}

// Installed says that compiled code is ready to run.
type Installed struct {
	Compilation
	CodeBytes int
	Elapsed   time.Duration // spent compiling
}

// MadeNotEntrant says that compiled code takes no new calls.
type MadeNotEntrant struct {
	Compilation
	Reason string // such as "not used" or "uncommon trap"
}

// NotCompilable says that a method will not be compiled at a level again.
type NotCompilable struct {
	Method   Method
	Level    int
	OSR      bool
	Excluded bool // by a compile command; Reason is then not needed
	Reason   string
}

// Deoptimization says that a compiled frame has moved to the interpreter.
type Deoptimization struct {
	Compilation
	Reason, Action string // such as "unstable_if" and "reinterpret"
	At             Method // the innermost method, which may have been inlined
	TrapBCI        int
	PC, RelativePC uintptr
}

// Collection says that the garbage collector has run. Sizes are in bytes.
type Collection struct {
	ID                      int // from 0
	Full                    bool
	Cause                   string // such as "Allocation Failure" or "System.gc()"
	Before, After, Capacity uint64
	Pause                   time.Duration
}

// ClassLoad says that a class has been defined.
type ClassLoad struct {
	Name   string // with slashes
	Source string // such as "jrt:/java.base" or "file:/app/classes/"
}

// CodeCacheUsage describes the code cache. Sizes are in bytes.
type CodeCacheUsage struct {
	Size, Used, MaxUsed uint64
	Low, Top, High      uintptr // its start, the end of the part in use, and its end
	Blobs, Methods      int     // all pieces of code, and those that are compiled methods
	FullCount           int
	Disabled            bool // compilation is off for want of room
	Stopped, Restarted  int
}

// CodeCacheFull says that there is no room for new code.
type CodeCacheFull struct{ CodeCacheUsage }

// CodeCacheSummary gives the state of the code cache as the VM ends.
type CodeCacheSummary struct{ CodeCacheUsage }

func (CompileStarted) Kind() Kind   { return KindCompileStarted }
func (CompileSkipped) Kind() Kind   { return KindCompileSkipped }
func (Inlining) Kind() Kind         { return KindInlining }
func (Assembly) Kind() Kind         { return KindAssembly }
func (Installed) Kind() Kind        { return KindInstalled }
func (MadeNotEntrant) Kind() Kind   { return KindMadeNotEntrant }
func (NotCompilable) Kind() Kind    { return KindNotCompilable }
func (Deoptimization) Kind() Kind   { return KindDeoptimization }
func (Collection) Kind() Kind       { return KindCollection }
func (ClassLoad) Kind() Kind        { return KindClassLoad }
func (CodeCacheFull) Kind() Kind    { return KindCodeCacheFull }
func (CodeCacheSummary) Kind() Kind { return KindCodeCacheSummary }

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
	KindClassUnload
	KindStarted
	KindOutput
	KindCode
	KindGraph
	KindProfile
	KindSamples

	AllKinds Kind = 1<<iota - 1
)

// A Method names a Java method and says what the logs show of it.
type Method struct {
	Class        string `json:"class"` // with slashes, as in a class file
	Name         string `json:"name"`
	Descriptor   string `json:"descriptor"`
	Bytes        int    `json:"bytes"`          // the length of its bytecode
	File         string `json:"file,omitempty"` // the name of its source file, if the class says
	JDK          bool   `json:"jdk,omitempty"`  // it comes from the run-time image
	Static       bool   `json:"static,omitempty"`
	Synchronized bool   `json:"synchronized,omitempty"`
	Native       bool   `json:"native,omitempty"`
	HasHandlers  bool   `json:"has_handlers,omitempty"`
	HasMonitors  bool   `json:"has_monitors,omitempty"` // it contains monitorenter
}

// A Frame is a place in a method.
type Frame struct {
	Method Method `json:"method"`
	BCI    int    `json:"bci"`
	Line   int    `json:"line,omitempty"` // zero if it is not known
}

// Started opens a log of events.
type Started struct {
	PID      int    `json:"pid"`
	Arch     string `json:"arch,omitempty"` // as GOARCH names it
	NanoTime int64  `json:"nano_time"`      // what System.nanoTime would have said at uptime zero
}

// Output says that the program has written to its standard output.
type Output struct {
	Text string `json:"text,omitempty"`
}

// A Compilation identifies one compilation, and later the code that it made.
type Compilation struct {
	ID       int    `json:"id"`
	Level    int    `json:"level"`
	Method   Method `json:"method"`
	OSR      bool   `json:"osr,omitempty"`
	BCI      int    `json:"bci"` // the loop header, if OSR
	Blocking bool   `json:"blocking,omitempty"`
	Cached   bool   `json:"cached,omitempty"` // the code comes from the AOT cache
}

// CompileStarted says that a compiler has taken up a method.
type CompileStarted struct{ Compilation }

// CompileSkipped says that a compilation gave no code.
type CompileSkipped struct {
	Compilation
	Reason  string        `json:"reason,omitempty"` // may end in "(retry at different tier)" or "(not retryable)"
	Elapsed time.Duration `json:"elapsed"`
}

// Inlining lists the decisions of one compilation, each site before those inlined into it.
type Inlining struct {
	Compilation
	Sites []CallSite `json:"sites,omitempty"`
}

// A CallSite is one inlining decision.
type CallSite struct {
	Depth    int    `json:"depth"` // 0 in the compiled method itself
	BCI      int    `json:"bci"`
	Opcode   uint8  `json:"opcode"` // of the invoke instruction
	Callee   Method `json:"callee"`
	Unloaded bool   `json:"unloaded,omitempty"` // the callee's class is not loaded, so only its names are known
	Inlined  bool   `json:"inlined,omitempty"`
	Reason   string `json:"reason,omitempty"` // such as "inline (hot)" or "too big", without "failed to inline: "

	// Receiver is the class, with slashes, that the profile bound the site to, if any.
	// It was seen Count times of Total.
	Receiver string `json:"receiver,omitempty"`
	Count    int    `json:"count,omitempty"`
	Total    int    `json:"total,omitempty"`
}

// Assembly shows the machine code of a compilation that the options ask to see.
type Assembly struct {
	Compilation
	Start   uintptr `json:"start"`
	Listing string  `json:"listing,omitempty"` // one line for each instruction
}

// Installed says that compiled code is ready to run.
type Installed struct {
	Compilation
	Start        uintptr       `json:"start"`
	CodeBytes    int           `json:"code_bytes"`
	InlinedBytes int           `json:"inlined_bytes"` // of bytecode
	Elapsed      time.Duration `json:"elapsed"`       // spent compiling
}

// MadeNotEntrant says that compiled code takes no new calls.
type MadeNotEntrant struct {
	Compilation
	Reason string `json:"reason,omitempty"` // such as "not used" or "uncommon trap"
}

// BrokenAssumption is the reason when a new class or a call site's new target has ended the code.
const BrokenAssumption = "marked for deoptimization"

// NotCompilable says that a method will not be compiled at a level again.
type NotCompilable struct {
	Method   Method `json:"method"`
	Level    int    `json:"level"`
	OSR      bool   `json:"osr,omitempty"`
	Excluded bool   `json:"excluded,omitempty"` // by a compile command; Reason is then not needed
	Reason   string `json:"reason,omitempty"`
}

// Deoptimization says that a compiled frame has moved to the interpreter.
type Deoptimization struct {
	Compilation
	Reason string  `json:"reason,omitempty"` // such as "unstable_if"
	Action string  `json:"action,omitempty"` // such as "reinterpret"
	Frames []Frame `json:"frames,omitempty"` // the place of the trap, and then the calls through which it was inlined
	// Check is where the speculation was made: the first frame, unless that is past a branch, or at the loop that a
	// check was hoisted out of.
	Check      Frame   `json:"check"`
	PC         uintptr `json:"pc"`
	RelativePC uintptr `json:"relative_pc"`
}

// Collection says that the garbage collector has run. Sizes are in bytes.
type Collection struct {
	ID       int           `json:"id"` // from 0
	Full     bool          `json:"full,omitempty"`
	Remark   bool          `json:"remark,omitempty"` // with Full: this pause ended concurrent marking
	Cause    string        `json:"cause,omitempty"`  // such as "Allocation Failure" or "System.gc()"
	Before   uint64        `json:"before"`
	After    uint64        `json:"after"`
	Capacity uint64        `json:"capacity"`
	Pause    time.Duration `json:"pause"`
}

// ClassLoad says that a class has been defined.
type ClassLoad struct {
	Name   string `json:"name"`             // with slashes
	Source string `json:"source,omitempty"` // such as "jrt:/java.base" or "file:/app/classes/"
}

// ClassUnload says that the collector has removed a class.
type ClassUnload struct {
	Name string `json:"name"` // with slashes
}

// CodeCacheUsage describes the code cache. Sizes are in bytes.
type CodeCacheUsage struct {
	Size      uint64  `json:"size"`
	Used      uint64  `json:"used"`
	MaxUsed   uint64  `json:"max_used"`
	Low       uintptr `json:"low"` // its start
	Top       uintptr `json:"top"` // the end of the part in use
	High      uintptr `json:"high"`
	Blobs     int     `json:"blobs"` // all pieces of code
	Methods   int     `json:"methods"`
	FullCount int     `json:"full_count"`
	Disabled  bool    `json:"disabled,omitempty"` // compilation is off for want of room
	Stopped   int     `json:"stopped"`
	Restarted int     `json:"restarted"`
}

// CodeCacheFull says that there is no room for new code.
type CodeCacheFull struct{ CodeCacheUsage }

// CodeCacheSummary gives the state of the code cache as the VM ends. It is the last event.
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
func (ClassUnload) Kind() Kind      { return KindClassUnload }
func (Started) Kind() Kind          { return KindStarted }
func (Output) Kind() Kind           { return KindOutput }
func (Code) Kind() Kind             { return KindCode }
func (Graph) Kind() Kind            { return KindGraph }
func (Profile) Kind() Kind          { return KindProfile }
func (Samples) Kind() Kind          { return KindSamples }

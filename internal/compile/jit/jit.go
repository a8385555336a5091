// Package jit is the contract between the compilers and the rest of the VM.
//
// A compiler is a function from a Task to Code. It learns every fact that could differ in another
// run through the task's View, which records it. It touches no Java object, and may run on any
// goroutine. Code is position independent but for the VM's base register, and never changes once installed.
package jit

import (
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
)

// Arch is an instruction set.
type Arch uint8

// The instruction sets.
const (
	AMD64 Arch = iota
	ARM64
)

// Target is the processor that code is made for.
type Target struct {
	Arch Arch
	// AVX is 0 for SSE alone, 1 for AVX, 2 for AVX2 with FMA, BMI2 and LZCNT, and 3 for AVX-512.
	AVX int
	// OnlySSE2 says that the processor lacks one of SSSE3, SSE4.1, SSE4.2 and POPCNT.
	OnlySSE2 bool
	LSE      bool // arm64's atomic instructions
	// LoadsPassReleases asks for a fence after each volatile store on arm64; see layout.LoadsPassReleases.
	LoadsPassReleases bool
}

// NoOSR is the Task.OSR of a whole method.
const NoOSR = -1

// Task is one compilation.
type Task struct {
	Method *class.Method
	Level  int
	// OSR is the bci of the loop header to enter at, or NoOSR. An OSR entry is called like a method with
	// no arguments: the locals are in Thread.Spill, the operand stack is empty, and the frame's locks are
	// already held. It checks no stack limit.
	OSR     int
	Target  Target
	Options *flags.Options
	View    View
	// TraceInlining asks for Code.Inlining.
	TraceInlining bool
	// TraceOrigins asks for Code.Ranges.
	TraceOrigins bool
	// Sampled asks for a poll before each real call and each return, an inlined loop's included. A sample
	// is taken at the next poll, which without these might well be in another method.
	Sampled bool
	// Graphs, if it is not nil, gets the optimising compiler's graph after each pass.
	Graphs func(pass, graph string)
}

// Code is the result of a compilation.
type Code struct {
	Bytes     []byte // the entry is at the start, which is aligned to 64 bytes
	FrameSize int    // from the frame's stack pointer to its caller's; a multiple of 16
	Maps      Maps
	// Constants are the View's cells that the code or its maps name. The others are released.
	Constants []Constant
	// InlinedBytes is the length of the bytecode of all the calls that were inlined.
	InlinedBytes int
	Inlining     []event.CallSite
	Ranges       []Range
}

// An Origin is the bytecode that something was compiled from.
type Origin struct {
	Method *class.Method
	BCI    int
	Caller *Origin // the call that Method was inlined at
}

// A Range is the machine code from an offset to the next Range. What the compiler adds of its own has no origin.
type Range struct {
	Offset int
	Origin *Origin
}

// StartRange says where the code from offset on comes from.
func (c *Code) StartRange(offset int, origin *Origin) {
	if last := len(c.Ranges) - 1; last >= 0 && c.Ranges[last].Offset == offset {
		c.Ranges = c.Ranges[:last]
	}
	c.Ranges = append(c.Ranges, Range{offset, origin})
}

// Compiler is a tier. One goroutine uses it at a time, so it may keep its buffers, which the Code
// that it returns may share until the next call.
type Compiler interface {
	Compile(*Task) (*Code, error)
}

// Refusal is the error of a compiler that declines a method on purpose, as too large or of a shape
// that it does not take. Any other error is a fault, which -XX:+AbortVMOnCompilationFailure makes fatal.
type Refusal string

func (r Refusal) Error() string { return string(r) }

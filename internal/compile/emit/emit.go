// Package emit generates machine code for both compilers. It has three layers:
//
//   - A Machine (machine.go) offers neutral three-address operations. amd64_*.go and arm64_*.go implement it.
//   - An Emitter writes each of Java's fast paths once, in those operations: allocation and write barriers
//     (object.go), type checks, locks, calls and frames.
//   - The stubs are shared routines, generated at start-up: the passages to and from Go (stubs.go), and
//     stand-ins for methods of the JDK (library.go).
//
// A compiler allocates an object like this:
//
//	e.NewObject(dst, c, slow)    // bumps the pointer of the thread's allocation buffer (TLAB)
//	e.Bind(back)
//	...
//	e.Bind(slow)                 // out of line
//	pc := e.CallHelper(layout.HelperNewInstance, pad, emit.Imm(c.Offset))
//	...                          // records a site at pc, moves the result to dst and jumps back
//
// A helper is a function of the runtime, written in Go. A site is the map of a frame at a return address (jit.Site).
//
// The invariants:
//   - Only a Machine knows an instruction set. Everything else here is written once.
//   - A fast path changes its destination, the temporaries that it is given and the scratch registers.
//     Temporaries differ from each other and from the inputs.
//   - A fast path that can need a site jumps to a slow label with its inputs intact. There the
//     compiler calls the helper that the fast path names, records the site, and comes back.
//   - Helpers keep all registers. Java calls keep none.
package emit

import (
	"fmt"

	"github.com/moka/moka/internal/compile/jit"
)

// Emitter emits Java's fast paths, and through its Machine everything else. One goroutine uses it at a time.
type Emitter struct {
	Machine
	Registers
	Target jit.Target
	// CallerFencesNew leaves it to the compiler to put a StoreStoreFence between an allocation and the object's escape.
	CallerFencesNew bool
	// SharesCards makes the write barrier look before it stores, since other threads mark cards in the same cache line.
	SharesCards bool

	frameSize int32
	unwind    Label                   // made when it is first asked for
	relays    [firstLibraryStub]Label // likewise; see callSeldom
	called    [firstLibraryStub]bool  // whether callSeldom has called each
	later     []deferred              // the out-of-line code
	moves     []move                  // the parallel move that is being collected
}

type deferred struct {
	label Label
	emit  func()
}

// New returns an emitter for the target.
func New(target jit.Target) (*Emitter, error) {
	switch target.Arch {
	case jit.AMD64:
		m := &amd64{v2: !target.OnlySSE2, v3: target.AVX >= 2}
		m.asm.Reserve(24 << 10) // the stubs fit, and they are made at every start
		return &Emitter{Machine: m, Registers: amd64Registers, Target: target}, nil
	case jit.ARM64:
		m := &arm64{lse: target.LSE, loadsPassReleases: target.LoadsPassReleases}
		return &Emitter{Machine: m, Registers: arm64Registers, Target: target}, nil
	}
	return nil, fmt.Errorf("emit: no code generator for architecture %d", target.Arch)
}

// Reset starts new code.
func (e *Emitter) Reset() {
	e.Machine.Reset()
	clear(e.relays[:])
	clear(e.called[:])
	e.frameSize = 0
	e.unwind = 0
	e.later = e.later[:0]
	e.moves = e.moves[:0]
}

// Later returns a label, and has emit generate the code there after all the rest.
// It is for paths that are seldom taken.
func (e *Emitter) Later(emit func()) Label {
	l := e.NewLabel()
	e.later = append(e.later, deferred{l, emit})
	return l
}

// Finish emits what was left for later and returns the code, which is valid until Reset.
func (e *Emitter) Finish() ([]byte, error) {
	for i := 0; i < len(e.later); i++ { // the list may grow
		e.Bind(e.later[i].label)
		e.later[i].emit()
	}
	clear(e.later)
	e.Unreachable() // a call may come last, and its return address must lie inside the code
	return e.Machine.Finish()
}

// Here returns a new label that is bound to the next instruction.
func (e *Emitter) Here() Label {
	l := e.NewLabel()
	e.Bind(l)
	return l
}

// IsZero returns the test of an int or a reference against zero.
func IsZero(x Operand) Test { return If(I32, x, Equal, Imm(0)) }

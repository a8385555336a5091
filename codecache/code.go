package codecache

import (
	"sync/atomic"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// State is where a compiled method is in its life. It only moves forward.
type State uint32

// The states.
const (
	Installed   State = iota
	NotEntrant        // it takes no new calls, and its frames run on
	Invalidated       // nor may its frames run on: each is deoptimized before it does
	Freed
)

// Code is the record of a compiled method. Only its state changes once it is in a cache.
type Code struct {
	ID        int // of its compilation
	Method    *class.Method
	Level     int
	OSR       int // the bci of the loop header that it is entered at, or jit.NoOSR
	FrameSize int
	Cached    bool // it comes from the AOT cache
	Maps      jit.Maps
	// Checks holds the origins of the checks whose traps resume elsewhere, by the return address of the trap.
	// It is nil unless someone listens to deoptimizations.
	Checks    map[int]*jit.Origin
	Constants []jit.Constant
	Uses      []layout.Cell // the mirrors of the unloadable classes that it names

	// Add sets these, but for the Start of preloaded code.
	Start layout.Addr
	Size  int

	state atomic.Uint32
	slot  uint32
}

// State returns how far c has come.
func (c *Code) State() State { return State(c.state.Load()) }

// Advance moves c on to a state, unless it is already there or past it. It returns the state that c had.
func (c *Code) Advance(to State) State {
	for {
		was := c.State()
		if was >= to {
			return was
		}
		if c.state.CompareAndSwap(uint32(was), uint32(to)) {
			return was
		}
	}
}

// Site returns the site of a return address into c.
func (c *Code) Site(pc layout.Addr) (jit.EncodedSite, bool) { return c.Maps.Find(int(pc - c.Start)) }

// Bytes returns c's machine code, which is valid until c is freed.
func (c *Code) Bytes() []byte { return c.Start.Bytes(c.Size) }

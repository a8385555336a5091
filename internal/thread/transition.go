package thread

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/moka/moka/internal/layout"
)

// This file and its assembly are all that knows the Go runtime's internals.
const (
	gStackLo     = 0
	gStackHi     = 8
	gStackGuard  = layout.PollOffset
	stackPreempt = ^uint64(1313) // what the scheduler stores in the guard to make a goroutine yield
)

// Run switches to the Java stack at sp and jumps to the stub. It returns when generated code leaves.
func (t *Thread) Run(stub layout.Stub, sp layout.Addr) {
	t.Block.JavaSP = sp
	t.World.raceRelease()
	enter(t, t.Block, t.Mem.Stub(stub))
	t.World.raceAcquire()
}

// dispatch is the one way from generated code into Go. It is not a leaf, so its stack check obeys the scheduler.
//
//lint:ignore U1000 only the assembly uses it
func dispatch(t *Thread) {
	t.World.raceAcquire()
	t.Owner.RunHelper()
	t.World.raceRelease()
}

// Arm trips the poll of t's generated code.
func (t *Thread) Arm() {
	if g := layout.Addr(layout.AddrOf(&t.Block.G).Atomic64().Load()); g != 0 {
		storeGuard(g, stackPreempt)
	}
}

// Goroutine tells a goroutine from all others that exist at the same time.
type Goroutine uintptr

// CurrentGoroutine returns the calling goroutine.
func CurrentGoroutine() Goroutine

// checkRuntime refuses a Go release whose goroutines are not laid out as the poll assumes.
func checkRuntime() error {
	sp, lo, hi, guard := stackBounds()
	known := strings.Contains(runtime.Version(), "go1.26")
	if !known || sp <= lo || sp >= hi || uint64(guard) != stackPreempt && (guard <= lo || guard >= hi) {
		return fmt.Errorf("moka does not know the scheduler of %s: build it with Go 1.26", runtime.Version())
	}
	return nil
}

//go:noescape
func enter(t *Thread, block *layout.Thread, pc layout.Addr)

// callGo and fromGo stand in for enter on the goroutine's stack, so they take its arguments. Go never calls them.
//
//lint:ignore U1000 only the assembly uses it
func callGo(t *Thread, block *layout.Thread, pc layout.Addr)

//lint:ignore U1000 only the assembly uses it
func fromGo(t *Thread, block *layout.Thread, pc layout.Addr)

func transitions() (leave, toGo layout.Addr)
func storeGuard(gp layout.Addr, value uint64)
func stackBounds() (sp, lo, hi, guard layout.Addr)

// The assembly reads the thread block through this type, since it sees only its own package's.
//
//lint:ignore U1000 only the assembly uses it
type block layout.Thread

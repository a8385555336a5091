package gc

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A gang shares one phase of a collection among the collecting thread and helpers. Each member has a work stack of its
// own. One that runs out declares itself idle, and a busy one that sees this moves the older half of its stack to a
// shared list. The phase is over when every member is idle and that list is empty.
//
// The collecting thread starts alone, and calls for helpers only once the work has proved large. It never waits for
// one that has not begun, since Go may have no processor for it.

// A gang is the members of one phase. The zero value has the collecting thread alone.
type gang struct {
	idle    atomic.Int32 // members that are out of work
	offered atomic.Int32 // len(spare)
	over    atomic.Bool

	mu    sync.Mutex
	busy  int // helpers that have work, less one while the collecting thread has none
	spare [][]layout.Ref
}

// recruit runs help on a goroutine of its own, unless the phase is over before that begins.
// help must end in a take that reports false.
func (g *gang) recruit(help func()) {
	go func() {
		g.mu.Lock()
		g.busy++
		late := g.over.Load()
		g.mu.Unlock()
		if !late {
			help()
		}
	}()
}

// share gives the older half of a member's work to one that has none.
func (g *gang) share(work *[]layout.Ref) {
	if len(*work) < 2 || g.idle.Load() <= g.offered.Load() {
		return
	}
	half := len(*work) / 2
	older := append([]layout.Ref(nil), (*work)[:half]...)
	left := copy(*work, (*work)[half:])
	*work = (*work)[:left]
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spare = append(g.spare, older)
	g.offered.Add(1)
}

// take gives more work to a member that has run out. It reports false once all have, and then
// the member must touch nothing more.
func (g *gang) take(work *[]layout.Ref) bool {
	g.mu.Lock()
	g.busy--
	if g.busy < 0 && len(g.spare) == 0 {
		g.over.Store(true)
	}
	g.mu.Unlock()
	g.idle.Add(1)
	defer g.idle.Add(-1)
	for spins := 0; !g.over.Load(); spins++ {
		if g.offered.Load() > 0 && g.accept(work) {
			return true
		}
		backOff(spins)
	}
	return false
}

// backOff is the body of a loop that waits for another member, which may be waiting for this processor.
func backOff(spins int) {
	const yieldEvery, sleepAfter = 1 << 16, 1 << 20
	switch {
	case spins > sleepAfter:
		time.Sleep(50 * time.Microsecond)
	case spins%yieldEvery == yieldEvery-1:
		runtime.Gosched()
	}
}

func (g *gang) accept(work *[]layout.Ref) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := len(g.spare) - 1
	if last < 0 {
		return false
	}
	*work = append(*work, g.spare[last]...)
	g.spare = g.spare[:last]
	g.offered.Add(-1)
	g.busy++
	return true
}

// inParallel calls do once for each number below n, with up to helpers goroutines beside the caller.
func inParallel(helpers, n int, do func(i int)) {
	var g gang
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			do(int(i))
		}
		g.take(nil)
	}
	for range min(helpers, n-1) {
		g.recruit(work)
	}
	work()
}

package gc

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A crew shares one phase of a collection among the collecting thread and helpers.
//
// The collecting thread starts alone, calls for helpers only once the work has proved large, and
// never waits for one that has not begun: Go may have no processor for it.
type crew struct {
	hungry  atomic.Int32 // members that are out of work
	offered atomic.Int32 // len(spare)
	over    atomic.Bool

	mu    sync.Mutex
	busy  int // helpers that have work, less one while the collecting thread has none
	spare [][]layout.Ref
}

// recruit runs help on a goroutine of its own, unless the phase is over before that begins.
// help must end in a take that reports false.
func (c *crew) recruit(help func()) {
	go func() {
		c.mu.Lock()
		c.busy++
		late := c.over.Load()
		c.mu.Unlock()
		if !late {
			help()
		}
	}()
}

// share gives the older half of a member's work to one that has none.
func (c *crew) share(work *[]layout.Ref) {
	if len(*work) < 2 || c.hungry.Load() <= c.offered.Load() {
		return
	}
	half := len(*work) / 2
	gift := append([]layout.Ref(nil), (*work)[:half]...)
	*work = (*work)[:copy(*work, (*work)[half:])]
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spare = append(c.spare, gift)
	c.offered.Add(1)
}

// take gives more work to a member that has run out. It reports false once all have, and then
// the member must touch nothing more.
func (c *crew) take(work *[]layout.Ref) bool {
	c.mu.Lock()
	c.busy--
	if c.busy < 0 && len(c.spare) == 0 {
		c.over.Store(true)
	}
	c.mu.Unlock()
	c.hungry.Add(1)
	defer c.hungry.Add(-1)
	for spins := 0; !c.over.Load(); spins++ {
		if c.offered.Load() > 0 && c.accept(work) {
			return true
		}
		backOff(spins)
	}
	return false
}

// backOff is the body of a loop that waits for another member, which may be waiting for this processor.
func backOff(spins int) {
	switch {
	case spins > 1<<20:
		time.Sleep(50 * time.Microsecond)
	case spins%(1<<16) == 1<<16-1:
		runtime.Gosched()
	}
}

func (c *crew) accept(work *[]layout.Ref) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.spare) - 1
	if last < 0 {
		return false
	}
	*work, c.spare = append(*work, c.spare[last]...), c.spare[:last]
	c.offered.Add(-1)
	c.busy++
	return true
}

// inParallel calls do once for each number below n, with up to helpers goroutines beside the caller.
func inParallel(helpers, n int, do func(i int)) {
	var c crew
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			do(int(i))
		}
		c.take(nil)
	}
	for range min(helpers, n-1) {
		c.recruit(work)
	}
	work()
}

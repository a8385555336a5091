package gc

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// A gang shares one phase of a collection among the collecting thread and helpers. Each member has a work stack of its
// own. One that runs out declares itself idle, and a busy one that sees this moves the older half of its stack to a
// shared list. The phase is over when every member is idle and that list is empty.
//
// The collecting thread starts alone, and calls for helpers only once the work has proved large: a few at first, and
// twice as many each time that it has proved larger. It never waits for one that has not begun, since Go may have no
// processor for it. Between pauses the background goroutine has its role.
//
// The invariants:
//   - Work passes between members only under the lock, so the taker sees all that the giver had written.
//   - Each member that has begun takes the lock after its last write, and the last of them ends the phase. The
//     collecting thread then sees what all have written.

// A gang is the members of one phase. The zero value has the collecting thread alone.
type gang struct {
	idle    atomic.Int32 // members that are out of work
	offered atomic.Int32 // len(spare)
	over    atomic.Bool
	// crowded has idle members park soon, since the program or other members need their processors.
	crowded bool

	mu     sync.Mutex
	busy   int // helpers that have work, less one while the collecting thread has none
	spare  [][]layout.Ref
	parked sync.Cond // for spare work, or the end
}

// moreHelpers returns how many helpers a phase is to have, once it has proved too large for those that it has.
func moreHelpers(present, most int) int {
	const first = 7
	return min(max(2*present+1, first), most)
}

// recruit runs help on a goroutine of its own, unless the phase is over before that begins.
// help must end in a take that reports false, or in leave.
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
	g.parked.Signal()
}

// leave declares that a member has no work. Unless it takes more, it must touch nothing after that.
func (g *gang) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.busy--
	if g.busy < 0 && len(g.spare) == 0 {
		g.over.Store(true)
		g.parked.Broadcast()
	}
}

// take gives more work to a member that has run out. It reports false once all have, and then
// the member must touch nothing more.
func (g *gang) take(work *[]layout.Ref) bool {
	const yieldEvery = 1 << 16 // another member may be waiting for this processor
	g.leave()
	g.idle.Add(1)
	defer g.idle.Add(-1)
	for spins := 0; !g.over.Load(); spins++ {
		switch {
		case g.offered.Load() > 0 && g.accept(work):
			return true
		case spins >= longWait || spins >= shortWait && g.crowded:
			g.park()
		case spins%yieldEvery == yieldEvery-1:
			runtime.Gosched()
		}
	}
	return false
}

func (g *gang) park() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.parked.L == nil {
		g.parked.L = &g.mu
	}
	for len(g.spare) == 0 && !g.over.Load() {
		g.parked.Wait()
	}
}

// A short wait takes about as many spins as waking a goroutine would, and a long one about a millisecond.
const (
	shortWait = 1 << 14
	longWait  = 1 << 20
)

// A latch lets workers wait for something that happens once, and usually soon.
type latch struct {
	isOpen atomic.Bool
	closed sync.WaitGroup
}

// closedLatches returns n of them.
func closedLatches(n int) []latch {
	latches := make([]latch, n)
	for i := range latches {
		latches[i].closed.Add(1)
	}
	return latches
}

func (l *latch) open() {
	l.isOpen.Store(true)
	l.closed.Done()
}

func (l *latch) await() {
	for range shortWait {
		if l.isOpen.Load() {
			return
		}
	}
	l.closed.Wait()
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
	byWorkers(helpers, n, func(_, i int) { do(i) })
}

// byWorkers is inParallel for work that needs to know who does it. The caller is worker 0.
func byWorkers(helpers, n int, do func(worker, i int)) {
	var g gang
	var next atomic.Int64
	work := func(worker int) {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			do(worker, int(i))
		}
	}
	for helper := range min(helpers, n-1) {
		g.recruit(func() {
			work(1 + helper)
			g.leave()
		})
	}
	work(0)
	g.take(nil)
}

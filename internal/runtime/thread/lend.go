package thread

import (
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// An embedded VM leaves GOMAXPROCS alone, so its CPU-bound threads (schedule.go) lend their Ps back. How depends on
// how often a thread needs Go, which it does for every helper:
//
//	seldom   It runs generated code *detached*: as in a call of C, with no P, which it takes again for each helper.
//	often    Detaching would cost more than the time between helpers. It keeps its P, and now and then lets every
//	         goroutine that is ready go first.
//
// Goroutines that compute give a P back only after a slice of Go's, so lending to them at every chance would starve
// the thread. After a long wait for a P, it therefore keeps that for half as long.
//
// Other threads pay nothing for this. The supervisor *diverts* a thread by changing its block's ToGo, so that its next
// call of a helper suspends the generated code and returns from Run's call. A loop in Go then runs the helper, and
// decides how to resume.
//
// The invariants:
//   - ToGo suspends for as long as the thread is detached. Only the thread itself changes it back.
//   - No Go code runs while a thread is detached, but for takeFault and nanotime, which need no P.
const (
	// longGap is the time without a helper that pays for detaching once.
	longGap = 100 * time.Microsecond
	// maxDetaches is how many are saved up, so that a short burst of helpers does not leave the thread attached.
	maxDetaches = 16
	// yieldInterval is how long a thread that keeps its P lets others wait.
	yieldInterval = 150 * time.Microsecond
	// longWait is the wait for a P after which a thread keeps it, for at most maxKeep.
	longWait = 2 * time.Millisecond
	maxKeep  = 10 * time.Millisecond
	// The clock is read about this often, however many helpers there are.
	readInterval = 4 * time.Microsecond
	maxUnread    = 63
)

// A lender is what a thread knows of its own need for Go.
type lender struct {
	lastRead, lastYield time.Duration
	keepUntil           time.Duration
	stride, unread      int // how many helpers pass between readings of the clock, and until the next
	detaches            int
}

// divert has the thread come to runDiverted soon. Any goroutine may call it.
func (t *Thread) divert() {
	t.setToGo(t.suspend)
	t.Arm()
}

func (t *Thread) setToGo(pc layout.Addr) { layout.AddrOf(&t.Block.ToGo).Atomic64().Store(uint64(pc)) }

// runDiverted carries on with generated code that has been suspended, until that leaves.
func (t *Thread) runDiverted() {
	b := t.Block
	for b.Suspended {
		sp := b.JavaSP
		b.Suspended = false
		t.helper(b)
		if b.NextEnv != 0 {
			t.endDiversion()
			detach(t.helper, b, sp)
			continue
		}
		armed := isArmed() // by the helper, which the next stack check would undo
		if !armed && t.prepareToResume() {
			t.detached.Store(true)
			waited := resumeDetached(b, sp)
			t.detached.Store(false)
			t.lender.noteWait(waited, t.World.uptime())
			continue
		}
		if armed || t.mustStop() {
			storeGuard(b.G, stackPreempt)
		}
		fromGo(t.helper, b, sp)
	}
}

// prepareToResume sets ToGo, and reports whether to resume detached.
func (t *Thread) prepareToResume() (detached bool) {
	switch {
	case t.mustLend():
		detached = t.lend()
		if detached {
			t.setToGo(t.suspend) // a nested call may have changed it back
		}
	case !t.mustStop():
		t.endDiversion()
	}
	t.World.raceRelease()
	return detached
}

func (t *Thread) endDiversion() {
	_, toGo, _ := transitions()
	t.setToGo(toGo)
}

func (t *Thread) mustLend() bool {
	return t.turn.Load() == running && t.World.supervisor.lending.Load()
}

// lend follows a helper. It lets others run if that is due, or reports that the thread should detach.
func (t *Thread) lend() (shouldDetach bool) {
	l := &t.lender
	if l.unread > 0 {
		l.unread--
		return false
	}
	now := t.World.uptime()
	gap := now - l.lastRead
	l.lastRead = now
	l.detaches = min(l.detaches+int(gap/longGap), maxDetaches)
	if l.detaches > 0 && now >= l.keepUntil {
		l.detaches--
		l.stride = 0
		return true
	}
	if gap < readInterval {
		l.stride = min(2*l.stride+1, maxUnread)
	} else {
		l.stride /= 2
	}
	l.unread = l.stride
	t.yieldIfDue(now)
	return false
}

// lendAtPoll is the part of a poll that is for a thread that must lend its P.
func (t *Thread) lendAtPoll() {
	t.lender.unread = 0 // the supervisor may have found it attached with no helper in sight
	t.yieldIfDue(t.World.uptime())
}

func (t *Thread) yieldIfDue(now time.Duration) {
	l := &t.lender
	if now-l.lastYield < yieldInterval || now < l.keepUntil {
		return
	}
	t.World.supervisor.procs.PollNetwork()
	l.lastYield = t.World.uptime()
	l.noteWait(l.lastYield-now, l.lastYield)
}

// noteWait follows a wait for a P that the thread had lent.
func (l *lender) noteWait(waited, now time.Duration) {
	l.lastRead += waited // the wait was no gap between helpers
	if waited >= longWait {
		l.keepUntil = now + min(waited/2, maxKeep)
	}
}

package rt

import (
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// The values of Thread.FieldHolder.threadStatus.
const (
	StatusRunnable     = 0x5
	StatusBlocked      = 0x401
	StatusWaiting      = 0x191
	StatusTimedWaiting = 0x1a1
	StatusParked       = 0x291
	StatusTimedParked  = 0x2a1
	StatusSleeping     = 0xe1
	StatusTerminated   = 0x2
)

// A Delay sums up one way of not running. Its time grows only while the VM times contention.
type Delay struct {
	Count int64
	Time  time.Duration
}

// contention is how often and how long a thread has blocked on a monitor, and has waited, parked or slept.
type contention struct {
	blocked, waited Delay
	timed           *Delay // the one that is growing
	since           int64
}

// TimeContention starts or stops timing the threads' delays.
func (vm *VM) TimeContention(on bool) { vm.threads.timesContention.Store(on) }

// TimesContention reports whether they are timed.
func (vm *VM) TimesContention() bool { return vm.threads.timesContention.Load() }

// Contention returns the thread's delays so far. The world is stopped.
func (t *Thread) Contention() (blocked, waited Delay) {
	t.chargeDelay()
	return t.contention.blocked, t.contention.waited
}

// ResetContention forgets how long the delays so far took. The world is stopped.
func (t *Thread) ResetContention() {
	t.chargeDelay()
	t.contention.blocked.Time, t.contention.waited.Time = 0, 0
}

func (t *Thread) chargeDelay() {
	if c := &t.contention; c.timed != nil {
		now := t.VM.NanoTime()
		c.timed.Time, c.since = c.timed.Time+time.Duration(now-c.since), now
	}
}

func (t *Thread) holder(object layout.Ref) layout.Ref {
	if object == 0 {
		return 0
	}
	return *t.Mem.Field(object, t.VM.Known.Holder).Ref()
}

// Status returns what a platform thread is doing.
func (t *Thread) Status() uint32 {
	if holder := t.holder(t.Block.Object); holder != 0 {
		return t.Mem.Field(holder, t.VM.Known.ThreadStatus).Atomic32().Load()
	}
	return StatusRunnable
}

// SetStatus records what the thread is doing, for Thread.getState.
func (t *Thread) SetStatus(status uint32) {
	c := &t.contention
	t.chargeDelay()
	c.timed = nil
	if status != StatusRunnable {
		delay := pick(status == StatusBlocked, &c.blocked, &c.waited)
		delay.Count++
		if t.VM.TimesContention() {
			c.timed, c.since = delay, t.VM.NanoTime()
		}
	}
	t.storeStatus(status)
}

// storeStatus is the part of SetStatus that another thread may do.
func (t *Thread) storeStatus(status uint32) {
	if holder := t.holder(t.Block.Object); holder != 0 {
		t.Mem.Field(holder, t.VM.Known.ThreadStatus).Atomic32().Store(status)
	}
}

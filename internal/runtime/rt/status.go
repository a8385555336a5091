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

// Delays is how often and how long a thread has blocked on a monitor, and has waited, parked or slept.
type Delays struct {
	t               *Thread
	blocked, waited Delay
	timed           *Delay // the one that is growing
	since           int64
}

// TimeContention starts or stops timing the threads' delays.
func (vm *VM) TimeContention(on bool) { vm.threads.timesContention.Store(on) }

// TimesContention reports whether they are timed.
func (vm *VM) TimesContention() bool { return vm.threads.timesContention.Load() }

// Totals returns the thread's delays so far. The world is stopped.
func (d *Delays) Totals() (blocked, waited Delay) {
	d.charge()
	return d.blocked, d.waited
}

// Reset forgets how long the delays so far took. The world is stopped.
func (d *Delays) Reset() {
	d.charge()
	d.blocked.Time, d.waited.Time = 0, 0
}

// charge adds the time since the last call to the delay that is growing.
func (d *Delays) charge() {
	if d.timed != nil {
		now := d.t.VM.NanoTime()
		d.timed.Time += time.Duration(now - d.since)
		d.since = now
	}
}

// begin ends the present delay, and counts the one that a status stands for.
func (d *Delays) begin(status uint32) {
	d.charge()
	d.timed = nil
	if status == StatusRunnable {
		return
	}
	delay := pick(status == StatusBlocked, &d.blocked, &d.waited)
	delay.Count++
	if vm := d.t.VM; vm.TimesContention() {
		d.timed = delay
		d.since = vm.NanoTime()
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
	t.Delays.begin(status)
	t.storeStatus(status)
}

// storeStatus is the part of SetStatus that another thread may do.
func (t *Thread) storeStatus(status uint32) {
	if holder := t.holder(t.Block.Object); holder != 0 {
		t.Mem.Field(holder, t.VM.Known.ThreadStatus).Atomic32().Store(status)
	}
}

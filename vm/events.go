//go:build linux

package vm

import (
	"context"
	"time"

	"github.com/moka/moka/internal/observe/event"
)

// An Event is a Compilation, a Deoptimization, an Invalidation or a Collection.
type Event interface{ isEvent() }

// Code identifies the compiled code of a method, or of one of its loops.
type Code struct {
	ID     int
	Method string // such as "java.lang.String::hashCode"
	Level  int    // 1 to 3 for the quick compiler, 4 for the optimising one
	OSR    bool   // it is entered in a running loop
}

// Compilation says that compiled code is ready.
type Compilation struct {
	Code
	Bytes   int // of machine code
	Elapsed time.Duration
}

// Deoptimization says that a speculation has failed, and a running frame has moved to the interpreter.
type Deoptimization struct {
	Code
	Reason string // such as "unstable_if" or "class_check"
	At     string // the method that made the speculation, which may have been inlined
	BCI    int
}

// Invalidation says that compiled code takes no new calls.
type Invalidation struct {
	Code
	Reason string // such as "not used" or "uncommon trap"
}

// Collection says that the garbage collector has run.
type Collection struct {
	Full          bool
	Cause         string
	Before, After int64 // bytes in use
	Pause         time.Duration
}

func (Compilation) isEvent()    {}
func (Deoptimization) isEvent() {}
func (Invalidation) isEvent()   {}
func (Collection) isEvent()     {}

func codeOf(c event.Compilation) Code { return Code{c.ID, c.Method.String(), c.Level, c.OSR} }

func subscribe(s *event.Stream, listen func(Event)) {
	const kinds = event.KindInstalled | event.KindDeoptimization | event.KindMadeNotEntrant | event.KindCollection
	s.Subscribe(kinds, func(_ time.Duration, e event.Event) {
		switch e := e.(type) {
		case event.Installed:
			listen(Compilation{codeOf(e.Compilation), e.CodeBytes, e.Elapsed})
		case event.Deoptimization:
			listen(Deoptimization{codeOf(e.Compilation), e.Reason, e.Frames[0].Method.String(), e.Frames[0].BCI})
		case event.MadeNotEntrant:
			listen(Invalidation{codeOf(e.Compilation), e.Reason})
		case event.Collection:
			listen(Collection{e.Full, e.Cause, int64(e.Before), int64(e.After), e.Pause})
		}
	})
}

// Stats are a VM's figures at one moment. Sizes are in bytes, and counts run from its start.
type Stats struct {
	HeapUsed, HeapSize, HeapLimit     int64
	YoungCollections, FullCollections int
	CollectionTime                    time.Duration

	Compilations, Deoptimizations int64
	CompileTime                   time.Duration
	CodeSize                      int64

	Classes int
	Threads int // with those of the goroutines that have called lately

	// AbandonedCalls counts the calls that have returned as their context ended, and left Java code running. That is
	// their method, unless they were still loading its class or converting its arguments.
	// RunningAbandoned is how many of those still run.
	AbandonedCalls, RunningAbandoned int64
}

// Stats returns the VM's present figures.
func (m *VM) Stats(ctx context.Context) (stats Stats, err error) {
	err = m.call(ctx, func(w *worker) error {
		vm, heap := w.VM, w.VM.Heap.Usage()
		stats = Stats{
			HeapUsed:         int64(heap.Used()),
			HeapSize:         int64(min(heap.Capacity(), vm.Heap.Max)),
			HeapLimit:        int64(vm.Heap.Max),
			YoungCollections: vm.GC.Young.Count,
			FullCollections:  vm.GC.Full.Count,
			CollectionTime:   vm.GC.Young.Time + vm.GC.Full.Time,
			Compilations:     vm.Counters.Compilations.Load(),
			Deoptimizations:  vm.Counters.Traps.Load(),
			CompileTime:      time.Duration(vm.Counters.CompileTime.Load()),
			CodeSize:         int64(vm.Code.Usage().Used),
			Classes:          vm.Classes.Count(),
			Threads:          vm.ThreadCounts().Live,
			AbandonedCalls:   m.abandoned.ever.Load(),
			RunningAbandoned: m.abandoned.running.Load(),
		}
		return nil
	})
	return stats, err
}

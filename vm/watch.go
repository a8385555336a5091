//go:build linux

package vm

import (
	"context"
	"math"
	"sync"
	"time"
)

// A watch pokes a thread, over and over, once a context has ended.
type watch struct {
	done <-chan struct{}
	stop func() bool

	mu   sync.Mutex
	poke func() // nil once the watch has ended
}

const (
	pokeInterval = 250 * time.Microsecond
	// pollPokes is how many there are before Go's own preemption trips the poll anyway.
	pollPokes = 40
)

func startWatch(ctx context.Context, pokes int, poke func()) *watch {
	v := &watch{done: ctx.Done(), poke: poke}
	v.stop = context.AfterFunc(ctx, func() {
		for n := 0; n < pokes && v.pokeOnce(); n++ {
			time.Sleep(pokeInterval)
		}
	})
	return v
}

// watchToAbort must be ended with the call.
func (w *worker) watchToAbort(ctx context.Context) *watch {
	return startWatch(ctx, math.MaxInt, w.Abort.Poke)
}

// watchToPoll has compiled code poll when the present call is to be given up.
func (w *worker) watchToPoll() {
	if !w.watch.isFor(w.cancelled) {
		w.watch.end()
		w.watch = startWatch(w.ctx, pollPokes, func() {
			if w.InJava() {
				w.Arm()
			}
		})
	}
}

func (v *watch) isFor(done <-chan struct{}) bool { return v != nil && v.done == done }

func (v *watch) pokeOnce() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.poke != nil {
		v.poke()
	}
	return v.poke != nil
}

func (v *watch) end() {
	if v != nil && !v.stop() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.poke = nil
	}
}

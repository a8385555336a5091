//go:build linux

package vm

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/thread"
)

// A goroutineState is what a VM knows of one goroutine. Only that goroutine uses it, but for the first two fields.
type goroutineState struct {
	goroutine thread.Goroutine
	own       atomic.Pointer[logicalThread] // its Java thread, or nil

	session *session // of the innermost WithThread that it runs
	// active is the worker whose callback or call it is in. A call that it makes meanwhile is nested, and stays on
	// that Java thread, with its monitors and thread locals.
	active *worker
	errand *errand // that it runs, and whose worker is active, unless a nested call has borrowed that
	// abandonedDone is closed when the nested call that it has last abandoned has ended.
	abandonedDone <-chan struct{}

	// The last context, which the next call mostly shares, and what was found in it.
	ctx     context.Context
	done    <-chan struct{}
	options callOptions
}

// A goroutineTable finds the state of the calling goroutine.
type goroutineTable struct {
	ids    thread.Goroutines
	recent [1 << recentBits]atomic.Pointer[goroutineState]

	mu      sync.Mutex
	byPlace map[uintptr]*goroutineState
	sweepAt int // the size at which to look for goroutines that have ended
}

const (
	recentBits  = 10
	goldenRatio = 0x9e3779b97f4a7c15 // a multiplier that spreads addresses over the high bits
)

func (table *goroutineTable) recentOf(g thread.Goroutine) *atomic.Pointer[goroutineState] {
	return &table.recent[uint64(g.Place())*goldenRatio>>(64-recentBits)]
}

// findQuickly is the common case of find, and returns nil otherwise.
func (table *goroutineTable) findQuickly() *goroutineState {
	g := table.ids.Current()
	if s := table.recentOf(g).Load(); s != nil && s.goroutine == g {
		return s
	}
	return nil
}

func (table *goroutineTable) find() (*goroutineState, error) {
	if s := table.findQuickly(); s != nil {
		return s, nil
	}
	if err := table.ids.Prepare(); err != nil {
		return nil, fmt.Errorf("vm: %w", err)
	}
	g := table.ids.Current()
	table.mu.Lock()
	defer table.mu.Unlock()
	s := table.byPlace[g.Place()]
	if s == nil || s.goroutine != g {
		s = table.add(g, s)
	}
	table.recentOf(g).Store(s)
	return s, nil
}

// isInCall reports whether the calling goroutine is within a call or a callback.
func (table *goroutineTable) isInCall() bool {
	g := table.ids.Current()
	table.mu.Lock()
	defer table.mu.Unlock()
	s := table.byPlace[g.Place()]
	return s != nil && s.goroutine == g && s.active != nil
}

// add makes a state, in the place of any that a goroutine which has ended had.
func (table *goroutineTable) add(g thread.Goroutine, earlier *goroutineState) *goroutineState {
	if len(table.byPlace) >= table.sweepAt {
		table.sweep()
	}
	s, own := &goroutineState{goroutine: g}, &logicalThread{goroutine: g}
	if earlier != nil {
		own.follow(earlier.own.Load())
	}
	s.own.Store(own)
	table.byPlace[g.Place()] = s
	return s
}

func (table *goroutineTable) sweep() {
	if table.byPlace == nil {
		table.byPlace = map[uintptr]*goroutineState{}
	}
	maps.DeleteFunc(table.byPlace, func(_ uintptr, s *goroutineState) bool { return table.ids.HasEnded(s.goroutine) })
	table.sweepAt = 2*len(table.byPlace) + 64
}

// noteContext fills in what s knows of a call's context.
func (s *goroutineState) noteContext(ctx context.Context, m *VM) {
	if isSame(ctx, s.ctx) {
		return
	}
	s.ctx, s.done, s.options = ctx, m.callContext(ctx).Done(), optionsOf(ctx)
	if s.done == m.lifetime.Done() { // Close ends the call itself
		s.done = nil
	}
}

// ownThread returns the goroutine's own Java thread.
func (s *goroutineState) ownThread() *logicalThread {
	own := s.own.Load()
	if own == nil {
		own = &logicalThread{goroutine: s.goroutine}
		s.own.Store(own)
	}
	return own
}

// sessionIn returns the session that a context's options ask for, or nil. One that waits for a callback serves only the
// callback's own goroutine, which may be waiting for the others.
func (s *goroutineState) sessionIn(options callOptions, m *VM) *session {
	session := options.session.liveIn(m)
	if session != nil && session == options.waiting && !s.isNested(session) {
		return nil
	}
	return session
}

// isNested reports whether a call in a session, or in none, stays on the active worker. One from a thread that Java
// started does, unless the session is the callback's own: the session's call may be waiting for that thread.
func (s *goroutineState) isNested(session *session) bool {
	switch {
	case s.active == nil || session == nil:
		return s.active != nil
	case s.active.owner == nil:
		return session != s.session
	}
	return s.active.owner == &session.logicalThread
}

// awaitAbandoned reports whether the active worker is the goroutine's to use, before done is closed.
func (s *goroutineState) awaitAbandoned(done <-chan struct{}) bool {
	if s.abandonedDone == nil {
		return true
	}
	select {
	case <-s.abandonedDone:
		s.abandonedDone = nil
		return true
	case <-done:
		return false
	}
}

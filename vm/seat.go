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

// A seat is what a VM knows of one goroutine. Only that goroutine uses it, but for the first two fields.
type seat struct {
	goroutine thread.Goroutine
	own       atomic.Pointer[identity] // its Java thread, or nil

	scope *session // of the innermost WithThread that it runs
	// active is the worker whose callback or call it is in. A call that it makes meanwhile is nested, and stays on
	// that Java thread, with its monitors and thread locals.
	active *worker
	// straggler is closed when the nested call that it has last abandoned has ended.
	straggler <-chan struct{}

	// The last context, which the next call mostly shares, and what was found in it.
	ctx    context.Context
	done   <-chan struct{}
	traits traits
}

// seats finds the seat of the calling goroutine.
type seats struct {
	goroutines thread.Goroutines
	recent     [1 << recentBits]atomic.Pointer[seat]

	mu      sync.Mutex
	byPlace map[uintptr]*seat
	sweepAt int // the size at which to look for goroutines that have ended
}

const (
	recentBits  = 10
	goldenRatio = 0x9e3779b97f4a7c15 // a multiplier that spreads addresses over the high bits
)

func (ss *seats) recentOf(g thread.Goroutine) *atomic.Pointer[seat] {
	return &ss.recent[uint64(g.Place())*goldenRatio>>(64-recentBits)]
}

// findQuickly is the common case of find, and returns nil otherwise.
func (ss *seats) findQuickly() *seat {
	g := ss.goroutines.Current()
	if s := ss.recentOf(g).Load(); s != nil && s.goroutine == g {
		return s
	}
	return nil
}

func (ss *seats) find() (*seat, error) {
	if s := ss.findQuickly(); s != nil {
		return s, nil
	}
	if err := ss.goroutines.Prepare(); err != nil {
		return nil, fmt.Errorf("vm: %w", err)
	}
	g := ss.goroutines.Current()
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.byPlace[g.Place()]
	if s == nil || s.goroutine != g {
		s = ss.add(g, s)
	}
	ss.recentOf(g).Store(s)
	return s, nil
}

// isInCall reports whether the calling goroutine is within a call or a callback.
func (ss *seats) isInCall() bool {
	g := ss.goroutines.Current()
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.byPlace[g.Place()]
	return s != nil && s.goroutine == g && s.active != nil
}

// add makes a seat, in the place of any that a goroutine which has ended had.
func (ss *seats) add(g thread.Goroutine, earlier *seat) *seat {
	if len(ss.byPlace) >= ss.sweepAt {
		ss.sweep()
	}
	s, own := &seat{goroutine: g}, &identity{goroutine: g}
	if earlier != nil {
		own.follow(earlier.own.Load())
	}
	s.own.Store(own)
	ss.byPlace[g.Place()] = s
	return s
}

func (ss *seats) sweep() {
	if ss.byPlace == nil {
		ss.byPlace = map[uintptr]*seat{}
	}
	maps.DeleteFunc(ss.byPlace, func(_ uintptr, s *seat) bool { return ss.goroutines.HasEnded(s.goroutine) })
	ss.sweepAt = 2*len(ss.byPlace) + 64
}

// look fills in what the seat knows of a call's context.
func (s *seat) look(ctx context.Context, m *VM) {
	if isSame(ctx, s.ctx) {
		return
	}
	s.ctx, s.done, s.traits = ctx, ctx.Done(), traitsOf(ctx)
	if s.done == m.lifetime.Done() { // Close ends the call itself
		s.done = nil
	}
}

// identity returns the goroutine's own Java thread.
func (s *seat) identity() *identity {
	own := s.own.Load()
	if own == nil {
		own = &identity{goroutine: s.goroutine}
		s.own.Store(own)
	}
	return own
}

// isNested reports whether a call in a session, or in none, stays on the active worker. One from a thread that Java
// started does, unless the session is the callback's own: the session's call may be waiting for that thread.
func (s *seat) isNested(session *session) bool {
	switch {
	case s.active == nil || session == nil:
		return s.active != nil
	case s.active.owner == nil:
		return session != s.scope
	}
	return s.active.owner == &session.identity
}

// awaitStraggler reports whether the active worker is the goroutine's to use, before done is closed.
func (s *seat) awaitStraggler(done <-chan struct{}) bool {
	if s.straggler == nil {
		return true
	}
	select {
	case <-s.straggler:
		s.straggler = nil
		return true
	case <-done:
		return false
	}
}

//go:build linux

package vm

import (
	"context"
	"errors"
	"sync/atomic"
	"unsafe"
)

// An ending says what happens to the Java code of a call whose context ends.
type ending int

const (
	runningOn ending = iota
	interrupting
	aborting
)

// Interrupting returns a context whose end also interrupts the Java thread of a call, as Thread.interrupt does.
// The call returns at once either way. The interrupt waits while the VM loads or initialises a class.
//
// Java closes a channel whose thread is interrupted, which ruins a database or an index that shares it.
func Interrupting(ctx context.Context) context.Context { return withEnding(ctx, interrupting) }

// Aborting returns a context whose end stops the Java code of a call, which then returns the context's error.
// Its finally blocks run, its catch clauses do not, and its monitors are released. A class's initialiser or a loader
// is not stopped: the call then returns after 50 ms, and its Java code is stopped once that has ended.
//
// That can leave shared objects half changed, and commit half a transaction. It is for code that shares no state.
func Aborting(ctx context.Context) context.Context { return withEnding(ctx, aborting) }

// callOptions are what a context says about calls.
type callOptions struct {
	ending  ending
	session *session // the innermost
	waiting *session // the one whose call waits for the callback that has got the context
}

type optionsKey struct{}

func optionsOf(ctx context.Context) callOptions {
	t, _ := ctx.Value(optionsKey{}).(callOptions)
	return t
}

func withEnding(ctx context.Context, e ending) context.Context {
	t := optionsOf(ctx)
	t.ending = e
	return context.WithValue(ctx, optionsKey{}, t)
}

var errNilContext = errors.New("vm: the context is nil")

// isSame compares the identities of two contexts. Unlike ==, it calls nothing and cannot panic.
func isSame(a, b context.Context) bool {
	type words struct{ table, data unsafe.Pointer }
	return *(*words)(unsafe.Pointer(&a)) == *(*words)(unsafe.Pointer(&b))
}

// A session is the Java thread of a WithThread.
type session struct {
	logicalThread
	vm     *VM
	outer  *session      // of another VM
	turn   chan struct{} // full while a call has the thread
	isOver atomic.Bool
}

// liveIn returns the innermost session of a VM that is not over, or nil.
func (s *session) liveIn(m *VM) *session {
	for s != nil && (s.vm != m || s.isOver.Load()) {
		s = s.outer
	}
	return s
}

// WithThread runs fn with a new Java thread, which ends afterwards. That thread runs the calls that fn makes, and those
// that any goroutine makes with fn's context, one at a time. If ctx has such a thread already, fn shares it.
//
// Use it for locks, transactions and thread locals that must outlast a timeout or pass between goroutines.
// If a call is cancelled and its Java code runs on, the next one waits for that. A goroutine that gets the context of
// a callback calls on a thread of its own, since the callback has this one.
func (m *VM) WithThread(ctx context.Context, fn func(ctx context.Context) error) error {
	if ctx == nil {
		return errNilContext
	}
	here, err := m.goroutines.find()
	if err != nil {
		return err
	}
	t := optionsOf(ctx)
	s := here.sessionIn(t, m)
	if s == nil {
		s = &session{vm: m, outer: t.session, turn: make(chan struct{}, 1)}
		defer s.end()
		t.session = s
		ctx = context.WithValue(ctx, optionsKey{}, t)
	}
	outer := here.session
	defer func() { here.session = outer }()
	here.session = s
	return fn(ctx)
}

// end retires the thread once its last call has ended, but does not wait for that.
func (s *session) end() {
	s.isOver.Store(true)
	retire := func() {
		s.vm.retire(&s.logicalThread)
		<-s.turn
	}
	select {
	case s.turn <- struct{}{}:
		retire()
	default:
		go func() {
			s.turn <- struct{}{}
			retire()
		}()
	}
}

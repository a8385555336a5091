package jdbc

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/moka/moka/vm"
)

// detached is the context of every call into Java. It never ends, so no call is abandoned, interrupted or aborted.
func detached() context.Context { return context.Background() }

// A session is a Session of the Java half, and what its failures imply. Only its connection's worker uses it, but for
// the atomic fields.
type session struct {
	object   atomic.Pointer[vm.Object] // nil until it has connected
	isBroken atomic.Bool

	decoder decoder

	inTransaction bool
	hasFailed     bool  // a call has, since the last reset or the start of the transaction
	rolledBackBy  error // the failure after which the transaction cannot be trusted to be whole
}

func invoke[T any](s *session, method string, args ...any) (T, error) {
	result, err := vm.Call[T](detached(), s.object.Load(), method, args...)
	if err != nil {
		err = asError(err)
		s.noteFailure(err)
	}
	return result, err
}

func (s *session) call(method string, args ...any) error {
	_, err := invoke[vm.Void](s, method, args...)
	return err
}

// invokeStatement is invoke for a method that runs SQL. Once the database has rolled back, that would silently start
// a second transaction, with the later half of the work.
func invokeStatement[T any](s *session, method string, args ...any) (none T, err error) {
	if s.rolledBackBy != nil {
		return none, rolledBack(s.rolledBackBy)
	}
	return invoke[T](s, method, args...)
}

func (s *session) noteFailure(err error) {
	s.hasFailed = true
	e, isSQL := err.(*Error)
	isLost := isSQL && e.isOfClass(connectionException)
	if isLost {
		s.isBroken.Store(true)
	}
	// Nothing is known of the transaction after a failure such as OutOfMemoryError.
	endsTransaction := !isSQL || isLost || e.isOfClass(transactionRollback)
	if s.inTransaction && endsTransaction && s.rolledBackBy == nil {
		s.rolledBackBy = err
	}
}

// require is call for a method without which the connection is of no more use.
func (s *session) require(method string, args ...any) error {
	err := s.call(method, args...)
	if err != nil {
		s.isBroken.Store(true)
	}
	return err
}

func (s *session) reset(wasIdle bool) error {
	askDatabase := wasIdle || s.hasFailed
	s.hasFailed = false
	return s.require("reset", askDatabase)
}

func (s *session) begin(isolation int, readOnly bool) error {
	if err := s.call("begin", isolation, readOnly); err != nil {
		s.rollBack()
		return err
	}
	s.inTransaction, s.hasFailed = true, false
	return nil
}

func (s *session) commit() error {
	if s.hasFailed && s.rolledBackBy == nil {
		s.rolledBackBy = s.call("checkTransaction")
	}
	if _, err := invokeStatement[vm.Void](s, "commit"); err != nil {
		s.rollBack()
		return err
	}
	s.inTransaction = false
	s.require("endTransaction") // the commit stands, whatever happens here
	return nil
}

func (s *session) rollBack() error {
	s.inTransaction, s.rolledBackBy = false, nil
	if err := s.require("rollBackAny"); err != nil {
		return err
	}
	return s.require("endTransaction")
}

// cancel may be called from any goroutine. A JDBC driver need not support it.
func (s *session) cancel() {
	if object := s.object.Load(); object != nil {
		vm.Call[vm.Void](detached(), object, "cancel")
	}
}

// stopFetching may be called from any goroutine.
func (s *session) stopFetching(cursor int64) {
	vm.Call[vm.Void](detached(), s.object.Load(), "stopFetching", cursor) // if it fails, so do the fetches
}

// close does nothing to a nil session.
func (s *session) close() error {
	if s == nil {
		return nil
	}
	defer s.object.Load().Release()
	if err := s.call("close"); !errors.Is(err, vm.ErrClosed) {
		return err
	}
	return nil
}

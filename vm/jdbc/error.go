package jdbc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/moka/moka/vm"
)

// An Error is a java.sql.SQLException.
type Error struct {
	Message    string
	SQLState   string // such as "23505"; empty if the JDBC driver gives none
	VendorCode int
	// Exception has the Java class, stack and causes.
	Exception *vm.Exception
}

func (e *Error) Error() string {
	if e.SQLState == "" {
		return "jdbc: " + e.Message
	}
	return fmt.Sprintf("jdbc: %s (SQLSTATE %s)", e.Message, e.SQLState)
}

// Unwrap returns e.Exception.
func (e *Error) Unwrap() error {
	if e.Exception == nil {
		return nil
	}
	return e.Exception
}

// ErrRolledBack is the error of using or committing a transaction that a timeout or a failure has rolled back.
// The cause is wrapped beside it.
var ErrRolledBack = errors.New("jdbc: the transaction has been rolled back")

func rolledBack(cause error) error { return fmt.Errorf("%w: %w", ErrRolledBack, cause) }

// The first two characters of an SQLSTATE are its class.
const (
	connectionException = "08"
	transactionRollback = "40"
)

func (e *Error) isOfClass(class string) bool { return strings.HasPrefix(e.SQLState, class) }

// asError turns an SQLException into an *Error, and returns any other error as it is.
func asError(err error) error {
	thrown, ok := errors.AsType[*vm.Exception](err)
	if !ok {
		return err
	}
	if isSQL, _ := thrown.Object.InstanceOf(detached(), "java.sql.SQLException"); !isSQL {
		return err
	}
	e := &Error{Message: thrown.Message, Exception: thrown}
	// A getter that fails must not hide the exception.
	if state, _ := vm.Call[*string](detached(), thrown.Object, "getSQLState"); state != nil {
		e.SQLState = *state
	}
	e.VendorCode, _ = vm.Call[int](detached(), thrown.Object, "getErrorCode")
	return e
}

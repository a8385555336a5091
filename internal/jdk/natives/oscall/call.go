// Package oscall is what the native methods that reach the operating system share:
// reading arguments, leaving the Java state, and turning Go errors into exceptions.
//
// Inside Block and its kin, a method may read its primitive arguments and native memory,
// but no object: the collector may be moving them.
package oscall

import (
	"bytes"
	"math"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A Call is one call of a native method.
type Call struct {
	rt.Args
	Thread   *rt.Thread
	encoding string
}

// A Func is the body of a native method. An Exception is thrown as it says, what
// Thread.Err returned is thrown again, and any other error becomes an IOException.
type Func func(c Call) (layout.Value, error)

// Native adapts f to the runtime. File names and other texts are in the given encoding.
func (f Func) Native(encoding string) rt.Native {
	if f == nil {
		return nil
	}
	return func(t *rt.Thread, a rt.Args) layout.Value {
		defer t.Files.ReleaseFrom(len(t.Files))
		result, err := f(Call{a, t, encoding})
		if err == nil {
			return result
		}
		if _, fromJava := err.(class.Thrown); fromJava {
			return t.Fail(err)
		}
		e, isException := err.(Exception)
		if err == host.ErrNoThread {
			e = Exception{binding.OutOfMemoryError, err.Error()}
		} else if !isException {
			e = Exception{binding.IOException, errno.Describe(err)}
		}
		var message layout.Ref
		if e.Message != "" {
			message = t.NewString(e.Message)
		}
		return t.ThrowObject(t.NewAs(e.Class, binding.NewThrowableWithMessage, layout.RefValue(message)))
	}
}

// MapErrors returns f with the kernel's errors translated.
func (f Func) MapErrors(translate func(Call, errno.Number) error) Func {
	if f == nil {
		return nil
	}
	return func(c Call) (layout.Value, error) {
		result, err := f(c)
		if number, ok := err.(errno.Number); ok {
			err = translate(c, number)
		}
		return result, err
	}
}

// An Exception is an error that names the boot class to throw. An empty message is null.
type Exception struct{ Class, Message string }

func (e Exception) Error() string { return e.Class + ": " + e.Message }

// Failure returns an exception whose message also says what was tried.
func Failure(class string, err error, attempt string) Exception {
	return Exception{class, errno.Describe(err) + " (" + attempt + ")"}
}

// Nothing is the body of a method that has nothing to do on Linux.
func Nothing(Call) (layout.Value, error) { return 0, nil }

// First returns the first body that one of the finders has for a method, or nil.
func First(method binding.Method, finders ...func(binding.Method) Func) Func {
	for _, find := range finders {
		if body := find(method); body != nil {
			return body
		}
	}
	return nil
}

// Constant returns the body of a method that reports a fact of the platform.
func Constant(v layout.Value) Func {
	return func(Call) (layout.Value, error) { return v, nil }
}

type integer interface {
	~int | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Int returns the low 32 bits of n as a Java int.
func Int[T integer](n T) layout.Value { return layout.IntValue(int32(n)) }

// Long returns n as a Java long.
func Long[T integer](n T) layout.Value { return layout.LongValue(int64(n)) }

// Count returns the Java int that is nearest to n and not negative.
func Count(n int64) layout.Value { return Int(min(max(n, 0), math.MaxInt32)) }

// Host returns the VM's share of the operating system.
func (c Call) Host() *host.Host { return c.Thread.VM.Host }

// Address returns the native memory that argument i points to.
func (c Call) Address(i int) layout.Addr { return layout.Addr(c.Long(i)) }

// Buffer returns the native memory whose address is argument i, and whose length is the next.
func (c Call) Buffer(i int) []byte {
	if c.Int(i+1) == 0 {
		return nil
	}
	return c.Address(i).Bytes(int(c.Int(i + 1)))
}

// CString returns the NUL-terminated string that argument i points to.
func (c Call) CString(i int) string {
	start := c.Address(i)
	if start == 0 {
		return ""
	}
	end := start
	for *end.Uint8() != 0 {
		end++
	}
	return string(start.Bytes(int(end - start)))
}

// UpToNUL returns the string at the start of b, which ends at a NUL if there is one.
func UpToNUL(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}

// The views of an array argument last until objects may move.

func (c Call) Bytes(i int) []byte  { return c.Thread.Mem.Bytes(c.Ref(i)) }
func (c Call) Ints(i int) []int32  { return c.Thread.Mem.Ints(c.Ref(i)) }
func (c Call) Longs(i int) []int64 { return c.Thread.Mem.Longs(c.Ref(i)) }

// Package libc reaches the process's C library, if the program has been linked with one.
//
// Package vm/native does that linking, and registers itself here. Nothing else depends on it, so a program that does
// not import it stays static.
package libc

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

// A Linker is the way to the C library.
type Linker interface {
	// Symbol returns the address of a function of the library's, or zero.
	Symbol(name string) uintptr
	// Call calls one that neither blocks for long nor calls back.
	Call(function uintptr, args ...uintptr) uintptr
	// Callback returns a C function that any thread may call. It is never freed.
	Callback(func(uintptr) uintptr) uintptr
}

// The C library belongs to the process.
var process struct {
	linker Linker
	once   sync.Once
	c      *Library
	err    error

	usualStack layout.Addr // the size that FitLimits has lowered, if it has
}

// Register is for an init function to call.
func Register(l Linker) { process.linker = l }

// IsLinked reports whether the program has a C library.
func IsLinked() bool { return process.linker != nil }

// ErrStatic says that it has none.
var ErrStatic = errors.New("this program was built without native libraries: " +
	`a Go program imports "github.com/moka/moka/vm/native" for them, ` +
	"and the command has them unless it is the static build")

// A Library is the C library. Its fields are functions that may run the code of other libraries, or that generated
// code calls.
type Library struct {
	Dlopen, Dlsym, Dlclose, Dlerror   layout.Addr
	GetSpecific, Malloc, Free, Memcpy layout.Addr
	Fprintf, Vfprintf, Vsnprintf      layout.Addr

	linker                                           Linker
	dladdr, errnoLocation, exit, fflush              layout.Addr
	keyCreate, keyDelete, setSpecific                layout.Addr
	self, getAttributes, getStack, destroyAttributes layout.Addr

	images atomic.Int32 // counts the calls of LoadImage
}

// Open returns the C library.
func Open() (*Library, error) {
	if !IsLinked() {
		return nil, ErrStatic
	}
	process.once.Do(func() {
		c := &Library{linker: process.linker}
		for name, function := range map[string]*layout.Addr{
			"dlopen": &c.Dlopen, "dlsym": &c.Dlsym, "dlclose": &c.Dlclose, "dlerror": &c.Dlerror, "dladdr": &c.dladdr,
			"malloc": &c.Malloc, "free": &c.Free, "memcpy": &c.Memcpy,
			"fprintf": &c.Fprintf, "vfprintf": &c.Vfprintf, "vsnprintf": &c.Vsnprintf,
			"__errno_location": &c.errnoLocation, "exit": &c.exit, "fflush": &c.fflush,
			"pthread_key_create": &c.keyCreate, "pthread_key_delete": &c.keyDelete,
			"pthread_getspecific": &c.GetSpecific, "pthread_setspecific": &c.setSpecific,
			"pthread_self": &c.self, "pthread_getattr_np": &c.getAttributes,
			"pthread_attr_getstack": &c.getStack, "pthread_attr_destroy": &c.destroyAttributes,
		} {
			*function = c.Symbol(name)
			if *function == 0 {
				process.err = fmt.Errorf("the C library has no function %s", name)
			}
		}
		if process.err == nil && process.usualStack != 0 {
			c.swapStackSize(process.usualStack)
		}
		process.c = c
	})
	return process.c, process.err
}

// Exit ends the process as C's exit does, if Open has been called: the libraries' handlers run, and their streams are
// flushed. Otherwise it returns. No other goroutine may be in Open.
func Exit(status int) {
	if c := process.c; c != nil && process.err == nil {
		c.call(c.exit, layout.Addr(status))
	}
}

// Symbol returns the address of a function, or zero.
func (c *Library) Symbol(name string) layout.Addr { return layout.Addr(c.linker.Symbol(name)) }

// Callback returns a C function for f. It is never freed.
func (c *Library) Callback(f func(layout.Addr) layout.Addr) layout.Addr {
	return layout.Addr(c.linker.Callback(func(arg uintptr) uintptr { return uintptr(f(layout.Addr(arg))) }))
}

func (c *Library) call(function layout.Addr, args ...layout.Addr) layout.Addr {
	plain := unsafe.Slice((*uintptr)(unsafe.Pointer(unsafe.SliceData(args))), len(args))
	return layout.Addr(c.linker.Call(uintptr(function), plain...))
}

// Allocate returns zeroed memory of C's, or zero.
func (c *Library) Allocate(size int) layout.Addr {
	at := c.call(c.Malloc, layout.Addr(size))
	if at != 0 {
		clear(at.Bytes(size))
	}
	return at
}

// withScratch lends f memory for a function's results, unless there is none.
func (c *Library) withScratch(f func(layout.Addr) error) error {
	const size = 256 // a pthread_attr_t takes 64
	at := c.Allocate(size)
	if at == 0 {
		return unix.ENOMEM
	}
	defer c.call(c.Free, at)
	return f(at)
}

// status turns the result of a pthread function into an error.
func status(result layout.Addr) error {
	if int32(result) != 0 {
		return unix.Errno(int32(result))
	}
	return nil
}

// AdoptLocale gives C the locale that the environment names, as the JDK does.
func (c *Library) AdoptLocale() {
	const all = 6                                         // LC_ALL
	_ = c.withScratch(func(emptyName layout.Addr) error { // with no memory, it stays the C locale
		c.callByName("setlocale", all, emptyName)
		return nil
	})
}

// Flush writes what C's streams have buffered.
func (c *Library) Flush() { c.call(c.fflush, 0) }

// A Key names a value that each kernel thread has for itself.
type Key uint32

// NewKey returns a key. A thread that ends with a value for it passes that to the destructor.
func (c *Library) NewKey(destructor layout.Addr) (key Key, err error) {
	err = c.withScratch(func(at layout.Addr) error {
		err := status(c.call(c.keyCreate, at, destructor))
		key = Key(*at.Uint32())
		return err
	})
	return key, err
}

// DeleteKey frees a key, and runs no destructor.
func (c *Library) DeleteKey(key Key) { c.call(c.keyDelete, layout.Addr(key)) }

// The callers of these four are locked to their kernel threads.

// Specific returns the thread's value for a key.
func (c *Library) Specific(key Key) layout.Addr { return c.call(c.GetSpecific, layout.Addr(key)) }

// SetSpecific sets the thread's value for a key.
func (c *Library) SetSpecific(key Key, value layout.Addr) error {
	return status(c.call(c.setSpecific, layout.Addr(key), value))
}

// Errno returns the address of the thread's errno.
func (c *Library) Errno() layout.Addr { return c.call(c.errnoLocation) }

// Stack returns the bounds of the stack that the thread has started with.
func (c *Library) Stack() (low, high layout.Addr, err error) {
	err = c.withScratch(func(at layout.Addr) error {
		start, size, attributes := at, at+8, at+16
		if err := status(c.call(c.getAttributes, c.call(c.self), attributes)); err != nil {
			return err
		}
		defer c.call(c.destroyAttributes, attributes)
		err := status(c.call(c.getStack, attributes, start, size))
		low, high = *start.Addr(), *start.Addr()+*size.Addr()
		return err
	})
	return low, high, err
}

// A Location is an address as the dynamic loader knows it. Symbol is the nearest exported one before it, if any.
type Location struct {
	File, Symbol           string
	FileStart, SymbolStart layout.Addr
}

// Locate reports whether an address lies in a library, and where.
func (c *Library) Locate(address layout.Addr) (l Location, found bool) {
	_ = c.withScratch(func(at layout.Addr) error { // with no memory, nothing is found
		found = int32(c.call(c.dladdr, address, at)) != 0
		info := layout.Slice[layout.Addr](at, 4)
		l = Location{File: String(info[0]), FileStart: info[1], Symbol: String(info[2]), SymbolStart: info[3]}
		return nil
	})
	return l, found
}

// View returns the C string at an address, for as long as that stays unchanged.
func View(at layout.Addr) string {
	length := 0
	for {
		const block = 64 // within one page
		start := at + layout.Addr(length)
		rest := start.Bytes(block - int(start%block))
		if i := bytes.IndexByte(rest, 0); i >= 0 {
			return layout.Text(at.Bytes(length + i))
		}
		length += len(rest)
	}
}

// String returns a copy of the C string at an address, or "" for NULL.
func String(at layout.Addr) string {
	if at == 0 { // Go takes a pointer made from an address never to be nil, and drops the callee's own test
		return ""
	}
	return unix.BytePtrToString(at.Uint8())
}

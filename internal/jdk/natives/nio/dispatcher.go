package nio

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// transferMethod returns one of the four methods that every dispatcher has.
// A read of nothing gives atEnd.
func transferMethod(name string, atEnd int) oscall.Func {
	switch name {
	case "read0":
		return transfer(atEnd, func(c oscall.Call, f *host.File) (int, error) { return f.Read(c.Thread, c.Buffer(1)) })
	case "readv0":
		return transfer(atEnd, func(c oscall.Call, f *host.File) (int, error) { return f.Read(c.Thread, vector(c)...) })
	case "write0":
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) { return f.Write(c.Thread, c.Buffer(1)) })
	case "writev0":
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) { return f.Write(c.Thread, vector(c)...) })
	}
	return nil
}

// transfer makes a method of a call on the FileDescriptor that is the first argument.
func transfer(ifNothing int, call func(oscall.Call, *host.File) (int, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		f := c.File(0)
		return c.Status(func() (int, error) {
			n, err := call(c, f)
			return cmp.Or(n, ifNothing), err
		})
	}
}

// vector returns the buffers of an array of struct iovec.
func vector(c oscall.Call) [][]byte {
	type iovec struct {
		start  layout.Addr
		length int
	}
	buffers := make([][]byte, c.Int(2))
	for i, v := range layout.Slice[iovec](c.Address(1), len(buffers)) {
		buffers[i] = v.start.Bytes(v.length)
	}
	return buffers
}

func socketMethod(name string) oscall.Func {
	method := transferMethod(name, oscall.EndOfFile)
	if !strings.HasPrefix(name, "read") {
		return method
	}
	return method.MapErrors(func(_ oscall.Call, errno unix.Errno) error {
		if errno == unix.ECONNRESET || errno == unix.EPIPE {
			return oscall.Exception{Class: "sun/net/ConnectionResetException", Message: "Connection reset"}
		}
		return errno
	})
}

func datagramMethod(name string) oscall.Func {
	if name == "dup0" {
		return func(c oscall.Call) (layout.Value, error) {
			return 0, c.File(1).Replace(c.File(0))
		}
	}
	return transferMethod(name, oscall.EndOfFile).MapErrors(func(_ oscall.Call, errno unix.Errno) error {
		if errno == unix.ECONNREFUSED {
			return oscall.Exception{Class: "java/net/PortUnreachableException"}
		}
		return errno
	})
}

func closingMethod(name string) oscall.Func {
	switch name {
	case "init":
		return oscall.Nothing
	case "close0":
		return oscall.CloseDescriptor
	case "preClose0":
		return preClose
	case "supportPendingSignals0": // a wake reaches only a thread that is waiting
		return oscall.Constant(layout.BoolValue(false))
	case "current0":
		return func(c oscall.Call) (layout.Value, error) { return oscall.Long(c.Thread.WakeID()), nil }
	case "signal0":
		return func(c oscall.Call) (layout.Value, error) {
			c.Host().Wake(c.Long(0))
			return 0, nil
		}
	}
	return nil
}

// preClose closes a file but keeps its number taken, by a socket whose peer is gone.
func preClose(c oscall.Call) (layout.Value, error) {
	f := c.File(0)
	return 0, c.Block(func() error {
		dead, err := c.Host().DeadEnd()
		if err != nil {
			return err
		}
		return f.Replace(c.Hold(dead))
	})
}

func utilityMethod(name string) oscall.Func {
	switch name {
	case "initIDs":
		return oscall.Nothing
	case "iovMax": // UIO_MAXIOV
		return oscall.Constant(1024)
	case "writevMax":
		return oscall.Constant(math.MaxInt32)
	case "fdLimit":
		return func(c oscall.Call) (layout.Value, error) {
			var limit unix.Rlimit
			err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
			return oscall.Int(min(limit.Max, math.MaxInt32)), err
		}
	case "fdVal":
		return func(c oscall.Call) (layout.Value, error) { return c.Object(0).Get("fd"), nil }
	case "setfdVal":
		return func(c oscall.Call) (layout.Value, error) {
			c.Object(0).Set("fd", oscall.Int(c.FD(1)))
			return 0, nil
		}
	case "configureBlocking":
		return func(c oscall.Call) (layout.Value, error) { return 0, c.File(0).SetBlocking(c.Bool(1)) }
	case "makePipe":
		return makePipe
	case "write1":
		return func(c oscall.Call) (layout.Value, error) {
			return c.Status(func() (int, error) { return c.Hold(c.FD(0)).Write(c.Thread, []byte{byte(c.Int(1))}) })
		}
	case "drain1":
		return func(c oscall.Call) (layout.Value, error) {
			n, err := c.Status(func() (int, error) { return c.Hold(c.FD(0)).Read(c.Thread, make([]byte, 1)) })
			if n.Int() == oscall.Unavailable {
				n = 0
			}
			return n, err
		}
	case "drain":
		return drain
	}
	return nil
}

// makePipe returns the reading end in the high half.
func makePipe(c oscall.Call) (layout.Value, error) {
	if _, err := c.Host().DeadEnd(); err != nil {
		return 0, err
	}
	r, w, err := c.Host().Pipe()
	if err != nil {
		return 0, err
	}
	return oscall.Long(r)<<32 | oscall.Long(w), cmp.Or(c.Hold(r).SetBlocking(c.Bool(0)), c.Hold(w).SetBlocking(c.Bool(0)))
}

// drain empties a descriptor without waiting, and reports whether it held anything.
func drain(c oscall.Call) (layout.Value, error) {
	var buffer [16]byte
	raw := c.Raw(0)
	for held := false; ; held = true {
		n, err := unix.Read(raw, buffer[:])
		if err == unix.EAGAIN {
			err = nil
		}
		if n < len(buffer) {
			return layout.BoolValue(held || n > 0), err
		}
	}
}

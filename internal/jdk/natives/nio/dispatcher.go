package nio

import (
	"cmp"
	"math"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/rlimit"
	"github.com/moka/moka/internal/runtime/layout"
)

// transferMethod returns the methods that read and write, which the three kinds of dispatcher have alike.
func transferMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.ChannelRead:
		return transfer(oscall.EndOfFile, read)
	case binding.SocketRead:
		return receiving.orElse(transfer(oscall.EndOfFile, read).MapErrors(connectionReset))
	case binding.DatagramRead:
		return transfer(oscall.EndOfFile, read).MapErrors(portUnreachable)
	case binding.ChannelReadVector:
		return transfer(oscall.EndOfFile, readVector)
	case binding.SocketReadVector:
		return transfer(oscall.EndOfFile, readVector).MapErrors(connectionReset)
	case binding.DatagramReadVector:
		return transfer(oscall.EndOfFile, readVector).MapErrors(portUnreachable)
	case binding.ChannelWrite:
		return transfer(0, write)
	case binding.SocketWrite:
		return sending.orElse(transfer(0, write))
	case binding.DatagramWrite:
		return transfer(0, write).MapErrors(portUnreachable)
	case binding.ChannelWriteVector:
		return transfer(0, writeVector)
	case binding.SocketWriteVector:
		return sendingVector.orElse(transfer(0, writeVector))
	case binding.DatagramWriteVector:
		return transfer(0, writeVector).MapErrors(portUnreachable)
	}
	return nil
}

func read(c oscall.Call, f *host.File) (int, error)        { return f.Read(c.Thread, c.Buffer(1)) }
func readVector(c oscall.Call, f *host.File) (int, error)  { return f.Read(c.Thread, vector(c)...) }
func write(c oscall.Call, f *host.File) (int, error)       { return f.Write(c.Thread, c.Buffer(1)) }
func writeVector(c oscall.Call, f *host.File) (int, error) { return f.Write(c.Thread, vector(c)...) }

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

func connectionReset(_ oscall.Call, number errno.Number) error {
	if number == errno.ECONNRESET || number == errno.EPIPE {
		return oscall.Exception{Class: binding.ConnectionResetException, Message: "Connection reset"}
	}
	return number
}

func portUnreachable(_ oscall.Call, number errno.Number) error {
	if number == errno.ECONNREFUSED {
		return oscall.Exception{Class: binding.PortUnreachableException}
	}
	return number
}

func closingMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.ChannelClose:
		return oscall.CloseDescriptor
	case binding.DatagramDup:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.File(1).Replace(c.File(0)) }
	case binding.ChannelPreClose:
		return preClose
	case binding.NativeThreadKeepsSignals: // a wake reaches only a thread that is waiting
		return oscall.Constant(layout.BoolValue(false))
	case binding.NativeThreadCurrent:
		return func(c oscall.Call) (layout.Value, error) { return oscall.Long(c.Thread.WakeID()), nil }
	case binding.NativeThreadSignal:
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

func utilityMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.IOUtilIovMax: // UIO_MAXIOV
		return oscall.Constant(1024)
	case binding.IOUtilWritevMax:
		return oscall.Constant(math.MaxInt32)
	case binding.IOUtilFdLimit:
		return func(c oscall.Call) (layout.Value, error) {
			return oscall.Int(min(rlimit.Descriptors.Hard(), math.MaxInt32)), nil
		}
	case binding.IOUtilFdVal:
		return func(c oscall.Call) (layout.Value, error) { return c.Object(0).Get(binding.DescriptorNumber), nil }
	case binding.IOUtilSetfdVal:
		return func(c oscall.Call) (layout.Value, error) {
			c.Object(0).Set(binding.DescriptorNumber, oscall.Int(c.FD(1)))
			return 0, nil
		}
	case binding.IOUtilConfigureBlocking:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.File(0).SetBlocking(c.Bool(1)) }
	case binding.IOUtilMakePipe:
		return makePipe
	case binding.IOUtilWrite1:
		return func(c oscall.Call) (layout.Value, error) {
			return c.Status(func() (int, error) { return c.Hold(c.FD(0)).Write(c.Thread, []byte{byte(c.Int(1))}) })
		}
	case binding.IOUtilDrain1:
		return func(c oscall.Call) (layout.Value, error) {
			n, err := c.Status(func() (int, error) { return c.Hold(c.FD(0)).Read(c.Thread, make([]byte, 1)) })
			if n.Int() == oscall.Unavailable {
				n = 0
			}
			return n, err
		}
	case binding.IOUtilDrain:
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
	blocking := c.Bool(0)
	err = cmp.Or(c.Hold(r).SetBlocking(blocking), c.Hold(w).SetBlocking(blocking))
	return oscall.Long(r)<<32 | oscall.Long(w), err
}

// drain empties a descriptor without waiting, and reports whether it held anything.
func drain(c oscall.Call) (layout.Value, error) {
	f := c.Hold(c.FD(0))
	if f.IsEvent() {
		return layout.BoolValue(f.ClearEvent()), nil
	}
	var buffer [16]byte
	d := f.Descriptor()
	for held := false; ; held = true {
		n, err := d.Read(buffer[:])
		if err == errno.EAGAIN {
			err = nil
		}
		if n < len(buffer) {
			return layout.BoolValue(held || n > 0), err
		}
	}
}

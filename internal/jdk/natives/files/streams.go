package files

import (
	"io"
	"os"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// streamMethod serves FileInputStream, FileOutputStream and RandomAccessFile.
func (n *Natives) streamMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.StreamOpenInput:
		return func(c oscall.Call) (layout.Value, error) { return 0, open(c, os.O_RDONLY) }
	case binding.StreamOpenOutput:
		return openOutput
	case binding.StreamOpenRandomAccess:
		return openRandomAccess
	case binding.StreamRead:
		return onOpenStream(readByte)
	case binding.StreamReadBytes:
		return onSpan(n.buffers.read)
	case binding.StreamWrite:
		return onOpenStream(writeByte)
	case binding.StreamWriteBytes:
		return onSpan(n.buffers.write)
	case binding.StreamLength:
		return onOpenStream(length)
	case binding.StreamPosition:
		return onOpenStream(func(c oscall.Call, f *host.File) (layout.Value, error) {
			return seek(f, 0, io.SeekCurrent)
		})
	case binding.StreamSeek:
		return onOpenStream(func(c oscall.Call, f *host.File) (layout.Value, error) {
			return seek(f, c.Long(1), io.SeekStart)
		})
	case binding.StreamSkip:
		return onOpenStream(skip)
	case binding.StreamAvailable:
		return onOpenStream(available)
	case binding.StreamSetLength:
		return onOpenStream(setLength)
	case binding.StreamIsRegularFile:
		return func(c oscall.Call) (layout.Value, error) {
			status, err := c.File(1).Descriptor().Status()
			return layout.BoolValue(status.Kind() == filesys.Regular), err
		}
	}
	return nil
}

func openOutput(c oscall.Call) (layout.Value, error) {
	if c.Bool(2) {
		return 0, open(c, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	}
	return 0, open(c, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
}

func openRandomAccess(c oscall.Call) (layout.Value, error) {
	const readOnly, sync, syncData = 1, 4, 8
	flags := os.O_RDWR | os.O_CREATE
	switch mode := c.Int(2); {
	case mode&readOnly != 0:
		flags = os.O_RDONLY
	case mode&sync != 0:
		flags |= os.O_SYNC
	case mode&syncData != 0:
		flags |= filesys.OpenDataSync
	}
	return 0, open(c, flags)
}

func open(c oscall.Call, flags int) error {
	name, err := c.Encode(c.Ref(1))
	if err != nil {
		return err
	}
	var fd host.FD
	err = c.Block(func() (err error) {
		var kind filesys.Kind
		fd, kind, err = c.Host().Open(c.Thread, filesys.At(name), flags, 0o666)
		if kind == filesys.Directory {
			c.Host().CloseFD(fd)
			return errno.EISDIR
		}
		return err
	})
	if number, ok := err.(errno.Number); ok {
		path, reason := layout.RefValue(c.Ref(1)), c.NewText(errno.Describe(number))
		c.Thread.ThrowObject(c.Thread.New(binding.NewFileNotFoundException, path, reason))
		return c.Thread.Err()
	}
	if err != nil {
		return err
	}
	descriptor := c.Object(0).Object(binding.StreamDescriptor)
	descriptor.Set(binding.DescriptorNumber, oscall.Int(fd))
	descriptor.Set(binding.DescriptorAppend, layout.BoolValue(flags&os.O_APPEND != 0))
	return nil
}

// streamFile returns the file of the receiver.
func streamFile(c oscall.Call) (*host.File, error) {
	f := c.FileOf(c.Object(0).Object(binding.StreamDescriptor))
	if !f.IsOpen() {
		return nil, oscall.Exception{Class: binding.IOException, Message: "Stream Closed"}
	}
	return f, nil
}

func onOpenStream(body func(oscall.Call, *host.File) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		f, err := streamFile(c)
		if err != nil {
			return 0, err
		}
		return body(c, f)
	}
}

const endOfStream = -1

func readSome(c oscall.Call, f *host.File, p []byte) (n int, err error) {
	c.BeginSystemCalls()
	for err = errno.EINTR; err == errno.EINTR; {
		n, err = f.Read(c.Thread, p)
	}
	c.EndSystemCalls()
	return n, err
}

func writeAll(c oscall.Call, f *host.File, p []byte) error {
	c.BeginSystemCalls()
	err := f.WriteAll(c.Thread, p)
	c.EndSystemCalls()
	return err
}

func readByte(c oscall.Call, f *host.File) (layout.Value, error) {
	var one [1]byte
	if n, err := readSome(c, f, one[:]); n == 0 {
		return oscall.Int(endOfStream), err
	}
	return oscall.Int(one[0]), nil
}

func writeByte(c oscall.Call, f *host.File) (layout.Value, error) {
	return 0, writeAll(c, f, []byte{byte(c.Int(1))})
}

// measure returns what a call on a file counts.
func measure(c oscall.Call, call func() (int64, error)) (n int64, err error) {
	err = c.Block(func() (err error) {
		n, err = call()
		return err
	})
	return n, err
}

func length(c oscall.Call, f *host.File) (layout.Value, error) {
	size, err := measure(c, f.Size)
	return oscall.Long(size), err
}

// skip returns how far the position has moved, which on a device may be not at all.
func skip(c oscall.Call, f *host.File) (layout.Value, error) {
	before, err := seek(f, 0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	after, err := seek(f, c.Long(1), io.SeekCurrent)
	return oscall.Long(after.Long() - before.Long()), err
}

func seek(f *host.File, offset int64, whence int) (layout.Value, error) {
	position, err := f.Descriptor().Seek(offset, whence)
	return oscall.Long(position), err
}

func available(c oscall.Call, f *host.File) (layout.Value, error) {
	n, err := measure(c, f.Available)
	return oscall.Count(n), err
}

func setLength(c oscall.Call, f *host.File) (layout.Value, error) {
	d, length := f.Descriptor(), c.Long(1)
	return 0, c.Uninterrupted(func() error {
		position, err := d.Seek(0, io.SeekCurrent)
		if err == nil {
			err = d.Truncate(length)
		}
		if err == nil && position > length {
			_, err = d.Seek(length, io.SeekStart)
		}
		return err
	})
}

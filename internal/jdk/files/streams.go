package files

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/host"
	"github.com/moka/moka/internal/jdk/oscall"
	"github.com/moka/moka/internal/layout"
)

// streamMethod serves FileInputStream, FileOutputStream and RandomAccessFile.
func (n *Natives) streamMethod(class, name string) oscall.Func {
	switch name {
	case "initIDs":
		return oscall.Nothing
	case "open0":
		switch class {
		case "java/io/FileInputStream":
			return func(c oscall.Call) (layout.Value, error) { return 0, open(c, unix.O_RDONLY) }
		case "java/io/FileOutputStream":
			return openOutput
		}
		return openRandomAccess
	case "read0":
		return onOpenStream(readByte)
	case "readBytes", "readBytes0":
		return onRange(n.read)
	case "write", "write0":
		return onOpenStream(writeByte)
	case "writeBytes", "writeBytes0":
		return onRange(n.write)
	case "length0":
		return onOpenStream(length)
	case "position0", "getFilePointer":
		return onOpenStream(func(c oscall.Call, fd host.FD) (layout.Value, error) { return seek(c, fd, 0, unix.SEEK_CUR) })
	case "seek0":
		return onOpenStream(func(c oscall.Call, fd host.FD) (layout.Value, error) { return seek(c, fd, c.Long(1), unix.SEEK_SET) })
	case "skip0":
		return onOpenStream(func(c oscall.Call, fd host.FD) (layout.Value, error) {
			_, err := seek(c, fd, c.Long(1), unix.SEEK_CUR)
			return oscall.Long(c.Long(1)), err
		})
	case "available0":
		return onOpenStream(available)
	case "setLength0":
		return onOpenStream(setLength)
	case "isRegularFile0":
		return func(c oscall.Call) (layout.Value, error) {
			status, err := c.Host().Stat(c.Descriptor(1))
			return layout.BoolValue(err == nil && status.Mode&unix.S_IFMT == unix.S_IFREG), nil
		}
	}
	return nil
}

func openOutput(c oscall.Call) (layout.Value, error) {
	if c.Bool(2) {
		return 0, open(c, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
	}
	return 0, open(c, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
}

func openRandomAccess(c oscall.Call) (layout.Value, error) {
	const readOnly, sync, syncData = 1, 4, 8
	flags := unix.O_RDWR | unix.O_CREAT
	switch mode := c.Int(2); {
	case mode&readOnly != 0:
		flags = unix.O_RDONLY
	case mode&sync != 0:
		flags |= unix.O_SYNC
	case mode&syncData != 0:
		flags |= unix.O_DSYNC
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
		var kind uint32
		if fd, kind, err = c.Host().Open(unix.AT_FDCWD, name, flags, 0o666); kind == unix.S_IFDIR {
			c.Host().CloseFD(fd)
			return unix.EISDIR
		}
		return err
	})
	if err != nil {
		return oscall.Exception{Class: "java/io/FileNotFoundException", Message: c.Text(c.Ref(1)) + " (" + host.Describe(err) + ")"}
	}
	descriptor := c.Object(0).Object("fd")
	descriptor.Set("fd", oscall.Int(fd))
	descriptor.Set("append", layout.BoolValue(flags&unix.O_APPEND != 0))
	return nil
}

// streamDescriptor returns the descriptor of the receiver.
func streamDescriptor(c oscall.Call) (host.FD, error) {
	fd := host.FD(c.Object(0).Object("fd").Get("fd").Int())
	if fd == host.Closed {
		return fd, oscall.Exception{Class: oscall.IOException, Message: "Stream Closed"}
	}
	return fd, nil
}

func onOpenStream(f func(oscall.Call, host.FD) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		fd, err := streamDescriptor(c)
		if err != nil {
			return 0, err
		}
		return f(c, fd)
	}
}

// onRange checks the arguments (array, offset, length). An empty range succeeds even on a closed stream.
func onRange(f func(c oscall.Call, start, end int) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		start, length := int(c.Int(2)), int(c.Int(3))
		switch {
		case c.Ref(1) == 0:
			return 0, oscall.Exception{Class: oscall.NullPointerException}
		case start < 0 || length < 0 || start+length > len(c.Bytes(1)):
			return 0, oscall.Exception{Class: "java/lang/IndexOutOfBoundsException"}
		case length == 0:
			return 0, nil
		}
		return f(c, start, start+length)
	}
}

const endOfStream = -1

func readSome(c oscall.Call, fd host.FD, p []byte) (n int, err error) {
	err = c.Uninterrupted(func() (err error) {
		n, err = c.Host().Read(c.Thread, fd, p)
		return err
	})
	return n, err
}

func readByte(c oscall.Call, fd host.FD) (layout.Value, error) {
	var one [1]byte
	if n, err := readSome(c, fd, one[:]); n == 0 {
		return oscall.Int(endOfStream), err
	}
	return oscall.Int(one[0]), nil
}

func writeByte(c oscall.Call, fd host.FD) (layout.Value, error) {
	one := []byte{byte(c.Int(1))}
	return 0, c.Block(func() error { return c.Host().WriteAll(c.Thread, fd, one) })
}

func (n *Natives) takeChunk() *chunk {
	if buffer, ok := n.chunks.Get().(*chunk); ok {
		return buffer
	}
	return new(chunk)
}

// read goes on while more is at hand, as programs expect one call to read a whole file.
func (n *Natives) read(c oscall.Call, start, end int) (layout.Value, error) {
	buffer := n.takeChunk()
	defer n.chunks.Put(buffer)
	fd, err := streamDescriptor(c)
	at := start
	for more := err == nil; more; {
		var got int
		got, err = readSome(c, fd, buffer[:min(end-at, len(buffer))])
		at += copy(c.Bytes(1)[at:], buffer[:got])
		if more = got == len(buffer) && at < end; more {
			left, _ := c.Host().Available(fd)
			more = left > 0
		}
	}
	if at == start {
		return oscall.Int(endOfStream), err
	}
	return oscall.Int(at - start), nil
}

func (n *Natives) write(c oscall.Call, start, end int) (layout.Value, error) {
	buffer := n.takeChunk()
	defer n.chunks.Put(buffer)
	for start < end {
		fd, err := streamDescriptor(c)
		if err != nil {
			return 0, err
		}
		p := buffer[:copy(buffer[:], c.Bytes(1)[start:end])]
		if err := c.Block(func() error { return c.Host().WriteAll(c.Thread, fd, p) }); err != nil {
			return 0, err
		}
		start += len(p)
	}
	return 0, nil
}

func length(c oscall.Call, fd host.FD) (layout.Value, error) {
	size, err := c.Host().Size(fd)
	return oscall.Long(size), err
}

func seek(c oscall.Call, fd host.FD, offset int64, whence int) (layout.Value, error) {
	position, err := unix.Seek(c.Host().Raw(fd), offset, whence)
	return oscall.Long(position), err
}

func available(c oscall.Call, fd host.FD) (layout.Value, error) {
	n, err := c.Host().Available(fd)
	return oscall.Count(n), err
}

func setLength(c oscall.Call, fd host.FD) (layout.Value, error) {
	raw, length := c.Host().Raw(fd), c.Long(1)
	return 0, c.Uninterrupted(func() error {
		position, err := unix.Seek(raw, 0, unix.SEEK_CUR)
		if err == nil {
			err = unix.Ftruncate(raw, length)
		}
		if err == nil && position > length {
			_, err = unix.Seek(raw, length, unix.SEEK_SET)
		}
		return err
	})
}

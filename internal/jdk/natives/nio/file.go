package nio

import (
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func fileMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.ChannelPread:
		return transfer(oscall.EndOfFile, func(c oscall.Call, f *host.File) (int, error) {
			return unix.Pread(f.Raw(), c.Buffer(1), c.Long(3))
		})
	case binding.ChannelPwrite:
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) {
			return unix.Pwrite(f.Raw(), c.Buffer(1), c.Long(3))
		})
	case binding.ChannelForce:
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) {
			if metadata := c.Bool(1); metadata {
				return 0, unix.Fsync(f.Raw())
			}
			return 0, unix.Fdatasync(f.Raw())
		})
	case binding.ChannelTruncate:
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) {
			return 0, unix.Ftruncate(f.Raw(), c.Long(1))
		})
	case binding.ChannelSeek:
		return seek
	case binding.ChannelSize:
		return transfer(0, func(_ oscall.Call, f *host.File) (int, error) {
			size, err := f.Size()
			return int(size), err
		})
	case binding.ChannelAvailable:
		return func(c oscall.Call) (layout.Value, error) {
			n, _ := c.File(0).Available() // it is an estimate, and 0 if the file cannot say
			return oscall.Count(n), nil
		}
	case binding.ChannelIsOther:
		return func(c oscall.Call) (layout.Value, error) {
			status, err := c.File(0).Stat()
			kind := status.Mode & unix.S_IFMT
			return layout.BoolValue(kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK), err
		}
	case binding.ChannelLock:
		return lock
	case binding.ChannelRelease:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, c.File(0).TryLock(unix.F_UNLCK, regionAt(c, 1))
		}
	case binding.ChannelCloseIntFD:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(c.FD(0)) }
	case binding.ChannelAllocationGranularity:
		return oscall.Constant(oscall.Long(unix.Getpagesize()))
	case binding.ChannelMap:
		return mapFile
	case binding.ChannelUnmap:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, c.Block(func() error { return c.Host().Unmap(uintptr(c.Address(0))) })
		}
	case binding.ChannelSetDirect:
		return setDirect
	case binding.ChannelTransferTo:
		return transferTo
	case binding.ChannelTransferFrom:
		return transferFrom
	case binding.FileKeyInit:
		return func(c oscall.Call) (layout.Value, error) {
			status, err := c.File(0).Stat()
			copy(c.Longs(1), []int64{int64(status.Dev), int64(status.Ino)})
			return 0, err
		}
	}
	return nil
}

// seek takes a negative offset as asking for the position.
func seek(c oscall.Call) (layout.Value, error) {
	offset, whence := c.Long(1), unix.SEEK_SET
	if offset < 0 {
		offset, whence = 0, unix.SEEK_CUR
	}
	position, err := unix.Seek(c.File(0).Raw(), offset, whence)
	return oscall.Long(position), err
}

// regionAt reads a position and a size, from argument i on.
func regionAt(c oscall.Call, i int) host.Region {
	if c.Long(i+1) == math.MaxInt64 {
		return host.Region{Start: c.Long(i)}
	}
	return host.Region{Start: c.Long(i), Length: c.Long(i + 1)}
}

func lock(c oscall.Call) (layout.Value, error) {
	const refused, locked, interrupted = -1, 0, 2
	f, wait, kind := c.File(0), c.Bool(1), int16(unix.F_WRLCK)
	if shared := c.Bool(4); shared {
		kind = unix.F_RDLCK
	}
	err := c.Block(func() error {
		if wait {
			return f.Lock(c.Thread, kind, regionAt(c, 2))
		}
		return f.TryLock(kind, regionAt(c, 2))
	})
	switch err {
	case unix.EAGAIN:
		return oscall.Int(refused), nil
	case unix.EINTR:
		return interrupted, nil
	}
	return locked, err
}

func mapFile(c oscall.Call) (layout.Value, error) {
	const readOnly, private = 0, 2
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch c.Int(1) {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous := c.Bool(4); synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	address, err := c.File(0).Map(c.Long(2), c.Long(3), protection, flags)
	if err == unix.ENOMEM { // the library collects unused buffers and tries again
		return 0, oscall.Exception{Class: binding.OutOfMemoryError, Message: "Map failed"}
	}
	return oscall.Long(address), err
}

// setDirect returns the alignment that transfers then need.
func setDirect(c oscall.Call) (layout.Value, error) {
	raw := c.File(0).Raw()
	flags, err := unix.FcntlInt(uintptr(raw), unix.F_GETFL, 0)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(raw), unix.F_SETFL, flags|unix.O_DIRECT)
	}
	var status unix.Statfs_t
	if err == nil {
		err = unix.Fstatfs(raw, &status)
	}
	return oscall.Int(status.Frsize), err
}

func transferTo(c oscall.Call) (layout.Value, error) {
	position, count, appends := c.Long(1), int(c.Long(2)), c.Bool(4)
	from, to := c.File(0).Raw(), c.File(3)
	if !to.IsKernelFile() || appends {
		return oscall.Long(oscall.UnsupportedCase), nil
	}
	return c.Status(func() (int, error) {
		for sent := 0; ; {
			n, err := to.Do(c.Thread, unix.POLLOUT, func(raw int) (int, error) {
				return unix.Sendfile(raw, from, &position, count-sent)
			})
			sent += n
			switch {
			case sent == 0 && oscall.CannotCopy(err):
				return oscall.UnsupportedCase, nil
			case sent == 0:
				return 0, err
			case err != nil || n == 0 || sent == count || !to.Blocking():
				return sent, nil
			}
		}
	})
}

func transferFrom(c oscall.Call) (layout.Value, error) {
	from, to, position := c.File(0).Raw(), c.File(1).Raw(), c.Long(2)
	return c.Status(func() (int, error) {
		n, err := unix.CopyFileRange(from, nil, to, &position, int(c.Long(3)), 0)
		if err == unix.EBADF || oscall.CannotCopy(err) { // the first is for a file open to append
			return oscall.UnsupportedCase, nil
		}
		return n, err
	})
}

// mappedMethod serves MappedByteBuffer. The library has aligned each range to a page.
func mappedMethod(method binding.Method) oscall.Func {
	onPages := func(i int, call func([]byte, int) error, argument int, attempt string) oscall.Func {
		return func(c oscall.Call) (layout.Value, error) {
			if err := c.Block(func() error { return call(c.Address(i).Bytes(int(c.Long(i+1))), argument) }); err != nil {
				return 0, oscall.Failure(binding.IOException, err, attempt+" failed")
			}
			return 0, nil
		}
	}
	switch method {
	case binding.MappedLoad:
		return onPages(0, unix.Madvise, unix.MADV_WILLNEED, "madvise with advise MADV_WILLNEED")
	case binding.MappedUnload:
		return onPages(0, unix.Madvise, unix.MADV_DONTNEED, "madvise with advise MADV_DONTNEED")
	case binding.MappedForce:
		return onPages(1, unix.Msync, unix.MS_SYNC, "msync with parameter MS_SYNC")
	case binding.MappedIsLoaded:
		return isLoaded
	}
	return nil
}

func isLoaded(c oscall.Call) (layout.Value, error) {
	resident := make([]byte, c.Long(2))
	_, err := host.Result(unix.Syscall(unix.SYS_MINCORE, uintptr(c.Address(0)), uintptr(c.Long(1)), uintptr(unsafe.Pointer(unsafe.SliceData(resident)))))
	return layout.BoolValue(!slices.ContainsFunc(resident, func(page byte) bool { return page&1 == 0 })), err
}

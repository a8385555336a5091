package nio

import (
	"io"
	"math"
	"os"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func fileMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.ChannelPread:
		return transfer(oscall.EndOfFile, func(c oscall.Call, f *host.File) (int, error) {
			return f.ReadAt(c.Buffer(1), c.Long(3))
		})
	case binding.ChannelPwrite:
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) {
			return f.Descriptor().WriteOnceAt(c.Buffer(1), c.Long(3))
		})
	case binding.ChannelForce:
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) {
			if metadata := c.Bool(1); metadata {
				return 0, f.Descriptor().Sync()
			}
			return 0, f.Descriptor().SyncData()
		})
	case binding.ChannelTruncate:
		return transfer(0, func(c oscall.Call, f *host.File) (int, error) {
			return 0, f.Descriptor().Truncate(c.Long(1))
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
			status, err := c.File(0).Descriptor().Status()
			kind := status.Kind()
			return layout.BoolValue(kind != filesys.Regular && kind != filesys.Directory && kind != filesys.Symlink), err
		}
	case binding.ChannelLock:
		return lock
	case binding.ChannelRelease:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, c.File(0).TryLock(host.Unlocked, regionAt(c, 1))
		}
	case binding.ChannelCloseIntFD:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(c.FD(0)) }
	case binding.ChannelAllocationGranularity:
		return oscall.Constant(oscall.Long(os.Getpagesize()))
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
			status, err := c.File(0).Descriptor().Status()
			copy(c.Longs(1), []int64{int64(status.Device), int64(status.Inode)})
			return 0, err
		}
	}
	return nil
}

// seek takes a negative offset as asking for the position.
func seek(c oscall.Call) (layout.Value, error) {
	offset, whence := c.Long(1), io.SeekStart
	if offset < 0 {
		offset, whence = 0, io.SeekCurrent
	}
	position, err := c.File(0).Descriptor().Seek(offset, whence)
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
	f, wait, kind := c.File(0), c.Bool(1), host.Exclusive
	if shared := c.Bool(4); shared {
		kind = host.Shared
	}
	err := c.Block(func() error {
		if wait {
			return f.Lock(c.Thread, kind, regionAt(c, 2))
		}
		return f.TryLock(kind, regionAt(c, 2))
	})
	switch err {
	case errno.EAGAIN:
		return oscall.Int(refused), nil
	case errno.EINTR:
		return interrupted, nil
	}
	return locked, err
}

func mapFile(c oscall.Call) (layout.Value, error) {
	const readOnly, private = 0, 2
	access := addrspace.ReadWrite()
	switch c.Int(1) {
	case readOnly:
		access = addrspace.ReadOnly()
	case private:
		access = addrspace.CopyOnWrite()
	}
	if synchronous := c.Bool(4); synchronous {
		access = access.Synchronous()
	}
	address, err := c.File(0).Map(c.Long(2), c.Long(3), access)
	if err == errno.ENOMEM { // the library collects unused buffers and tries again
		return 0, oscall.Exception{Class: binding.OutOfMemoryError, Message: "Map failed"}
	}
	return oscall.Long(address), err
}

// setDirect returns the alignment that transfers then need.
func setDirect(c oscall.Call) (layout.Value, error) {
	alignment, err := c.File(0).Descriptor().BypassCache()
	return oscall.Int(alignment), err
}

func transferTo(c oscall.Call) (layout.Value, error) {
	position, count, appends := c.Long(1), int(c.Long(2)), c.Bool(4)
	from, to := c.File(0).Descriptor(), c.File(3)
	if !to.IsKernelFile() || to.CouldStallClose() || appends {
		return oscall.Long(oscall.UnsupportedCase), nil
	}
	return c.Status(func() (int, error) {
		for sent := 0; ; {
			n, err := to.Do(c.Thread, host.Writable, func(raw int) (int, error) {
				return from.SendTo(filesys.Descriptor(raw), &position, count-sent)
			})
			sent += n
			switch {
			case sent == 0 && filesys.CannotCopy(err):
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
	from, to, position := c.File(0).Descriptor(), c.File(1).Descriptor(), c.Long(2)
	return c.Status(func() (int, error) {
		n, err := to.CopyFrom(from, &position, int(c.Long(3)))
		if err == errno.EBADF || filesys.CannotCopy(err) { // the first is for a file open to append
			return oscall.UnsupportedCase, nil
		}
		return n, err
	})
}

// mappedMethod serves MappedByteBuffer. The library has aligned each range to a page.
func mappedMethod(method binding.Method) oscall.Func {
	onPages := func(i int, call func(addrspace.Region) error, attempt string) oscall.Func {
		return func(c oscall.Call) (layout.Value, error) {
			if err := c.Block(func() error { return call(pagesAt(c, i)) }); err != nil {
				return 0, oscall.Failure(binding.IOException, err, attempt+" failed")
			}
			return 0, nil
		}
	}
	switch method {
	case binding.MappedLoad:
		return onPages(0, addrspace.Region.Prefetch, "madvise with advise MADV_WILLNEED")
	case binding.MappedUnload:
		return onPages(0, addrspace.Region.Evict, "madvise with advise MADV_DONTNEED")
	case binding.MappedForce:
		return onPages(1, addrspace.Region.Sync, "msync with parameter MS_SYNC")
	case binding.MappedIsLoaded:
		return isLoaded
	}
	return nil
}

// pagesAt reads an address and a length, from argument i on.
func pagesAt(c oscall.Call, i int) addrspace.Region {
	return addrspace.Region{Start: c.Address(i), Size: uintptr(c.Long(i + 1))}
}

func isLoaded(c oscall.Call) (layout.Value, error) {
	resident, err := pagesAt(c, 0).IsResident()
	return layout.BoolValue(resident), err
}

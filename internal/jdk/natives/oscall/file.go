package oscall

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// The files that these methods return are held until the native method ends.

// FD returns the descriptor that is the int argument i.
func (c Call) FD(i int) host.FD { return host.FD(c.Int(i)) }

// Hold returns the file of a descriptor that the library keeps open meanwhile.
func (c Call) Hold(fd host.FD) *host.File { return c.Thread.Files.Push(c.Host().Hold(fd)) }

// Raw returns the kernel's descriptor for FD(i).
func (c Call) Raw(i int) int { return c.Hold(c.FD(i)).Raw() }

// Descriptor is Raw, for the operations on files.
func (c Call) Descriptor(i int) filesys.Descriptor { return filesys.Descriptor(c.Raw(i)) }

// File returns the file of the FileDescriptor that is argument i.
func (c Call) File(i int) *host.File { return c.FileOf(c.Object(i)) }

// FileOf returns the file of a FileDescriptor, which another thread may be closing.
func (c Call) FileOf(descriptor Object) *host.File {
	field := descriptor.address(binding.DescriptorNumber).Atomic32()
	for {
		fd := field.Load()
		f := c.Hold(host.FD(fd))
		// The field is cleared before the file is closed. So if it is unchanged, f is not a later file of that number.
		if field.Load() == fd {
			return f
		}
	}
}

// CloseDescriptor is the body of a method that closes the FileDescriptor that is its first argument.
func CloseDescriptor(c Call) (layout.Value, error) {
	closed := host.Closed
	fd := c.Object(0).address(binding.DescriptorNumber).Atomic32().Swap(uint32(closed))
	return 0, c.Close(host.FD(fd))
}

// Close closes a descriptor, unless it is host.Closed.
func (c Call) Close(fd host.FD) error {
	if fd == host.Closed {
		return nil
	}
	return c.Block(func() error { return c.Host().CloseFD(fd) })
}

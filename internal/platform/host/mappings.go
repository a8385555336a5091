package host

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
)

// Map maps part of a file until Unmap or Close.
func (f *File) Map(offset, length int64, protection, flags int) (address uintptr, err error) {
	h := f.host
	if err := addrspace.Check(uintptr(length)); err != nil {
		return 0, err
	}
	start, err := unix.MmapPtr(f.Raw(), offset, nil, uintptr(length), protection, flags)
	if err != nil {
		return 0, err
	}
	if flags&unix.MAP_PRIVATE != 0 && !addrspace.ForProgram.IsLeft() { // the kernel has committed it
		_ = munmap(uintptr(start), uintptr(length)) // fails only for a range that is not a mapping
		return 0, unix.ENOMEM
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mappings[uintptr(start)] = uintptr(length)
	return uintptr(start), nil
}

// Unmap ends the mapping that Map returned at address.
func (h *Host) Unmap(address uintptr) error {
	h.mu.Lock()
	length, mapped := h.mappings[address]
	delete(h.mappings, address)
	h.mu.Unlock()
	if !mapped {
		return unix.EINVAL
	}
	return munmap(address, length)
}

func munmap(address, length uintptr) error {
	_, err := Result(unix.Syscall(unix.SYS_MUNMAP, address, length, 0))
	return err
}

// IsMapped reports whether an address lies in a file that Map has mapped.
func (h *Host) IsMapped(address uintptr) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for start, length := range h.mappings {
		if address-start < length {
			return true
		}
	}
	return false
}

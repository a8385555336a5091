package host

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// Map maps part of a file until Unmap or Close.
func (f *File) Map(offset, length int64, access addrspace.Access) (address uintptr, err error) {
	region, err := addrspace.MapFile(f.Raw(), offset, uintptr(length), access)
	if err != nil {
		return 0, err
	}
	h := f.host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mappings[uintptr(region.Start)] = region.Size
	return uintptr(region.Start), nil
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
	return addrspace.Region{Start: layout.Addr(address), Size: length}.Unmap()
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

// Package jimage reads the JDK's run-time image, lib/modules.
//
// The image is a perfect hash table of resources named /module/path. An Image is immutable, so any
// goroutine may use it, and a look-up allocates nothing unless the resource is compressed. What a
// look-up returns is a view of the image, and is valid until Close.
package jimage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"unsafe"

	"github.com/moka/moka/internal/platform/addrspace"
)

const (
	magic      = 0xCAFEDADA
	version    = 0x00010000
	headerSize = 28
)

// ErrCorrupt says that an image contradicts itself.
var ErrCorrupt = errors.New("the run-time image is corrupt")

// An Image is an open run-time image.
type Image struct {
	all       []byte
	redirects []byte // one int32 for each bucket
	offsets   []byte // one uint32 into locations for each resource
	locations []byte
	strings   []byte
	data      []byte
	mapped    bool
}

// Open maps the image file at path.
func Open(path string) (*Image, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	all, err := addrspace.MapBytes(f, int(info.Size()), addrspace.ReadOnly())
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	image, err := New(all)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), addrspace.UnmapBytes(all))
	}
	image.mapped = true
	return image, nil
}

// New reads an image from bytes that will not change.
func New(all []byte) (*Image, error) {
	if len(all) < headerSize || word(all, 0) != magic {
		return nil, errors.New("not a little-endian run-time image")
	}
	if v := word(all, 1); v != version {
		return nil, fmt.Errorf("the run-time image has version %d.%d, and only 1.0 is known", v>>16, v&0xFFFF)
	}
	table, locations, strings := 4*int(word(all, 4)), int(word(all, 5)), int(word(all, 6))
	if table == 0 || headerSize+2*table+locations+strings > len(all) {
		return nil, ErrCorrupt
	}
	m := &Image{all: all, data: all[headerSize:]}
	take := func(n int) (part []byte) {
		part, m.data = m.data[:n], m.data[n:]
		return part
	}
	m.redirects, m.offsets, m.locations, m.strings = take(table), take(table), take(locations), take(strings)
	return m, nil
}

// Close unmaps an image that came from Open.
func (m *Image) Close() error {
	if !m.mapped {
		return nil
	}
	m.mapped = false
	return addrspace.UnmapBytes(m.all)
}

// Bytes returns the whole image, which the class library reads for itself too.
func (m *Image) Bytes() []byte { return m.all }

// Holds reports whether b is a view of the image.
func (m *Image) Holds(b []byte) bool { return m.Position(b) >= 0 }

// Position returns where in the image the view b starts, or -1 if it is no view of it.
func (m *Image) Position(b []byte) int {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(b))) - uintptr(unsafe.Pointer(&m.all[0]))
	if offset < uintptr(len(m.all)) {
		return int(offset)
	}
	return -1
}

// word returns the i-th 32-bit word of b.
func word(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[4*i:]) }

// text returns an entry of the string table without copying it.
func (m *Image) text(offset uint64) string {
	if offset >= uint64(len(m.strings)) {
		return ""
	}
	s := m.strings[offset:]
	return unsafe.String(&s[0], max(bytes.IndexByte(s, 0), 0))
}

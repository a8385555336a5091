// Package snapshot keeps the saved states of VMs in the user's cache folder.
//
// A file holds a key, ranges of the VM's reservation that are mapped back in place, and a stream for
// the rest. The invariants:
//   - A file is used only if its key is equal, its checksum is right, and no other user could have written it.
//   - A file appears whole, by a rename, and never changes afterwards.
//   - The folder holds at most maxFiles snapshots. A stale one is never read, only displaced.
package snapshot

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

// Range is a part of a VM's reservation. Its start is aligned to a page.
type Range struct {
	Start layout.Offset
	Size  uint32
}

// State is a VM that is being saved.
type State struct {
	Writer
	Mem    layout.Memory
	Ranges []Range
	Text   Text
}

// Text is the machine code at the start of the code cache, and a stream that describes it.
type Text struct {
	Writer
	Size uint32 // in whole pages
}

// The file starts with its checksum and the size of its head. The head holds the key, the base, the
// ranges and the two streams. Each range follows on a page boundary, and the machine code is the last.
const prefixSize = 8

func pageAligned(n int) int { return layout.AlignUp(n, os.Getpagesize()) }

// encode returns the contents of a file. A nil state says that the key cannot have a snapshot.
func encode(key string, s *State) []byte {
	w := Writer{data: make([]byte, prefixSize)}
	w.String(key)
	w.Bool(s != nil)
	if s == nil {
		s = &State{}
	}
	w.Uint64(uint64(s.Mem))
	ranges := append(s.Ranges, Range{layout.CodeStart, s.Text.Size})
	WriteSlice(&w, ranges)
	w.Bytes(s.Text.data)
	w.Bytes(s.data)
	data := w.data
	binary.LittleEndian.PutUint32(data[4:], uint32(len(data)))
	for _, r := range ranges {
		data = append(data, make([]byte, pageAligned(len(data))-len(data))...)
		data = append(data, s.Mem.At(r.Start).Bytes(int(r.Size))...)
	}
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	return data
}

// File is a snapshot that has been checked. The strings that its Reader gives live until Close.
type File struct {
	Reader
	// Base is where the reservation was. A VM that gets the same addresses has nothing to relocate.
	Base layout.Memory
	// Text describes the machine code.
	Text Reader

	file   *os.File
	head   []byte
	ranges []Range
}

// ErrRefused says that an earlier attempt has found that the key cannot have a snapshot.
var ErrRefused = errors.New("these options cannot have a snapshot")

var errDamaged = errors.New("the snapshot is damaged, or is another's")

// checkSum reads a file from its start, and checks it against the checksum there.
func checkSum(file *os.File) error {
	var want [4]byte
	if _, err := io.ReadFull(file, want[:]); err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, make([]byte, 64<<10)); err != nil {
		return err
	}
	if sum.Sum32() != binary.LittleEndian.Uint32(want[:]) {
		return errDamaged
	}
	return nil
}

// load checks an open file and maps its head.
func load(file *os.File, key string) (*File, error) {
	if err := verify(file); err != nil {
		return nil, err
	}
	var prefix [prefixSize]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, err
	}
	head, err := unix.Mmap(int(file.Fd()), 0, int(binary.LittleEndian.Uint32(prefix[4:])), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	r := Reader{head[prefixSize:]}
	if r.String() != key {
		return nil, errors.Join(errDamaged, unix.Munmap(head))
	}
	if !r.Bool() {
		return nil, errors.Join(ErrRefused, unix.Munmap(head))
	}
	return &File{Base: layout.Memory(r.Uint64()), ranges: ReadSlice[Range](&r), Text: r.Nested(), Reader: r.Nested(), file: file, head: head}, nil
}

// Map puts the saved ranges in a reservation, copy-on-write, all but the machine code.
func (f *File) Map(mem layout.Memory) error {
	for i, r := range f.ranges[:len(f.ranges)-1] {
		if err := f.mapRange(i, mem.At(r.Start), unix.PROT_WRITE); err != nil {
			return err
		}
	}
	return nil
}

// TextSize returns the size of the machine code.
func (f *File) TextSize() int { return int(f.ranges[len(f.ranges)-1].Size) }

// MapText puts the machine code at an address.
func (f *File) MapText(at layout.Addr) error { return f.mapRange(len(f.ranges)-1, at, unix.PROT_EXEC) }

func (f *File) mapRange(i int, at layout.Addr, protection int) error {
	position := pageAligned(len(f.head))
	for _, r := range f.ranges[:i] {
		position += pageAligned(int(r.Size))
	}
	_, err := unix.MmapPtr(int(f.file.Fd()), int64(position), at.Pointer(), uintptr(f.ranges[i].Size),
		unix.PROT_READ|protection, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return err
}

// EndMapping gives up the file's descriptor.
func (f *File) EndMapping() { f.file.Close() }

// Close releases the head. The ranges go with their reservation.
func (f *File) Close() error {
	f.EndMapping()
	return unix.Munmap(f.head)
}

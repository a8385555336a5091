// Package sharedlib wraps generated code in an ELF shared library, for the C library's loader.
//
// The file has only what that loader reads, and no sections:
//
//	the headers, the symbols and their tables, the code    readable and executable
//	the dynamic section                                    writable, since the loader relocates it in place
package sharedlib

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A Library is code that needs no relocation, and its names.
type Library struct {
	Soname string
	Needed []string // the sonames of the libraries whose symbols it lends to dlsym

	Code      []byte
	Functions map[string]int // from the exported names to offsets in Code
	Version   string         // that all of them have, if any
}

const (
	segmentAlignment = 64 << 10 // the largest page of either architecture
	tableAlignment   = 16
	segmentCount     = 4

	// The indices of symbol versions. The first is also that of the library's own name.
	unversioned, versioned = 1, 2
)

// A file is a library while it is written. In its first segment, an offset is also an address.
type file struct {
	Library
	names   []string // of the functions, in the order of their symbols
	bytes   []byte
	strings []byte
	dynamic []elf.Dyn64
}

// Encode returns the library's file.
func (l Library) Encode(arch jit.Arch) []byte {
	f := &file{Library: l, names: slices.Sorted(maps.Keys(l.Functions)), strings: []byte{0}}
	f.bytes = make([]byte, binary.Size(elf.Header64{})+segmentCount*binary.Size(elf.Prog64{}))
	f.tag(elf.DT_SONAME, f.intern(l.Soname))
	for _, name := range l.Needed {
		f.tag(elf.DT_NEEDED, f.intern(name))
	}
	f.addSymbols(f.add(l.Code))
	f.addHashTable()
	if l.Version != "" {
		f.addVersions()
	}
	f.tag(elf.DT_STRTAB, f.add(f.strings))
	f.tag(elf.DT_STRSZ, len(f.strings))
	f.tag(elf.DT_NULL, 0)
	f.fillHeaders(arch, f.add(f.dynamic))
	return f.bytes
}

// add appends a table, and returns its offset.
func (f *file) add(table any) int {
	offset := layout.AlignUp(len(f.bytes), tableAlignment)
	f.bytes = appendData(append(f.bytes, make([]byte, offset-len(f.bytes))...), table)
	return offset
}

func appendData(b []byte, data any) []byte {
	b, _ = binary.Append(b, binary.LittleEndian, data) // it fails only for types of no fixed size
	return b
}

// intern returns the offset of a new entry in the string table.
func (f *file) intern(s string) int {
	offset := len(f.strings)
	f.strings = append(append(f.strings, s...), 0)
	return offset
}

func (f *file) tag(tag elf.DynTag, value int) {
	f.dynamic = append(f.dynamic, elf.Dyn64{Tag: int64(tag), Val: uint64(value)})
}

func (f *file) addSymbols(code int) {
	const anySection = 1 // it only has to be neither undefined nor absolute
	symbols := []elf.Sym64{{}}
	for _, name := range f.names {
		symbols = append(symbols, elf.Sym64{
			Name: uint32(f.intern(name)), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC),
			Shndx: anySection, Value: uint64(code + f.Functions[name]),
		})
	}
	f.tag(elf.DT_SYMTAB, f.add(symbols))
	f.tag(elf.DT_SYMENT, elf.Sym64Size)
}

// addHashTable adds a table in which each bucket starts a chain of symbols.
func (f *file) addHashTable() {
	count := uint32(len(f.names) + 1)
	buckets, chains := make([]uint32, count), make([]uint32, count)
	for i, name := range f.names {
		bucket := &buckets[hash(name)%count]
		chains[i+1], *bucket = *bucket, uint32(i+1)
	}
	f.tag(elf.DT_HASH, f.add(slices.Concat([]uint32{count, count}, buckets, chains)))
}

// hash is the function that the System V ABI gives.
func hash(name string) (h uint32) {
	for _, b := range []byte(name) {
		h = h<<4 + uint32(b)
		top := h & 0xf0000000
		h = (h ^ top>>24) &^ top
	}
	return h
}

// A versionDefinition is an Elf64_Verdef, followed by its one Elf64_Verdaux.
type versionDefinition struct {
	Revision, Flags, Index, NameCount uint16
	Hash, ToName, ToNext              uint32
	Name, ToNextName                  uint32
}

func (f *file) addVersions() {
	const verdefSize, verdauxSize = 20, 8
	define := func(index uint16, name string) versionDefinition {
		return versionDefinition{
			Revision: 1, Index: index, NameCount: 1, Hash: hash(name), ToName: verdefSize, Name: uint32(f.intern(name)),
		}
	}
	own := define(unversioned, f.Soname)
	own.Flags, own.ToNext = uint16(elf.VER_FLG_BASE), verdefSize+verdauxSize
	definitions := []versionDefinition{own, define(versioned, f.Version)}
	f.tag(elf.DT_VERDEF, f.add(definitions))
	f.tag(elf.DT_VERDEFNUM, len(definitions))
	f.tag(elf.DT_VERSYM, f.add(append([]uint16{0}, slices.Repeat([]uint16{versioned}, len(f.names))...)))
}

// fillHeaders describes a file whose dynamic section runs from an offset to its end.
func (f *file) fillHeaders(arch jit.Arch, dynamic int) {
	segment := func(kind elf.ProgType, flags elf.ProgFlag, offset, address, size, alignment int) elf.Prog64 {
		return elf.Prog64{
			Type: uint32(kind), Flags: uint32(flags), Off: uint64(offset), Vaddr: uint64(address),
			Filesz: uint64(size), Memsz: uint64(size), Align: uint64(alignment),
		}
	}
	const data = elf.PF_R | elf.PF_W
	address, size := segmentAlignment+dynamic, len(f.bytes)-dynamic
	segments := [segmentCount]elf.Prog64{
		segment(elf.PT_LOAD, elf.PF_R|elf.PF_X, 0, 0, dynamic, segmentAlignment),
		segment(elf.PT_LOAD, data, dynamic, address, size, segmentAlignment),
		segment(elf.PT_DYNAMIC, data, dynamic, address, size, tableAlignment),
		segment(elf.PT_GNU_STACK, data, 0, 0, 0, tableAlignment), // or the loader would make every stack executable
	}
	size = binary.Size(elf.Header64{})
	header := elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
		Ehsize: uint16(size), Phoff: uint64(size), Phentsize: uint16(binary.Size(elf.Prog64{})), Phnum: segmentCount,
	}
	if arch == jit.ARM64 {
		header.Machine = uint16(elf.EM_AARCH64)
	}
	copy(header.Ident[:], elf.ELFMAG)
	header.Ident[elf.EI_CLASS], header.Ident[elf.EI_DATA] = byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB)
	header.Ident[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	copy(f.bytes, appendData(appendData(nil, header), segments))
}

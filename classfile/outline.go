package classfile

import (
	"slices"
	"unsafe"
)

// An Outline is what parsing a file has found. It holds no pointer into the file, so it can be stored, and it opens the
// file again without reading any of it.
type Outline struct {
	OutlineHead
	Pool    []uint32
	Members []MemberOutline // the fields, and then the methods
}

// OutlineHead is the part of an Outline that has a fixed size.
type OutlineHead struct {
	major, minor, this, super uint16
	access                    Flags
	fields                    uint16
	interfaces, attributes    span
}

// A MemberOutline is the outline of a field or a method.
type MemberOutline struct {
	offset uint32
	access Flags
}

// A span is a part of a file.
type span struct{ start, end uint32 }

// Outline returns f's outline.
func (f *File) Outline() Outline {
	spanOf := func(part []byte) span {
		start := uint32(uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(f.Bytes))))
		return span{start, start + uint32(len(part))}
	}
	o := Outline{Pool: f.pool.offsets, OutlineHead: OutlineHead{
		major: f.Major, minor: f.Minor, this: f.This, super: f.Super, access: f.Access, fields: uint16(len(f.Fields)),
		attributes: spanOf(f.Attributes.table),
	}}
	if len(f.Interfaces) > 0 {
		o.interfaces = spanOf(f.Interfaces)
	}
	for _, m := range slices.Concat(f.Fields, f.Methods) {
		o.Members = append(o.Members, MemberOutline{m.offset, m.Access})
	}
	return o
}

// Open returns the file that o is the outline of, given its bytes. The file keeps o.Pool.
func (o *Outline) Open(data []byte) *File {
	f := &File{
		Bytes: data, Major: o.major, Minor: o.minor, Access: o.access, This: o.this, Super: o.super,
		Interfaces: data[o.interfaces.start:o.interfaces.end], pool: Pool{data, o.Pool},
	}
	f.Pool = &f.pool
	f.Attributes = Attributes{f.Pool, data[o.attributes.start:o.attributes.end]}
	members := make([]Member, len(o.Members))
	for i := range members {
		members[i] = Member{f.Pool, o.Members[i].offset, o.Members[i].access}
	}
	f.Fields, f.Methods = members[:o.fields:o.fields], members[o.fields:]
	return f
}

package classfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
)

const (
	magic        = 0xCAFEBABE
	previewMinor = 0xFFFF
)

// Options are the circumstances in which a class is defined.
type Options struct {
	Name    string // the internal name that the class is expected to have, for messages; may be empty
	Preview bool   // accept files that depend on the preview features of Java 25
}

// Parse reads a class file that is known to be well formed, such as one of the JDK's own.
// It checks only the outline of the file. Its errors are of type *[Error].
func Parse(data []byte) (*File, error) {
	f, err := parse(data, Options{Preview: true})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// ParseChecked reads a class file from an untrusted source and applies the format checks of
// JVMS 4.8. Its errors are of type *[Error].
func ParseChecked(data []byte, options Options) (*File, error) {
	f, err := parse(data, options)
	if f != nil {
		// An attribute of the wrong length breaks the outline of all that follows, so the checks know the cause.
		err = cmp.Or(check(f, options.displayName()), err)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (o Options) displayName() string { return cmp.Or(o.Name, "<Unknown>") }

// parse finds the outline of a file. If that breaks after the header, it returns what it has found with the error.
func parse(data []byte, options Options) (*File, error) {
	name := options.displayName()
	if len(data) < 8 || len(data) > math.MaxInt32 {
		return nil, truncated()
	}
	r := reader{data: data}
	if m := r.u32(); m != magic {
		return nil, formatError("Incompatible magic value %d in class file %s", m, name)
	}
	f := &File{Bytes: data, Minor: r.u16(), Major: r.u16()}
	if err := f.checkVersion(name, options.Preview); err != nil {
		return nil, err
	}
	f.Pool = &f.pool
	if err := f.pool.scan(&r, name); err != nil {
		return nil, err
	}
	f.Access = f.classAccess(Flags(r.u16()), classFlags)
	f.This, f.Super = r.u16(), r.u16()
	f.Interfaces = r.indexes()
	if r.short {
		return nil, truncated()
	}
	f.Fields = scanMembers(&r, f.Pool, fieldFlags)
	f.Methods = scanMembers(&r, f.Pool, methodFlags)
	f.Attributes = r.attributes(f.Pool)
	switch {
	case r.short:
		return f, truncated()
	case !r.exhausted():
		return f, formatError("Extra bytes at the end of class file %s", cmp.Or(f.Name(), name))
	}
	return f, nil
}

// classAccess keeps the flags that have a meaning in this file's version.
func (f *File) classAccess(access, known Flags) Flags {
	if f.Major >= Java9 {
		known |= Module
	}
	if access.Has(Interface) && f.Major < Java6 {
		access |= Abstract // old compilers left it out
	}
	return access & known
}

func (f *File) checkVersion(name string, preview bool) error {
	var format string
	switch {
	case f.Major < Java1:
		format = "%s (class file version %s) was compiled with an invalid major version"
	case f.Major > Java25:
		format = "%s has been compiled by a more recent version of the Java Runtime (class file version %s), " +
			"this version of the Java Runtime only recognizes class file versions up to 69.0"
	case f.Major < Java12 || f.Minor == 0:
		return nil
	case f.Minor != previewMinor:
		format = "%s (class file version %s) was compiled with an invalid non-zero minor version"
	case f.Major != Java25:
		format = "%s (class file version %s) was compiled with preview features that are unsupported. " +
			"This version of the Java Runtime only recognizes preview features for class file version 69.65535"
	case !preview:
		format = "Preview features are not enabled for %s (class file version %s). Try running with '--enable-preview'"
	default:
		return nil
	}
	version := fmt.Sprintf("%d.%d", f.Major, f.Minor)
	return &Error{Class: UnsupportedClassVersionError, Message: fmt.Sprintf(format, name, version)}
}

// scan records where each constant starts. It is the hottest loop of class loading.
func (p *Pool) scan(r *reader, name string) error {
	count := int(r.u16())
	data, pos := r.data, r.pos
	switch {
	case r.short || count > len(data):
		return truncated()
	case count == 0:
		return formatError("Illegal constant pool size 0 in class file %s", name)
	}
	offsets := make([]uint32, count)
	for i := 1; i < count; i++ {
		if pos+3 > len(data) {
			return truncated()
		}
		offsets[i] = uint32(pos)
		tag := Tag(data[pos])
		switch size := int(constantSizes[tag]); {
		case tag == TagUTF8:
			pos += 3 + int(binary.BigEndian.Uint16(data[pos+1:]))
		case size == 0:
			return formatError("Unknown constant tag %d in class file %s", tag, name)
		case tag == TagLong || tag == TagDouble:
			if i == count-1 {
				return formatError("Invalid constant pool entry %d in class file %s", i, name)
			}
			pos += size
			i++
		default:
			pos += size
		}
	}
	if pos > len(data) {
		return truncated()
	}
	p.data, p.offsets, r.pos = data, offsets, pos
	return nil
}

func scanMembers(r *reader, pool *Pool, known Flags) []Member {
	members := make([]Member, r.count(8))
	for i := range members {
		offset := uint32(r.pos)
		members[i] = Member{pool: pool, offset: offset, Access: Flags(r.u16()) & known}
		r.bytes(4)
		if r.short {
			return members[:i]
		}
		r.attributes(pool)
	}
	return members
}

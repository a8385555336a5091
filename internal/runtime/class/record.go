package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file has the records that save.go writes and restore.go reads in place. They hold no pointers.

// A classRecord starts the record of a class. After it come the class's name, its source, the IDs of its interfaces
// and of its subclasses, and a savedFile if it has a class file.
type classRecord struct {
	block                     layout.Offset
	methods, vtableSlots      uint32
	fieldsEnd, depth, lookups uint32
	module, parent, nestHost  int32 // by number
	access                    classfile.Flags
	kind                      layout.Kind
	trusted, checked          bool
	_                         [3]byte
}

// A savedFile says where a class file and its outline lie. After it come the outlines of the members, and then a
// savedMember for each field and each method.
type savedFile struct {
	head                     classfile.OutlineHead
	position, size           uint32 // in the run-time image, or else in the bulk
	poolPosition, poolLength uint32 // in the bulk
	inImage                  bool
	_                        [3]byte
}

func writeRecord[T any](w *snapshot.Writer, record T) { snapshot.WriteSlice(w, []T{record}) }

func readRecord[T any](in *snapshot.Reader) *T { return &snapshot.ReadSlice[T](in)[0] }

// firstClasses lists the registry's fields that hold the classes which it has from the start.
func (r *Registry) firstClasses() []**Class {
	fields := []**Class{&r.Object, &r.String, &r.Class, &r.arrayInterfaces[0], &r.arrayInterfaces[1]}
	for i := range r.primitives {
		fields = append(fields, &r.primitives[i])
	}
	return fields
}

// A savedMember is what a field or a method has besides its block and its entry in the class file.
type savedMember struct {
	name, descriptor             uint32 // in the symbol table
	nameLength, descriptorLength uint16
	access                       classfile.Flags
	kind                         layout.Kind // of a field, as is offset
	offset                       uint32
}

func (m *savedMember) names(symbols string) (name, descriptor string) {
	return symbols[m.name:][:m.nameLength], symbols[m.descriptor:][:m.descriptorLength]
}

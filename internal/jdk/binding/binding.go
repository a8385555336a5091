// Package binding is what moka knows of the JDK's class library: the classes, fields and methods that the VM
// implements, replaces, calls or reads.
//
// The knowledge is one table, bindings.txt, which gives each of them a symbol. The rest of the VM uses only the
// symbols, so it does not change when a JDK release renames a member or alters a descriptor. This row
//
//	java/lang/Object
//		ObjectHashCode  native,intrinsic,stub  hashCode ()I
//
// declares the constant ObjectHashCode. The natives of package lang, the optimising compiler and the stub generator
// each have a case for it. After a change to the table, run "go generate ./internal/jdk/binding".
//
// The generated tables are constant data, so they cost a VM nothing when it starts.
package binding

import (
	"cmp"
	"slices"
	"strings"
)

//go:generate go run ./gen

// A Method is the symbol of a method. Methods that the VM treats alike, such as overloads, share one.
type Method uint16

// A Field is the symbol of a field. Fields of several classes may share one.
type Field uint16

// A Role is what the VM does with a method. A row may have several.
type Role uint8

// The roles.
const (
	Native    Role = 1 << iota // a package under natives has its body
	Replaced                   // it has bytecode, but runs as a native method
	Intrinsic                  // the interpreter or a compiler may expand a call in place
	Stub                       // compiled code calls machine code that package emit generates
	Called                     // the VM calls it
	Known                      // the VM only needs to recognise it

	AnyRole = ^Role(0)
)

// A Member is a field or a method as a class file names it.
type Member struct{ Class, Name, Descriptor string }

func (m Member) String() string { return m.Class + "." + m.Name + " " + m.Descriptor }

// Members returns the fields that f stands for.
func (f Field) Members() []Member { return fieldMembers[f] }

// Members returns the methods that m, which has the role Called, stands for.
// If they differ by release, the one to call is the first that the JDK has.
func (m Method) Members() []Member { return calledMembers[m] }

// A row binds one method.
type row struct {
	name, descriptor string
	symbol           Method
	roles            Role
}

// Rows are the rows of one class's methods: a range of the table, sorted by name and descriptor.
type Rows struct{ start, end uint16 }

type classRows struct {
	name string
	rows Rows
}

// RowsOf returns the rows of a class. Most classes have none.
func RowsOf(class string) Rows {
	i, found := slices.BinarySearchFunc(classes[:], class, func(c classRows, name string) int {
		return strings.Compare(c.name, name)
	})
	if !found {
		return Rows{}
	}
	return classes[i].rows
}

// Find returns the symbol of a method if its row has one of the roles, or else None.
func (r Rows) Find(name, descriptor string, roles Role) Method {
	if r.start == r.end {
		return None
	}
	candidates := rows[r.start:r.end]
	i, found := slices.BinarySearchFunc(candidates, row{name: name, descriptor: descriptor}, func(a, b row) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.descriptor, b.descriptor))
	})
	if !found || candidates[i].roles&roles == 0 {
		return None
	}
	return candidates[i].symbol
}

// Methods returns every method that has one of the roles, with its symbol. It is for tests and tools.
func Methods(roles Role) map[Member]Method {
	methods := map[Member]Method{}
	for _, c := range classes {
		for _, r := range rows[c.rows.start:c.rows.end] {
			if r.roles&roles != 0 {
				methods[Member{c.name, r.name, r.descriptor}] = r.symbol
			}
		}
	}
	return methods
}

// IsFieldUpdater reports whether a class of the JDK's is nested in one of the Atomic*FieldUpdater classes.
func IsFieldUpdater(class string) bool { return strings.Contains(class, "FieldUpdater$") }

// Polymorphic returns the symbol of a signature polymorphic method, or None. A call of one may have any descriptor.
func Polymorphic(class, name string) Method {
	if class != MethodHandle && class != VarHandle {
		return None
	}
	all := RowsOf(class)
	for _, r := range rows[all.start:all.end] {
		if r.name == name && strings.HasPrefix(r.descriptor, "([Ljava/lang/Object;)") {
			return r.symbol
		}
	}
	return None
}

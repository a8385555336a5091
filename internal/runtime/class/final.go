package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// IsRewritten reports whether a method other than an initialiser may write the final field f.
// Class files older than Java 9 are allowed that, and compilers of other languages have made use of it.
func (f *Field) IsRewritten() bool {
	c := f.Class
	if c.File.Major >= classfile.Java9 {
		return false
	}
	if c.rewritten.Load() == nil {
		names := c.namesWrittenLate()
		c.rewritten.Store(&names)
	}
	return (*c.rewritten.Load())[f.Name]
}

// namesWrittenLate returns the names of the fields that c writes outside the initialiser for their kind.
func (c *Class) namesWrittenLate() map[string]bool {
	names := map[string]bool{}
	for i := range c.Methods {
		m := &c.Methods[i]
		_, _, code := m.Member().CodeOutline()
		for bci := 0; bci < len(code); {
			in, err := bytecode.DecodeChecked(code, bci)
			if err != nil {
				break // with the verifier off, a method that never runs may hold anything
			}
			lateStatic := in.Op == bytecode.Putstatic && m.Name != "<clinit>"
			lateInstance := in.Op == bytecode.Putfield && m.Name != "<init>"
			if lateStatic || lateInstance {
				_, name, _ := m.Pool().Member(in.PoolIndex())
				names[name] = true
			}
			bci = in.Next
		}
	}
	return names
}

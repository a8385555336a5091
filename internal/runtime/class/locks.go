package class

import "github.com/moka/moka/classfile/bytecode"

// LocksPair reports whether m, which has code, provably keeps the rules of structured locking (JVMS 2.11.10).
// A method that may not is never compiled, since only the interpreter checks them.
func (m *Method) LocksPair() bool { return m.Class.Trusted || bytecode.LocksPair(m.Bytecode()) }

// IsObjectConstructor reports whether m is Object.<init>. It is native, and registers an object that has a
// finalizer; for any other object, callers may leave the call out.
func (m *Method) IsObjectConstructor() bool { return m.Class.Super == nil && m.IsConstructor() }

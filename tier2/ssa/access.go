package ssa

// IsPlainAccess reports whether v is a plain load or store of a known part of memory.
func (v *Value) IsPlainAccess() bool {
	return (v.Op.IsLoad() || v.Op.IsStore()) && v.Order == Plain && v.Alias > Immutable
}

// Address returns the arguments of a load or a store that say where it goes.
func (v *Value) Address() []*Value {
	if v.Op.IsStore() {
		return v.Args[:len(v.Args)-1]
	}
	return v.Args
}

// StoredValue returns what a store writes.
func (v *Value) StoredValue() *Value { return v.Args[len(v.Args)-1] }

// SameAddress reports whether two accesses are sure to touch the same memory.
func (v *Value) SameAddress(w *Value) bool {
	a, b := v.Address(), w.Address()
	return v.Alias == w.Alias && v.Aux == w.Aux && v.Kind == w.Kind && len(a) == len(b) &&
		(len(a) == 0 || a[0] == b[0] && a[len(a)-1] == b[len(a)-1])
}

// SplitOffset writes v as a base, which is nil for a constant, plus a constant.
func (v *Value) SplitOffset() (base *Value, offset int64) {
	if v.Op == OpConst {
		return nil, v.Aux
	}
	if n, ok := v.ConstOperand(OpAdd); ok {
		return v.Args[0], n
	}
	return v, 0
}

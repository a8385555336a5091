package ssa

// simplifyRefCmp decides a comparison of references, if their facts are enough.
func (b *Block) simplifyRefCmp(c Cond, x, y *Value) *Value {
	f := b.Func
	if x.Unrefined() == y.Unrefined() {
		return f.Bool(c == Eq)
	}
	oneIsNonNull := x.Facts.NonNull || y.Facts.NonNull
	if oneIsNonNull && (x.IsNull() || y.IsNull() || f.Distinct(x, y)) {
		return f.Bool(c == Ne)
	}
	return nil
}

// simplifyObjectQuery simplifies a question v about the class or the length of its first argument, x.
func (b *Block) simplifyObjectQuery(v, x *Value) *Value {
	f := b.Func
	switch v.Op {
	case OpInstanceOf:
		return b.DecideInstanceOf(v, x.Facts)
	case OpIsSubtype:
		switch y := v.Args[1]; {
		case x == y:
			return f.Bool(true)
		case x.Op == OpClassConst && y.Op == OpClassConst:
			return f.Bool(x.Class.IsSubtypeOf(y.Class))
		case x.Op == OpClassOf && y.Op == OpClassConst:
			return b.InstanceOf(x.Args[0], y.Class, NotNull)
		}
	case OpClassOf:
		if x.Facts.Exact {
			return f.ClassConst(x.Facts.Class)
		}
		x = x.Unrefined()
		if x.Op == OpNewArray {
			return x.Args[1]
		}
	case OpLength:
		x = x.Unrefined()
		if x.Op == OpNewArray {
			return x.Args[0]
		}
		return f.foldLoad(v)
	}
	return nil
}

// DecideInstanceOf returns a simpler form of the type test v, given facts of its object, or nil.
func (b *Block) DecideInstanceOf(v *Value, facts Facts) *Value {
	f, x := b.Func, v.Args[0]
	nullPasses := v.Flags&NullPasses != 0
	if x.IsNull() {
		return f.Bool(nullPasses)
	}
	if facts.NonNull {
		v.Flags = NotNull
	}
	switch is, known := facts.IsInstance(v.Class); {
	case !known:
		return nil
	case v.Flags&NotNull != 0 || is == nullPasses:
		return f.Bool(is)
	case is: // only null fails
		return b.Cmp(Ne, x, f.Null())
	}
	return b.Cmp(Eq, x, f.Null()) // only null passes
}

// foldLoad reads from a box or from a constant.
func (f *Func) foldLoad(v *Value) *Value {
	if v.Op == OpLoad {
		if box := v.Args[0].Unrefined(); box.Op == OpBox && box.Field == v.Field {
			return box.Args[0]
		}
	}
	for _, a := range v.Args {
		if !a.Op.IsConstant() || a.IsNull() {
			return nil
		}
	}
	return f.World.Fold(f, v)
}

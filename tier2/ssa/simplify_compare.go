package ssa

// Cmp emits the test that x and y stand in relation c.
func (b *Block) Cmp(c Cond, x, y *Value) *Value {
	v := b.Func.NewValue(OpCmp, Int, x, y)
	v.Cond = c
	return b.Emit(v)
}

// Not emits the test that cond is zero.
func (b *Block) Not(cond *Value) *Value { return b.Cmp(Eq, cond, b.Func.Int(0)) }

// ComparedOnce is the Aux of an OpCmp whose users must take its result, and not compare again.
const ComparedOnce = 1

// IsRepeatable reports whether v is a comparison that each of its users may make for itself.
func (v *Value) IsRepeatable() bool { return v.Op == OpCmp && v.Aux != ComparedOnce }

// IsBool reports whether v is a test, whose result is 0 or 1.
func (v *Value) IsBool() bool {
	switch v.Op {
	case OpCmp, OpInstanceOf, OpIsSubtype, OpOverflows, OpCompareAndSet:
		return true
	}
	return false
}

func (b *Block) simplifyCmp(v *Value) *Value {
	if v.Args[0].Op.IsConstant() && !v.Args[1].Op.IsConstant() {
		v.Args[0], v.Args[1], v.Cond = v.Args[1], v.Args[0], v.Cond.Swapped()
	}
	f, c, x, y := b.Func, v.Cond, v.Args[0], v.Args[1]
	switch {
	case c == 0 || c == Unsigned:
		return f.Bool(false)
	case c.Negated(x.Type).Outcomes() == 0:
		return f.Bool(true)
	case x.Type.IsFloat():
		return nil
	case x == y:
		return f.Bool(c&Equal != 0)
	case x.Type == Ref:
		return b.simplifyRefCmp(c, x, y)
	case x.Op == OpClassConst && (y.Op == OpClassConst || y.IsConst(0)) && (c == Eq || c == Ne):
		return f.Bool(c == Ne)
	case x.Op == OpClassOf && y.Op == OpClassConst && (c == Eq || c == Ne) && !x.Args[0].Facts.MayHaveClass(y.Class):
		return f.Bool(c == Ne)
	case y.Op == OpConst:
		return b.simplifyCmpWithConstant(c, x, y)
	}
	return nil
}

func (b *Block) simplifyCmpWithConstant(c Cond, x, y *Value) *Value {
	f := b.Func
	holds := func(of *Value) bool { return c&outcome(of, y, c) != 0 }
	switch {
	case x.Op == OpCmp3:
		inner := x.Cond & Unsigned
		for o := Less; o <= Unordered; o <<= 1 {
			if (o != Unordered || x.Args[0].Type.IsFloat()) && holds(f.Int(threeWay(o, int32(x.Aux)))) {
				inner |= o
			}
		}
		if inner.Outcomes() == Eq || inner.Outcomes() == Ne {
			inner = inner.Outcomes()
		}
		return b.Cmp(inner, x.Args[0], x.Args[1])
	case x.IsBool():
		switch ifTrue, ifFalse := holds(f.Int(1)), holds(f.Int(0)); {
		case ifTrue == ifFalse:
			return f.Bool(ifTrue)
		case ifTrue:
			return x
		case x.Op == OpCmp:
			return b.Cmp(x.Cond.Negated(x.Args[0].Type), x.Args[0], x.Args[1])
		}
	case x.Op == OpSelect && x.Args[1].Op == OpConst && x.Args[2].Op == OpConst:
		return b.Select(x.Args[0], f.Bool(holds(x.Args[1])), f.Bool(holds(x.Args[2])))
	case y.Aux == 0 && (c == Below || c == AboveEq):
		return f.Bool(c == AboveEq)
	case y.Aux != 0 || c != Eq && c != Ne:
	case x.Op == OpSub || x.Op == OpXor:
		return b.Cmp(c, x.Args[0], x.Args[1])
	case x.Op == OpRem:
		// Whether a power of two divides a number does not depend on its sign.
		if n, ok := x.ConstOperand(OpRem); ok && n > 0 && n&(n-1) == 0 {
			return b.Cmp(c, b.BinaryConst(OpAnd, x.Args[0], n-1), y)
		}
	}
	return nil
}

func (b *Block) simplifySelect(cond, x, y *Value) *Value {
	switch {
	case x == y, cond.Op == OpConst && cond.Aux != 0:
		return x
	case cond.Op == OpConst:
		return y
	case x.Type == Int && x.IsConst(1) && y.IsConst(0):
		return b.Cmp(Ne, cond, y)
	case x.Type == Int && x.IsConst(0) && y.IsConst(1):
		return b.Not(cond)
	case cond.Op != OpCmp || !x.Type.IsInteger() || cond.Cond.IsUnsigned():
		return nil
	}
	c := cond.Cond
	switch left, right := cond.Args[0], cond.Args[1]; {
	case left == y && right == x:
		c = c.Swapped()
	case left != x || right != y:
		return nil
	}
	switch c {
	case Lt, Le:
		return b.Binary(OpMin, x, y)
	case Gt, Ge:
		return b.Binary(OpMax, x, y)
	case Eq:
		return y
	}
	return x
}

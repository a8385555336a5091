package ssa

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// String returns the text form, which package ssatest parses. Constants appear where they are used.
func (f *Func) String() string {
	var w strings.Builder
	for _, b := range f.Blocks {
		w.WriteString(b.String() + ":")
		if len(b.Preds) > 1 {
			w.WriteString(" from")
			writeAll(&w, b.Preds)
		}
		w.WriteByte('\n')
		for v := range b.All {
			if !v.Op.IsConstant() {
				w.WriteString("  " + v.Definition() + "\n")
			}
		}
		b.writeEnding(&w)
	}
	return w.String()
}

// All yields the phis and then the values.
func (b *Block) All(yield func(*Value) bool) {
	for _, list := range [...][]*Value{b.Phis, b.Values} {
		for _, v := range list {
			if !yield(v) {
				return
			}
		}
	}
}

func writeAll[T fmt.Stringer](w *strings.Builder, list []T) {
	for _, x := range list {
		w.WriteString(" " + x.String())
	}
}

func (b *Block) String() string { return "b" + strconv.Itoa(int(b.ID)) }

func (b *Block) writeEnding(w *strings.Builder) {
	if b.Kind == BlockExit {
		return
	}
	w.WriteString("  " + strings.ToLower(b.Kind.String()))
	if b.Control != nil {
		w.WriteString(" " + b.Control.String())
	}
	writeAll(w, b.Succs)
	for _, c := range b.Cases {
		fmt.Fprintf(w, " %d=%v", c.Key, b.Succs[c.Succ])
	}
	if b.Kind == BlockIf && len(b.Odds) > 0 && b.Odds[0] != 0.5 {
		fmt.Fprintf(w, " odds=%.3g", b.Odds[0])
	}
	w.WriteByte('\n')
}

// String returns how an argument names v.
func (v *Value) String() string {
	switch v.Op {
	case OpDead:
		return "_"
	case OpClassConst:
		return "class:" + v.Class.Name
	case OpMethodConst:
		return "method:" + methodName(v.Method)
	case OpObjectConst:
		return fmt.Sprintf("object:%d:%s", v.Aux, v.Facts.Class.Name)
	case OpConst:
		switch v.Type {
		case Ref:
			return "null"
		case Long:
			return fmt.Sprint(v.Aux, "L")
		case Float:
			return fmt.Sprintf("%+gF", v.Float())
		case Double:
			return fmt.Sprintf("%+gD", v.Double())
		}
		return fmt.Sprint(v.Aux)
	}
	return "v" + strconv.Itoa(int(v.ID))
}

func methodName(m *class.Method) string { return m.Class.Name + "." + m.Name }

var (
	flagNames     = [...]string{"nullpasses", "notnull", "absolute", "maybeabsolute", "nobarrier", "boxed", "nohoisting", "noriskyhoisting"}
	orderNames    = [...]string{"plain", "opaque", "acquire", "release", "volatile"}
	dispatchNames = [...]string{"direct", "virtual", "linked", "linkedvirtual"}
)

func (o Order) String() string    { return orderNames[o] }
func (d Dispatch) String() string { return dispatchNames[d] }

func (f Flags) String() string {
	var names []string
	for i, name := range flagNames {
		if f>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

func (a Facts) String() string {
	text := "?"
	if a.Class != nil {
		text = a.Class.Name
	}
	if a.Exact {
		text += ",exact"
	}
	if a.NonNull {
		text += ",nonnull"
	}
	if a.Elements != 0 {
		text += ",elements:" + string(a.Elements)
	}
	return text
}

// Definition returns v's line in the text form: its name, operation, type and arguments, and then each field that is set.
func (v *Value) Definition() string {
	var w strings.Builder
	if v.Type != Void || v.Op.IsAnnotation() {
		fmt.Fprintf(&w, "v%d = ", v.ID)
	}
	w.WriteString(v.Op.String())
	if v.Type != Void {
		w.WriteString(" " + v.Type.String())
	}
	writeAll(&w, v.Args)
	field := func(name string, set bool, value any) {
		if set {
			fmt.Fprintf(&w, " %s=%v", name, value)
		}
	}
	field("cond", v.Cond != 0, v.Cond)
	if v.Field != nil {
		fmt.Fprintf(&w, " field=%s.%s:%c", v.Field.Class.Name, v.Field.Name, v.Field.Kind)
	}
	field("kind", v.Kind != 0 && v.Field == nil, string(v.Kind))
	namesOp := v.Op == OpLanewise || v.Op == OpReduce || v.Op == OpOverflows
	field("op", namesOp, Op(v.Aux))
	if s := v.Shape; s != nil {
		fmt.Fprintf(&w, " lanes=%d%c", s.Count, s.Lane)
		field("constants", s.Constants != nil, s.Constants)
		field("gap", s.Gap != 0, s.Gap)
	}
	field("aux", v.Aux != 0 && !namesOp && (v.Field == nil || v.Op == OpBox), v.Aux)
	field("alias", v.Alias != AnyMemory && v.Field == nil && (v.Kind == 0 || v.Alias != Elements(v.Kind) || v.Op.IsRawAccess()), v.Alias)
	if v.Class != nil {
		field("class", true, v.Class.Name)
	}
	if v.Method != nil {
		field("method", true, methodName(v.Method))
	}
	field("dispatch", v.Dispatch != Direct, v.Dispatch)
	field("order", v.Order != Plain, v.Order)
	field("flags", v.Flags != 0, v.Flags)
	field("facts", v.Facts != Facts{} && v.Op != OpVirtual && (!v.IsAllocation() || v.Class == nil), v.Facts)
	field("trap", v.Trap.Reason != jit.NoTrap, v.Trap.Reason)
	for _, s := range v.Slots {
		fmt.Fprintf(&w, " slot=%d:%c", s.Offset, s.Kind)
	}
	if frame := v.Frame; frame != nil {
		fmt.Fprintf(&w, " at=%s@%d", methodName(frame.Method), frame.BCI)
		field("stack", frame.Stack != 0, frame.Stack)
		field("locks", len(v.Locks()) != 0, len(v.Locks()))
		field("resume", frame.Resume != jit.Reexecute, frame.Resume)
	}
	field("state", v.State != nil, v.State)
	field("proof", v.Proof != nil, v.Proof)
	return w.String()
}

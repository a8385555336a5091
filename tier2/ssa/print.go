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
	flagNames = [...]string{
		"nullpasses", "notnull", "absolute", "maybeabsolute", "nobarrier", "boxed", "nohoisting", "noriskyhoisting",
	}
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

// Definition returns v's line in the text form: its name, operation, type and arguments, and then each field
// that is set and does not follow from the others.
func (v *Value) Definition() string {
	var w lineWriter
	if v.Type != Void || v.Op.IsAnnotation() {
		fmt.Fprintf(&w, "v%d = ", v.ID)
	}
	w.WriteString(v.Op.String())
	if v.Type != Void {
		w.WriteString(" " + v.Type.String())
	}
	writeAll(&w.Builder, v.Args)
	w.writeOperation(v)
	w.writeModifiers(v)
	w.writeDeoptInfo(v)
	w.fieldIf(v.State != nil, "state", v.State)
	w.fieldIf(v.Proof != nil, "proof", v.Proof)
	return w.String()
}

// lineWriter writes the line of one value.
type lineWriter struct{ strings.Builder }

func (w *lineWriter) fieldIf(set bool, name string, value any) {
	if set {
		fmt.Fprintf(w, " %s=%v", name, value)
	}
}

// writeOperation writes the fields that say what v computes or accesses.
func (w *lineWriter) writeOperation(v *Value) {
	w.fieldIf(v.Cond != 0, "cond", v.Cond)
	if v.Field != nil {
		fmt.Fprintf(w, " field=%s.%s:%c", v.Field.Class.Name, v.Field.Name, v.Field.Kind)
	}
	w.fieldIf(v.Kind != 0 && v.Field == nil, "kind", string(v.Kind))
	auxIsOp := v.Op == OpLanewise || v.Op == OpReduce || v.Op == OpOverflows
	w.fieldIf(auxIsOp, "op", Op(v.Aux))
	if s := v.Shape; s != nil {
		fmt.Fprintf(w, " lanes=%d%c", s.Count, s.Lane)
		w.fieldIf(s.Constants != nil, "constants", s.Constants)
		w.fieldIf(s.Gap != 0, "gap", s.Gap)
	}
	auxIsOffset := v.Field != nil && v.Op != OpBox
	w.fieldIf(v.Aux != 0 && !auxIsOp && !auxIsOffset, "aux", v.Aux)
	aliasFollows := v.Field != nil || v.Kind != 0 && v.Alias == Elements(v.Kind) && !v.Op.IsRawAccess()
	w.fieldIf(v.Alias != AnyMemory && !aliasFollows, "alias", v.Alias)
	if v.Class != nil {
		w.WriteString(" class=" + v.Class.Name)
	}
	if v.Method != nil {
		w.WriteString(" method=" + methodName(v.Method))
	}
}

func (w *lineWriter) writeModifiers(v *Value) {
	w.fieldIf(v.Dispatch != Direct, "dispatch", v.Dispatch)
	w.fieldIf(v.Order != Plain, "order", v.Order)
	w.fieldIf(v.Flags != 0, "flags", v.Flags)
	factsFollow := v.Op == OpVirtual || v.IsAllocation() && v.Class != nil
	w.fieldIf(v.Facts != Facts{} && !factsFollow, "facts", v.Facts)
}

func (w *lineWriter) writeDeoptInfo(v *Value) {
	w.fieldIf(v.Trap.Reason != jit.NoTrap, "trap", v.Trap.Reason)
	for _, s := range v.Slots {
		fmt.Fprintf(w, " slot=%d:%c", s.Offset, s.Kind)
	}
	if frame := v.Frame; frame != nil {
		fmt.Fprintf(w, " at=%s@%d", methodName(frame.Method), frame.BCI)
		w.fieldIf(frame.Stack != 0, "stack", frame.Stack)
		w.fieldIf(len(v.Locks()) != 0, "locks", len(v.Locks()))
		w.fieldIf(frame.Resume != jit.Reexecute, "resume", frame.Resume)
	}
}

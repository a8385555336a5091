package verify

import (
	"fmt"
	"strings"
)

// writeStackMap lists the method's StackMapTable as it is encoded, up to any frame that is malformed.
func (v *verifier) writeStackMap(b *strings.Builder) {
	table, _ := v.code.Attributes.Find("StackMapTable")
	if len(table) == 0 {
		return
	}
	b.WriteString("  Stackmap Table:\n")
	r := mapReader{verifier: new(verifier), data: table} // whose errors are not the method's
	bci := -1
	for range r.u16() {
		kind := r.u8()
		bci += r.distance(kind) + 1
		text := r.frameText(kind, bci)
		if r.err != nil {
			return
		}
		fmt.Fprintf(b, "    %s\n", text)
	}
}

func (r *mapReader) frameText(kind, bci int) string {
	switch {
	case kind < oneItemFrame:
		return fmt.Sprintf("same_frame(@%d)", bci)
	case kind < oneItemExtendedFrame:
		return fmt.Sprintf("same_locals_1_stack_item_frame(@%d,%s)", bci, r.typesText(1))
	case kind == oneItemExtendedFrame:
		return fmt.Sprintf("same_locals_1_stack_item_extended(@%d,%s)", bci, r.typesText(1))
	case kind < sameExtendedFrame:
		return fmt.Sprintf("chop_frame(@%d,%d)", bci, sameExtendedFrame-kind)
	case kind == sameExtendedFrame:
		return fmt.Sprintf("same_frame_extended(@%d)", bci)
	case kind < fullFrame:
		return fmt.Sprintf("append_frame(@%d,%s)", bci, r.typesText(kind-sameExtendedFrame))
	}
	locals := r.typesText(r.u16())
	return fmt.Sprintf("full_frame(@%d,{%s},{%s})", bci, locals, r.typesText(r.u16()))
}

func (r *mapReader) typesText(count int) string {
	plain := [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis"}
	var words []string
	for len(words) < count && r.err == nil {
		t := vtype(r.u8())
		switch {
		case t < class:
			words = append(words, plain[t])
		case t == class:
			words = append(words, fmt.Sprintf("Object[#%d]", r.u16()))
		case t == uninitialized:
			words = append(words, fmt.Sprintf("Uninitialized[#%d]", r.u16()))
		default:
			words = append(words, fmt.Sprintf("BAD:%d", t))
		}
	}
	return strings.Join(words, ",")
}

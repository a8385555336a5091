package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile/bytecode"
)

func (v *verifier) writeDetails(b *strings.Builder, reason string, declared *mapFrame) {
	bci, opcode := v.in.BCI, "<invalid>"
	if bci < len(v.code.Bytes) {
		opcode = bytecode.Op(v.code.Bytes[bci]).String()
	}
	fmt.Fprintf(b, "\nException Details:\n  Location:\n    %s.%s%s @%d: %s\n",
		v.name, v.method.Name(), v.method.Descriptor(), bci, opcode)
	fmt.Fprintf(b, "  Reason:\n    %s\n", cmp.Or(reason, "Error exists in the bytecode"))
	if v.frame != nil && reason != "" {
		before := *v.frame
		before.stack = before.stack[:min(v.depth, cap(before.stack))] // popping leaves the slots in place
		v.writeFrame(b, "Current Frame", bci, &before)
	}
	if declared != nil {
		v.writeFrame(b, "Stackmap Frame", declared.bci, &declared.frame)
	}
	v.writeBytecode(b)
	for i, h := range v.code.Handlers {
		if i == 0 {
			b.WriteString("  Exception Handler Table:\n")
		}
		fmt.Fprintf(b, "    bci [%d, %d] => handler: %d\n", h.Start, h.End, h.Target)
	}
	v.writeStackMap(b)
}

func (v *verifier) writeBytecode(b *strings.Builder) {
	const bytesPerLine, lineWidth = 16, 40
	b.WriteString("  Bytecode:\n")
	for start := 0; start < len(v.code.Bytes); start += bytesPerLine {
		var groups strings.Builder
		for pair := range slices.Chunk(v.code.Bytes[start:min(start+bytesPerLine, len(v.code.Bytes))], 2) {
			fmt.Fprintf(&groups, " %x", pair)
		}
		fmt.Fprintf(b, "    %07x:%-*s\n", start, lineWidth, groups.String())
	}
}

func (v *verifier) writeFrame(b *strings.Builder, title string, bci int, f *frame) {
	flags := ""
	if f.thisUninit {
		flags = " flagThisUninit"
	}
	fmt.Fprintf(b, "  %s:\n    bci: @%d\n    flags: {%s }\n    locals: {%s }\n    stack: {%s }\n",
		title, bci, flags, v.describeAll(f.locals), v.describeAll(f.stack))
}

func (v *verifier) describeAll(types []vtype) string {
	words := make([]string, len(types))
	for i, t := range types {
		words[i] = " " + v.describe(t)
	}
	return strings.Join(words, ",")
}

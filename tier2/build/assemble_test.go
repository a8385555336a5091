package build

import (
	"encoding/binary"
	"strconv"
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/classgen"
)

// assemble makes a class from bytecode that javac never writes. Each line of the text is one of:
//
//	extends SUPER
//	static NAME DESCRIPTOR       starts a static method; "method" starts an instance method
//	catch FROM TO HANDLER        labels of a handler for any exception
//	LABEL: mnemonic operands     the label is optional; a call's operands are a class, a name and a descriptor
func assemble(t *testing.T, name, text string) []byte {
	const withoutStackMaps = 49
	c := classgen.New(name, withoutStackMaps)
	var methods [][][]string // the lines of each, in words
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case words[0] == "extends":
			c.Super = c.Class(words[1])
		case words[0] == "static" || words[0] == "method":
			methods = append(methods, [][]string{words})
		default:
			last := len(methods) - 1
			methods[last] = append(methods[last], words)
		}
	}
	for _, lines := range methods {
		var access classfile.Flags
		if lines[0][0] == "static" {
			access = classfile.Static
		}
		a := assembler{t: t, class: c, labels: map[string]int{}}
		a.body(lines[1:]) // to find the labels
		c.Method(access, lines[0][1], lines[0][2], a.body(lines[1:]))
	}
	return c.Bytes()
}

type assembler struct {
	t      *testing.T
	class  *classgen.Class
	labels map[string]int
	code   []byte
}

// body returns a Code attribute.
func (a *assembler) body(lines [][]string) []byte {
	a.code = nil
	var handlers [][]byte
	for _, words := range lines {
		if label, ok := strings.CutSuffix(words[0], ":"); ok {
			a.labels[label] = len(a.code)
			words = words[1:]
		}
		if words[0] != "catch" {
			a.instruction(words[0], words[1:])
			continue
		}
		from, to, handler := a.labels[words[1]], a.labels[words[2]], a.labels[words[3]]
		handlers = append(handlers, classgen.Join(uint16(from), uint16(to), uint16(handler), uint16(0)))
	}
	return a.class.Code(a.code, handlers)
}

func (a *assembler) instruction(mnemonic string, operands []string) {
	var op bytecode.Op
	for op.String() != mnemonic {
		op++
		if op == bytecode.NumOps {
			a.t.Fatalf("unknown instruction %q", mnemonic)
		}
	}
	bci := len(a.code)
	a.code = append(a.code, byte(op))
	switch {
	case op.IsBranch():
		a.code = binary.BigEndian.AppendUint16(a.code, uint16(a.labels[operands[0]]-bci))
	case op.IsInvoke():
		method := a.class.Ref(classfile.TagMethodref, operands[0], operands[1], operands[2])
		a.code = binary.BigEndian.AppendUint16(a.code, method)
	default:
		for _, operand := range operands {
			n, err := strconv.Atoi(operand)
			if err != nil {
				a.t.Fatal(err)
			}
			a.code = append(a.code, byte(n))
		}
	}
}

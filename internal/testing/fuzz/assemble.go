package fuzz

import (
	"strconv"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/classgen"
)

// assemble turns a listing into a subclass of Frame of version 49, which needs no stack maps and may use jsr.
// A line is an instruction, `label:`, `method name descriptor stack locals`, or `catch from to`, which starts a
// handler. A tableswitch lists its default label, and then those of the keys from 0.
func assemble(class, listing string) []byte {
	a := assembler{
		Class:     classgen.New("Subject", classfile.Java5),
		ops:       map[string]bytecode.Op{},
		constants: map[string]uint16{},
	}
	a.This, a.Super = a.Class.Class(class), a.Class.Class("Frame")
	for op := range bytecode.NumOps {
		a.ops[op.String()] = op
	}
	for _, source := range strings.Split(listing, "method ")[1:] {
		line, body, _ := strings.Cut(source, "\n")
		header := strings.Fields(line)
		access := classfile.Static
		if header[0] == "<init>" || header[0] == "step" {
			access = classfile.Public
		}
		a.labels = map[string]int{}
		a.encode(body) // finds the labels
		code, handlers := a.encode(body)
		stack, locals := uint16(number(header[2])), uint16(number(header[3]))
		exceptions, attributes := classgen.Table(handlers...), classgen.Table()
		attribute := a.Attribute("Code", stack, locals, uint32(len(code)), code, exceptions, attributes)
		a.Method(access, header[0], header[1], attribute)
	}
	return a.Bytes()
}

type assembler struct {
	*classgen.Class
	ops       map[string]bytecode.Op
	constants map[string]uint16
	labels    map[string]int
}

func number(word string) int {
	n, _ := strconv.Atoi(word) // a listing is generated, and the verifier checks the result
	return n
}

func (a *assembler) encode(listing string) (code []byte, handlers [][]byte) {
	for line := range strings.Lines(listing) {
		words := strings.Fields(line)
		if label, ok := strings.CutSuffix(words[0], ":"); ok {
			a.labels[label] = len(code)
		} else if words[0] == "catch" {
			from, to := uint16(a.labels[words[1]]), uint16(a.labels[words[2]])
			handlers = append(handlers, classgen.Join(from, to, uint16(len(code)), uint16(0)))
		} else {
			code = append(code, a.instruction(a.ops[words[0]], words[1:], len(code))...)
		}
	}
	return code, handlers
}

func (a *assembler) instruction(op bytecode.Op, operands []string, bci int) []byte {
	parts := []any{op}
	switch form := op.Form(); {
	case form == bytecode.FormBranch:
		return classgen.Join(op, uint16(a.labels[operands[0]]-bci))
	case form == bytecode.FormFarBranch:
		return classgen.Join(op, uint32(a.labels[operands[0]]-bci))
	case form == bytecode.FormPoolIndex:
		return classgen.Join(op, a.constant(operands))
	case form == bytecode.FormTable:
		parts = append(parts, make([]byte, 3-bci%4), uint32(a.labels[operands[0]]-bci), uint32(0), uint32(len(operands)-2))
		for _, label := range operands[1:] {
			parts = append(parts, uint32(a.labels[label]-bci))
		}
	case form == bytecode.FormShort:
		return classgen.Join(op, uint16(number(operands[0])))
	case (form == bytecode.FormLocal || form == bytecode.FormIncrement) && number(operands[0]) > 255:
		parts = []any{bytecode.Wide, op}
		for _, word := range operands {
			parts = append(parts, uint16(number(word)))
		}
	default:
		for _, word := range operands {
			parts = append(parts, number(word))
		}
	}
	return classgen.Join(parts...)
}

// constant returns a class, or the member that a class, a name and a descriptor stand for.
func (a *assembler) constant(words []string) uint16 {
	key := strings.Join(words, " ")
	switch {
	case a.constants[key] != 0:
	case len(words) == 1:
		a.constants[key] = a.Class.Class(words[0])
	case words[2][0] == '(':
		a.constants[key] = a.Ref(classfile.TagMethodref, words[0], words[1], words[2])
	default:
		a.constants[key] = a.Ref(classfile.TagFieldref, words[0], words[1], words[2])
	}
	return a.constants[key]
}

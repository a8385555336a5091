package fuzz

import (
	"strconv"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/classgen"
)

// assemble turns a generated listing into a class file of version 49, which needs no stack maps and may use jsr.
// A line is an instruction, `label:`, `method name descriptor`, or `catch from to`, which starts a handler.
func assemble(class, listing string) []byte {
	c := classgen.New("Subject", classfile.Java5)
	c.This, c.Super = c.Class(class), c.Class("Frame")
	for _, source := range strings.Split(listing, "method ")[1:] {
		header, body, _ := strings.Cut(source, "\n")
		name, descriptor, _ := strings.Cut(header, " ")
		labels := map[string]int{}
		assembleCode(c, body, labels) // finds the labels
		access := classfile.Static
		if name == "<init>" || name == "step" {
			access = classfile.Public
		}
		c.Method(access, name, descriptor, assembleCode(c, body, labels))
	}
	return c.Bytes()
}

func assembleCode(c *classgen.Class, listing string, labels map[string]int) []byte {
	var code []byte
	var handlers [][]byte
	for line := range strings.Lines(listing) {
		words := strings.Fields(line)
		if label, ok := strings.CutSuffix(words[0], ":"); ok {
			labels[label] = len(code)
			continue
		}
		if words[0] == "catch" {
			handlers = append(handlers, classgen.Join(uint16(labels[words[1]]), uint16(labels[words[2]]), uint16(len(code)), uint16(0)))
			continue
		}
		op := bytecode.Nop
		for op.String() != words[0] {
			op++
		}
		parts := []any{op}
		for _, word := range words[1:] {
			n, _ := strconv.Atoi(word)
			parts = append(parts, n)
		}
		switch op.Form() {
		case bytecode.FormBranch:
			parts[1] = uint16(labels[words[1]] - len(code))
		case bytecode.FormShort:
			parts[1] = uint16(parts[1].(int))
		case bytecode.FormPoolIndex:
			parts = []any{op, constant(c, words[1:])}
		}
		code = append(code, classgen.Join(parts...)...)
	}
	return c.Attribute("Code", uint16(asmStack), uint16(asmLocals), uint32(len(code)), code, classgen.Table(handlers...), classgen.Table())
}

// constant adds a class, or the member that a class, a name and a descriptor stand for.
func constant(c *classgen.Class, words []string) uint16 {
	switch {
	case len(words) == 1:
		return c.Class(words[0])
	case words[2][0] == '(':
		return c.Ref(classfile.TagMethodref, words[0], words[1], words[2])
	}
	return c.Ref(classfile.TagFieldref, words[0], words[1], words[2])
}

// Package disasm prints compiled code for people to read.
package disasm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/internal/compile/jit"
)

// Instruction is one decoded instruction.
type Instruction struct {
	Offset int
	Text   string // a branch names its target by its offset
}

// Decode disassembles code. What the decoder does not know, such as the constants at the end, comes out as data.
func Decode(arch jit.Arch, code []byte) []Instruction {
	decode := decodeAMD64
	if arch == jit.ARM64 {
		decode = decodeARM64
	}
	var list []Instruction
	for offset := 0; offset < len(code); {
		text, size := decode(code[offset:], offset)
		list = append(list, Instruction{offset, text})
		offset += size
	}
	return list
}

// Listing returns one line for each instruction. A call at which the frame can stop names its bytecode and its trap.
func Listing(arch jit.Arch, code *jit.Code) string {
	var b strings.Builder
	list := Decode(arch, code.Bytes)
	for i, in := range list {
		line := fmt.Sprintf("%6x: %s", in.Offset, in.Text)
		if i+1 < len(list) {
			if site, ok := code.Maps.Find(list[i+1].Offset); ok {
				line = fmt.Sprintf("%-56s ; %s", line, describe(site.Decode()))
			}
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

func describe(s *jit.Site) string {
	var parts []string
	for _, scope := range slices.Backward(s.Scopes) {
		parts = append(parts, fmt.Sprintf("%v@%d", scope.Method, scope.BCI))
	}
	text := strings.Join(parts, " in ")
	if s.Trap.Reason != jit.NoTrap {
		text = fmt.Sprintf("trap %v at %s", s.Trap.Reason, text)
	}
	return text
}

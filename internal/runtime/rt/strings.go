package rt

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/intern"
	"github.com/moka/moka/internal/runtime/layout"
)

// The values of String.coder.
const (
	latin1     = 0
	utf16Coder = 1
)

// NewString returns a Java string for Go text.
func (t *Thread) NewString(s string) layout.Ref {
	if classfile.IsASCII(s) {
		return t.newASCII(s)
	}
	return t.NewStringUTF16(utf16.Encode([]rune(s)))
}

// AllocateString is NewString for text whose length the program chose. Objects may move.
func (t *Thread) AllocateString(s string) layout.Ref {
	array := t.VM.Classes.Primitive(layout.Byte).ArrayClass()
	if !classfile.IsASCII(s) {
		if t.AllocateArray(array, len(s)) == 0 { // near enough to prove that there is room
			return 0
		}
		return t.NewString(s)
	}
	value := t.AllocateArray(array, len(s))
	if value == 0 {
		return 0
	}
	copy(t.Mem.Bytes(value), s)
	return t.wrapString(value, latin1)
}

// NewName returns a Java string for text in modified UTF-8, as class files and package class hold it.
func (t *Thread) NewName(s string) layout.Ref {
	if classfile.IsASCII(s) {
		return t.newASCII(s)
	}
	return t.NewStringUTF16(classfile.DecodeUTF16(nil, s))
}

func (t *Thread) newASCII(s string) layout.Ref {
	value := t.NewPrimitiveArray(layout.Byte, len(s))
	copy(t.Mem.Bytes(value), s)
	return t.wrapString(value, latin1)
}

// NewStringUTF16 returns a Java string of the given units.
func (t *Thread) NewStringUTF16(units []uint16) layout.Ref {
	if slices.ContainsFunc(units, func(u uint16) bool { return u > 0xff }) {
		value := t.NewPrimitiveArray(layout.Byte, 2*len(units))
		copy(layout.Slice[uint16](t.Mem.Element(value, layout.Byte, 0), len(units)), units)
		return t.wrapString(value, utf16Coder)
	}
	value := t.NewPrimitiveArray(layout.Byte, len(units))
	for i, u := range units {
		t.Mem.Bytes(value)[i] = byte(u)
	}
	return t.wrapString(value, latin1)
}

func (t *Thread) wrapString(value layout.Ref, coder uint8) layout.Ref {
	s := t.NewObject(t.VM.Classes.String)
	t.Mem.StoreRef(t.Mem.Field(s, t.VM.Known.StringValue), value)
	*t.Mem.Field(s, t.VM.Known.StringCoder).Uint8() = coder
	return s
}

// NewStrings returns a String array of Go texts.
func (t *Thread) NewStrings(texts []string) layout.Ref {
	array := t.NewArray(t.VM.Classes.String.ArrayClass(), len(texts))
	for i, s := range texts {
		t.SetElement(array, i, t.NewString(s))
	}
	return array
}

// stringParts returns a view of a string's bytes, and its coder.
func (vm *VM) stringParts(s layout.Ref) ([]byte, uint8) {
	return vm.Mem.Bytes(*vm.Mem.Field(s, vm.Known.StringValue).Ref()), *vm.Mem.Field(s, vm.Known.StringCoder).Uint8()
}

// StringLength returns the number of a string's units.
func (t *Thread) StringLength(s layout.Ref) int {
	data, coder := t.VM.stringParts(s)
	return len(data) >> coder
}

// UTF16 returns a copy of a string's units.
func (t *Thread) UTF16(s layout.Ref) []uint16 {
	units := make([]uint16, t.StringLength(s))
	t.CopyUnits(units, s, 0)
	return units
}

// CopyUnits fills units with those of a string from start on.
func (t *Thread) CopyUnits(units []uint16, s layout.Ref, start int) {
	data, coder := t.VM.stringParts(s)
	data = data[start<<coder:]
	for i := range units {
		if coder == latin1 {
			units[i] = uint16(data[i])
		} else {
			units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
		}
	}
}

func (t *Thread) ascii(s layout.Ref) (string, bool) {
	data, coder := t.VM.stringParts(s)
	if coder != latin1 {
		return "", false
	}
	text := string(data)
	return text, classfile.IsASCII(text)
}

// GoString returns a Java string as Go text, and "" for null. A lone surrogate becomes U+FFFD.
func (t *Thread) GoString(s layout.Ref) string {
	if s == 0 {
		return ""
	}
	if text, ok := t.ascii(s); ok {
		return text
	}
	return string(utf16.Decode(t.UTF16(s)))
}

// Name returns a Java string in modified UTF-8, and "" for null.
func (t *Thread) Name(s layout.Ref) string {
	if s == 0 {
		return ""
	}
	return t.VM.Classes.Text(s)
}

// ViewName is Name for a string that is not null. The result may lie in the heap, so it lasts until the next safepoint.
func (t *Thread) ViewName(s layout.Ref) string {
	data, coder := t.VM.stringParts(s)
	if text := layout.Text(data); coder == latin1 && classfile.IsASCII(text) && !strings.Contains(text, "\x00") {
		return text
	}
	return t.Name(s)
}

// Intern returns the canonical string equal to s. Objects may move only if s is longer than a class file's can be.
func (t *Thread) Intern(s layout.Ref) layout.Ref {
	data, _ := t.VM.stringParts(s)
	if len(data) <= StripBytes {
		return t.VM.interned.Intern(s)
	}
	h := t.Handle(s)
	defer h.Release()
	var hash uint32
	for start, end := range t.Strips(len(data), StripBytes) {
		moved, _ := t.VM.stringParts(h.Ref())
		hash = intern.Hash(hash, moved[start:end])
	}
	// A poll must not hold the table's lock, so each candidate is taken out to be compared.
	var unequal []Handle
	isNew := func(r layout.Ref) bool {
		return !slices.ContainsFunc(unequal, func(other Handle) bool { return other.Ref() == r })
	}
	for {
		candidate := t.Handle(t.VM.interned.FindOrAdd(h.Ref(), hash, isNew))
		if candidate.Ref() == h.Ref() || t.areEqual(h, candidate) {
			return candidate.Ref()
		}
		unequal = append(unequal, candidate)
	}
}

// areEqual compares two strings. Objects may move.
func (t *Thread) areEqual(x, y Handle) bool {
	xData, xCoder := t.VM.stringParts(x.Ref())
	yData, yCoder := t.VM.stringParts(y.Ref())
	if xCoder != yCoder || len(xData) != len(yData) {
		return false
	}
	for start, end := range t.Strips(len(xData), StripBytes) {
		xData, _ = t.VM.stringParts(x.Ref())
		yData, _ = t.VM.stringParts(y.Ref())
		if !bytes.Equal(xData[start:end], yData[start:end]) {
			return false
		}
	}
	return true
}

// InternName returns the canonical string for text in modified UTF-8.
func (t *Thread) InternName(s string) layout.Ref { return t.Intern(t.NewName(s)) }

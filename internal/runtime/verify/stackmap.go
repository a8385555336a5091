package verify

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// A mapFrame is a frame that the StackMapTable declares. Frames may share their locals.
type mapFrame struct {
	frame
	bci int
}

// The first frame_type of each form of frame, JVMS 4.7.4.
const (
	oneItemFrame         = 64
	reservedFrame        = 128
	oneItemExtendedFrame = 247
	sameExtendedFrame    = 251 // chop frames count down from here, and append frames up
	fullFrame            = 255
)

// A mapReader decodes a StackMapTable.
type mapReader struct {
	*verifier
	data   []byte
	starts bytecode.Bits // of instructions
}

// readStackMap returns the method's frames in order of bci. The current frame is the one at entry.
func (v *verifier) readStackMap(starts bytecode.Bits) []mapFrame {
	table, _ := v.code.Attributes.Find("StackMapTable")
	if len(table) == 0 {
		return nil
	}
	r := mapReader{v, table, starts}
	frames := make([]mapFrame, min(r.u16(), len(table)))
	previous := mapFrame{frame{locals: slices.Clone(v.frame.locals)}, -1}
	cells := 0
	for i := 0; i < len(frames) && v.err == nil; i++ {
		f := r.next(&previous)
		cells += len(f.locals)
		switch {
		case len(f.locals) > v.code.MaxLocals || len(f.stack) > v.code.MaxStack:
			v.failFormat(mapError + "bad type array size")
		case f.bci >= len(v.code.Bytes) || !starts.Has(f.bci):
			v.fail("StackMapTable error: bad offset", "Invalid stackmap specification.")
		case cells > bytecode.MaxCells:
			v.fail(tooComplex, "")
		}
		f.thisUninit = slices.Contains(f.locals, uninitializedThis)
		frames[i] = f
		previous = f
	}
	if len(frames) > 0 && len(r.data) > 0 { // HotSpot does not look at the rest of a table with no frames
		r.malformed("wrong attribute size")
	}
	return frames
}

func (r *mapReader) next(previous *mapFrame) mapFrame {
	f := mapFrame{frame{locals: previous.locals}, previous.bci + 1}
	kind := r.u8()
	f.bci += r.distance(kind)
	if r.err != nil {
		return f
	}
	switch {
	case kind < oneItemFrame || kind == sameExtendedFrame:
	case kind <= oneItemExtendedFrame:
		f.stack = r.appendTypes(nil, 1)
	case kind < sameExtendedFrame:
		f.locals = r.chop(f.locals, sameExtendedFrame-kind)
	case kind < fullFrame:
		f.locals = r.appendTypes(slices.Clip(f.locals), kind-sameExtendedFrame)
	default:
		f.locals = r.appendTypes(nil, r.u16())
		f.stack = r.appendTypes(nil, r.u16())
	}
	return f
}

// distance reads the offset_delta of a frame.
func (r *mapReader) distance(kind int) int {
	switch {
	case kind < reservedFrame:
		return kind % oneItemFrame
	case kind < oneItemExtendedFrame:
		r.malformed("reserved frame type")
		return 0
	}
	return r.u16()
}

func (r *mapReader) chop(locals []vtype, count int) []vtype {
	for range count {
		n := len(locals) - 1
		if n < 0 {
			r.failFormat(mapError + "bad type array size")
			break
		}
		if locals[n].isHigh() {
			n--
		}
		locals = locals[:n]
	}
	return locals
}

func (r *mapReader) appendTypes(slots []vtype, count int) []vtype {
	slots = slices.Grow(slots, min(count, len(r.data)))
	for ; count > 0 && r.err == nil; count-- {
		t := vtype(r.u8())
		switch {
		case t == class:
			name := r.className(uint16(r.u16()))
			t = r.named(name)
			if name == "" {
				r.malformed("bad class index")
			}
		case t == uninitialized:
			bci := r.u16()
			t = t.indexed(bci)
			if bci >= len(r.code.Bytes) || !r.starts.Has(bci) || bytecode.Op(r.code.Bytes[bci]) != bytecode.New {
				r.failFormat(mapError + "bad offset for Uninitialized")
			}
		case t > uninitialized:
			r.malformed("bad verification type")
		}
		slots = appendValue(slots, t)
	}
	return slots
}

func (r *mapReader) u8() int {
	if len(r.data) == 0 {
		r.malformed("access beyond the end of attribute")
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return int(b)
}

func (r *mapReader) u16() int { return r.u8()<<8 | r.u8() }

const mapError = "StackMapTable format error: "

func (r *mapReader) malformed(why string) {
	r.unreadable = r.unreadable || r.err == nil
	r.failFormat(mapError + why)
}

// failFormat records a fault that the specification counts among the format checks.
func (v *verifier) failFormat(message string) {
	if v.err == nil {
		v.err = &classfile.Error{Class: classfile.ClassFormatError, Message: message}
	}
}

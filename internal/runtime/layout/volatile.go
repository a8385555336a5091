package layout

// LoadVolatile is Load with the ordering of a volatile read.
func (a Addr) LoadVolatile(k Kind) Value {
	if k.Shift() == 3 {
		return Value(a.Atomic64().Load())
	}
	return Value((a &^ 3).Atomic32().Load() >> (a & 3 * 8)).Narrow(k)
}

// StoreVolatile is Store with the ordering of a volatile write.
func (m Memory) StoreVolatile(a Addr, k Kind, v Value) {
	switch k.Shift() {
	case 3:
		a.Atomic64().Store(uint64(v))
	case 2:
		a.Atomic32().Store(uint32(v))
		if k == Reference {
			m.MarkCard(a)
		}
	default: // Go has no atomic store of less than a word
		word := (a &^ 3).Atomic32()
		shift := a & 3 * 8
		mask := (uint32(1)<<(8*k.Size()) - 1) << shift
		bits := uint32(v.Narrow(k)) << shift & mask
		old := word.Load()
		for !word.CompareAndSwap(old, old&^mask|bits) {
			old = word.Load()
		}
	}
	if LoadsPassReleases {
		FullFence()
	}
}

// Narrow returns v as a field of kind k would keep it.
func (v Value) Narrow(k Kind) Value {
	switch k {
	case Boolean:
		return v & 1
	case Byte:
		return IntValue(int32(int8(v)))
	case Char:
		return Value(uint16(v))
	case Short:
		return IntValue(int32(int16(v)))
	case Long, Double:
		return v
	}
	return Value(uint32(v))
}

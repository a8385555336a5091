package binding

// Box returns the class that boxes the primitive type with the given descriptor, and its valueOf method.
func Box(descriptor byte) (class string, valueOf Method) {
	switch descriptor {
	case 'Z':
		return Boolean, BooleanValueOf
	case 'B':
		return Byte, ByteValueOf
	case 'C':
		return Character, CharacterValueOf
	case 'S':
		return Short, ShortValueOf
	case 'I':
		return Integer, IntegerValueOf
	case 'J':
		return Long, LongValueOf
	case 'F':
		return Float, FloatValueOf
	}
	return Double, DoubleValueOf
}

// CacheOf returns the class whose static field BoxCache holds the shared instances of a box class.
// Only the boxes of integral types have one.
func CacheOf(box string) string {
	switch box {
	case Byte:
		return ByteCache
	case Character:
		return CharacterCache
	case Short:
		return ShortCache
	case Integer:
		return IntegerCache
	}
	return LongCache
}

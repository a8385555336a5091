package loop

import "github.com/moka/moka/tier2/ssa"

// IsOnlyPlace reports whether access is to a field of an invariant object, and all else in the loop that may touch
// that field is a plain access to the very same place.
func IsOnlyPlace(l *ssa.Loop, access *ssa.Value) bool {
	if access.Field == nil || !access.IsPlainAccess() || !AreInvariant(l, access.Address()) {
		return false
	}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if !v.Op.Reads() && !v.Op.Writes() {
				continue
			}
			mayTouch := v.Alias == access.Alias || v.Alias == ssa.AnyMemory || v.Order != ssa.Plain
			if mayTouch && !(v.IsPlainAccess() && v.SameAddress(access)) {
				return false
			}
		}
	}
	return true
}

// IsOnlyAccess reports whether the loop has no other load or store of the same alias class.
func IsOnlyAccess(l *ssa.Loop, access *ssa.Value) bool {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v != access && v.IsPlainAccess() && v.Alias == access.Alias {
				return false
			}
		}
	}
	return true
}

package loop

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// IsOnlyPlace reports whether the loop touches no other memory that could be the invariant field that access does.
func IsOnlyPlace(l *ssa.Loop, access *ssa.Value) bool {
	if access.Field == nil || !access.IsPlainAccess() || !AreInvariant(l, access.Address()) {
		return false
	}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			overlaps := (v.Op.Reads() || v.Op.Writes()) && (v.Alias == access.Alias || v.Alias == ssa.AnyMemory || v.Order != ssa.Plain)
			if overlaps && !(v.IsPlainAccess() && v.SameAddress(access)) {
				return false
			}
		}
	}
	return true
}

// IsOnlyAccess reports whether the loop has no other load or store of the same alias class.
func IsOnlyAccess(l *ssa.Loop, access *ssa.Value) bool {
	return !slices.ContainsFunc(l.Blocks, func(b *ssa.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v != access && v.IsPlainAccess() && v.Alias == access.Alias })
	})
}

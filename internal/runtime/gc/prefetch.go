package gc

import "github.com/moka/moka/internal/runtime/layout"

// Tracing mostly waits for memory, and Go has no prefetch of its own. None of these can fault.

// prefetchRange fetches the memory from start to end, which is not empty.
func prefetchRange(start, end layout.Addr)

// prefetchObjects fetches the first words and the marks of n objects, at least one.
//
//go:noescape
func prefetchObjects(mem layout.Memory, marks *uint64, objects *layout.Ref, n int)

// prefetchReferents fetches what the fields in refs, which is not zero, refer to within a range.
func prefetchReferents(mem layout.Memory, object layout.Addr, refs uint64, from, span layout.Ref)

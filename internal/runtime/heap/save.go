package heap

import (
	"os"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// Save adds the heap to a snapshot. A full collection has just left the young generation empty and the cards clean.
func (h *Heap) Save(s *snapshot.State) {
	s.Mem = h.Mem
	for _, part := range [...]struct{ start, end uint32 }{
		{layout.GlobalsStart, layout.GlobalsStart + layout.GlobalsSize},
		{layout.CellsStart, h.Cells.top.Load()},
		{layout.StaticsStart, h.Meta.statics.top.Load()},
		{layout.MetaStart, h.Meta.blocks.top.Load()},
		{layout.HeapStart, layout.HeapStart + uint32(h.Old.Used())},
	} {
		s.Ranges = append(s.Ranges, snapshot.Range{Start: layout.Offset(part.start), Size: part.end - part.start})
		s.Uint32(part.end)
	}
	snapshot.WriteSlice(&s.Writer, h.Covering[:h.Old.Used()>>layout.CardShift+1])
}

// Restore fills an unused heap from a snapshot.
func (h *Heap) Restore(f *snapshot.File) error {
	if err := f.Map(h.Mem); err != nil {
		return err
	}
	f.Uint32()
	for _, region := range [...]*bumpRegion{&h.Cells.bumpRegion, &h.Meta.statics, &h.Meta.blocks} {
		if !region.restore(f.Uint32()) {
			return addrspace.Refusal("classes")
		}
	}
	h.Old.Top = h.Mem.At(layout.Offset(f.Uint32()))
	if !h.commitTop(0, addrspace.ForVM) {
		return addrspace.Refusal("the heap")
	}
	h.oldDirty, h.Occupied = h.Old.Top, h.Old.Used()
	h.mapped = layout.AlignUp(h.Old.Top, layout.Addr(os.Getpagesize()))
	copy(h.Covering, snapshot.ReadSlice[layout.Ref](&f.Reader))
	return nil
}

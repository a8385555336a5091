package bulk

import (
	"hash/crc32"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// castagnoli is CRC32C's update(int crc, byte[] or address, int start, int end). The JDK keeps the checksum inverted.
func castagnoli(direct bool) rt.Native {
	table := crc32.MakeTable(crc32.Castagnoli)
	update := func(t *rt.Thread, a rt.Args) layout.Value {
		sum := ^uint32(a.Int(0))
		for start, end := range t.Strips(int(a.Int(3)-a.Int(2)), rt.StripBytes) {
			data := layout.Addr(a.Long(1))
			if !direct {
				data = t.Mem.Element(a.Ref(1), layout.Byte, 0)
			}
			data += layout.Addr(a.Int(2)) + layout.Addr(start)
			sum = crc32.Update(sum, table, data.Bytes(end-start))
		}
		return layout.Value(^sum)
	}
	if direct {
		return rt.OnRawMemory(update)
	}
	return update
}

package bulk

import (
	"hash/crc32"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// castagnoli is CRC32C's update(int crc, byte[] or address, int start, int end). The JDK keeps the checksum inverted.
func castagnoli(direct bool) rt.Native {
	table := crc32.MakeTable(crc32.Castagnoli)
	return func(t *rt.Thread, a rt.Args) layout.Value {
		start := layout.Addr(a.Long(1))
		if !direct {
			start = t.Mem.Element(a.Ref(1), layout.Byte, 0)
		}
		data := (start + layout.Addr(a.Int(2))).Bytes(int(a.Int(3) - a.Int(2)))
		return layout.Value(^crc32.Update(^uint32(a.Int(0)), table, data))
	}
}

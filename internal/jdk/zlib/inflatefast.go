package zlib

// The room that one turn of readSymbolsFast can need.
const (
	fastInput  = 8
	fastOutput = 64
)

// readSymbolsFast decodes literals and matches that lie within dst, while both
// buffers have room to spare. It stops before any other symbol. The loop makes
// no call, so that its state stays in registers.
func (z *Inflater) readSymbolsFast() {
	const literalMask, distanceMask = 1<<literalRootBits - 1, 1<<distanceRootBits - 1
	src, dst := uncheckedOf(z.src), uncheckedOf(z.dst)
	in, out, bits, count := z.in, z.out, z.bits, z.count
	for in <= len(z.src)-fastInput && out <= len(z.dst)-fastOutput {
		// Bits past the count are those of the next byte, so reading it again is harmless.
		bits |= src.load64(in) << (count & 63)
		in += int(63-count) >> 3
		count |= 56

		e := z.literals[bits&literalMask]
		if e&isLiteral != 0 {
			for {
				dst.store8(out, byte(e.base()))
				out++
				bits >>= e.size()
				count -= e.size()
				e = z.literals[bits&literalMask]
				if e&isLiteral == 0 || count < literalRootBits {
					break
				}
			}
			continue
		}
		if e&(isSubtable|isEnd|isInvalid) != 0 {
			e = lookup(z.literals[:], literalRootBits, bits)
			if e&(isEnd|isInvalid) != 0 {
				break
			}
			if e&isLiteral != 0 {
				dst.store8(out, byte(e.base()))
				out++
				bits >>= e.size()
				count -= e.size()
				continue
			}
		}

		end := out + e.value(bits)
		rest := bits >> e.size()
		d := z.distances[rest&distanceMask]
		if d&(isSubtable|isInvalid) != 0 {
			d = lookup(z.distances[:], distanceRootBits, rest)
			if d&isInvalid != 0 {
				break
			}
		}
		from := out - d.value(rest)
		if from < 0 || end > len(z.dst)-16 {
			break
		}
		bits = rest >> d.size()
		count -= e.size() + d.size()

		// Whole words overshoot the match, so what lies after it is put back.
		after0, after1 := dst.load64(end), dst.load64(end+8)
		switch {
		case out-from >= 8:
			for ; out < end; out, from = out+16, from+16 {
				dst.store64(out, dst.load64(from))
				dst.store64(out+8, dst.load64(from+8))
			}
		case out-from == 1:
			for run := uint64(dst.load8(from)) * 0x0101010101010101; out < end; out += 8 {
				dst.store64(out, run)
			}
		default:
			for ; out < end; out, from = out+1, from+1 {
				dst.store8(out, dst.load8(from))
			}
		}
		dst.store64(end, after0)
		dst.store64(end+8, after1)
		out = end
	}
	z.in, z.out, z.bits, z.count = in, out, bits&(1<<count-1), count
}

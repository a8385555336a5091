package zlib

import (
	"bytes"
	"hash/adler32"
	"testing"
)

// A mover is a Lender that moves its buffers whenever it has them, and spoils the places where they were.
type mover struct {
	dst, src []byte
	spare    [2][]byte
	moves    int
}

func newMover(room int, src []byte) *mover {
	return &mover{dst: make([]byte, room), src: bytes.Clone(src)}
}

func (m *mover) TakeBack() {
	for i, buffer := range [...]*[]byte{&m.dst, &m.src} {
		*buffer, m.spare[i] = append(m.spare[i][:0], *buffer...), *buffer
		clear(m.spare[i])
	}
	m.moves++
}

func (m *mover) Lend() (dst, src []byte) { return m.dst, m.src }

func TestMovingBuffersChangeNoResult(t *testing.T) {
	data := sample(10, 300_000)
	for _, c := range []struct {
		level    Level
		strategy Strategy
	}{{0, DefaultStrategy}, {1, DefaultStrategy}, {6, DefaultStrategy}, {6, HuffmanOnly}} {
		want := make([]byte, 2*len(data))
		n, _, _ := newDeflater(t, Framed, c.level, c.strategy).Deflate(want, data, Finish)
		want = want[:n]

		d, m := newDeflater(t, Framed, c.level, c.strategy), newMover(2*len(data), data)
		d.Lender = m
		produced, _, err := d.Deflate(m.dst, m.src, Finish)
		if err != nil || !bytes.Equal(m.dst[:produced], want) || m.moves < len(data)>>16 {
			t.Errorf("%v: deflated to %d of %d bytes in %d moves, error %v", c, produced, len(want), m.moves, err)
		}

		z, m := newInflater(Framed), newMover(len(data), append(want, "the next entry"...))
		z.Lender = m
		_, consumed, err := z.Inflate(m.dst, m.src)
		if err != nil || !z.Finished() || consumed != len(want) || !bytes.Equal(m.dst, data) || m.moves < 2 {
			t.Errorf("%v: inflated %d of %d bytes in %d moves, error %v", c, consumed, len(want), m.moves, err)
		}
	}
}

func TestMovingDictionary(t *testing.T) {
	dictionary := sample(11, 600_000)
	d, m := newDeflater(t, Framed, 6, DefaultStrategy), newMover(0, dictionary)
	d.Lender = m
	if err := d.SetDictionary(m.src); err != nil || d.Adler() != adler32.Checksum(dictionary) || m.moves == 0 {
		t.Errorf("checksum %x after %d moves, error %v", d.Adler(), m.moves, err)
	}
}

package zlib

import (
	"bytes"
	"compress/flate"
	stdzlib "compress/zlib"
	"encoding/hex"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"testing"
)

// sample returns n bytes that mix skewed literals, noise, runs and repeats near and far.
func sample(seed uint32, n int) []byte {
	next := func(limit int) int {
		seed = seed*1664525 + 1013904223
		return int(seed>>8) % limit
	}
	data := []byte{0}
	for len(data) < n {
		switch kind := next(400); {
		case kind == 0:
			for range next(600) {
				data = append(data, byte(next(256)))
			}
		case kind < 200:
			data = append(data, byte('a'+next(1+next(1+next(40)))))
		default:
			length, distance := 3+next(1+next(20)), 1+next(min(len(data), 1<<next(17)))
			if kind == 200 {
				length = next(700)
			}
			for range length {
				data = append(data, data[len(data)-distance])
			}
		}
	}
	return data[:n]
}

// size returns a buffer size, as likely to be tiny as large.
func size(r *rand.Rand) int { return 1 + r.IntN(1<<r.IntN(18)) }

// deflate pushes all of src through z in pieces of random size.
func deflate(t testing.TB, z *Deflater, r *rand.Rand, src []byte, flush Flush) (out []byte) {
	t.Helper()
	for {
		piece, pieceFlush := src[:min(len(src), size(r))], NoFlush
		if len(piece) == len(src) {
			pieceFlush = flush
		}
		dst := make([]byte, 6+size(r))
		produced, consumed, err := z.Deflate(dst, piece, pieceFlush)
		if err != nil {
			t.Fatal(err)
		}
		out, src = append(out, dst[:produced]...), src[consumed:]
		if len(src) == 0 && pieceFlush == flush && produced < len(dst) {
			return out
		}
	}
}

// inflate pushes src through z in pieces of random size, until z takes no more.
func inflate(t testing.TB, z *Inflater, r *rand.Rand, src []byte) (out, rest []byte, err error) {
	t.Helper()
	const untouched = 0xa5
	for {
		piece, dst := src[:min(len(src), size(r))], bytes.Repeat([]byte{untouched}, size(r))
		produced, consumed, err := z.Inflate(dst, piece)
		if spare := dst[produced:]; bytes.Count(spare, []byte{untouched}) != len(spare) {
			t.Fatal("Inflate wrote past its output")
		}
		out, src = append(out, dst[:produced]...), src[consumed:]
		if err != nil || z.Finished() || z.NeedsDictionary() || len(src) == 0 && produced < len(dst) {
			return out, src, err
		}
	}
}

func newInflater(framing Framing) *Inflater {
	z := new(Inflater)
	z.Reset(framing)
	return z
}

func newDeflater(t testing.TB, framing Framing, level Level, strategy Strategy) *Deflater {
	t.Helper()
	z := new(Deflater)
	if err := z.Start(framing, level, strategy); err != nil {
		t.Fatal(err)
	}
	return z
}

func compressed(data, dictionary []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := stdzlib.NewWriterLevelDict(&out, level, dictionary)
	w.Write(data)
	w.Close()
	return out.Bytes()
}

func TestInflateReadsFlateExactly(t *testing.T) {
	r, z := rand.New(rand.NewPCG(1, 1)), new(Inflater)
	for i := range 200 {
		data := sample(uint32(i), size(r)-1)
		stream, framing := compressed(data, nil, i%12-2), Framed
		if r.IntN(2) == 0 {
			stream, framing = stream[2:len(stream)-4], Raw
		}
		z.Reset(framing)
		const next = "the next entry of the archive"
		got, rest, err := inflate(t, z, r, append(stream, next...))
		if err != nil || !z.Finished() || !bytes.Equal(got, data) || string(rest) != next {
			t.Fatalf("case %d: %d of %d bytes, rest %q, error %v", i, len(got), len(data), rest, err)
		}
	}
}

func TestInflateFinishesInAnExactBuffer(t *testing.T) {
	data, z := sample(1, 5000), newInflater(Framed)
	produced, _, err := z.Inflate(make([]byte, len(data)), compressed(data, nil, 6))
	if produced != len(data) || err != nil || !z.Finished() || z.Adler() != adler32.Checksum(data) {
		t.Errorf("produced %d, error %v, finished %v, checksum %x", produced, err, z.Finished(), z.Adler())
	}
}

func TestInflateErrors(t *testing.T) {
	for _, c := range []struct {
		framing Framing
		stream  string
		want    Error
	}{
		{Framed, "7800", errHeaderCheck},
		{Framed, "7709", errMethod},
		{Framed, "881c", errWindowSize},
		{Framed, "789c030000000002", errDataCheck},
		{Raw, "07", errBlockType},
		{Raw, "0101000000", errStoredLength},
		{Raw, "fd0000", errSymbolCount},
		{Raw, "05009204", errHeaderCode},
		{Raw, "05000224", errRepeat},
		{Raw, "050080e47f1b", errNoEnd},
		{Raw, "1b03", errLiteralCode},
		{Raw, "033e", errDistanceCode},
		{Raw, "030200", errTooFarBack},
	} {
		stream, _ := hex.DecodeString(c.stream)
		for _, padding := range []int{0, 100} { // the second reaches the fast loop
			z := newInflater(c.framing)
			if _, _, err := z.Inflate(make([]byte, 1000), append(stream, make([]byte, padding)...)); err != c.want {
				t.Errorf("%s: got %v, want %v", c.stream, err, c.want)
			}
		}
	}
}

func TestDictionaries(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{1, 300, 40000} {
		dictionary := sample(3, n)
		data := append(bytes.Clone(dictionary[n/2:]), sample(4, 500)...)
		d := newDeflater(t, Framed, 6, DefaultStrategy)
		if err := d.SetDictionary(dictionary); err != nil {
			t.Fatal(err)
		}
		stream := deflate(t, d, r, data, Finish)
		if err := d.SetDictionary(dictionary); err != ErrState {
			t.Errorf("a late dictionary gives %v", err)
		}
		if len(stream) > 1000 {
			t.Errorf("%d bytes: the dictionary was not used", len(stream))
		}
		for _, stream := range [][]byte{stream, compressed(data, dictionary, 6)} {
			z := newInflater(Framed)
			_, rest, _ := inflate(t, z, r, stream)
			if !z.NeedsDictionary() || z.Adler() != adler32.Checksum(dictionary) {
				t.Fatalf("needs a dictionary: %v, with checksum %x", z.NeedsDictionary(), z.Adler())
			}
			wrong := z.SetDictionary([]byte("other"))
			right := z.SetDictionary(dictionary)
			if wrong != ErrDictionary || right != nil {
				t.Fatalf("the wrong dictionary gives %v, the right one %v", wrong, right)
			}
			if got, _, err := inflate(t, z, r, rest); err != nil || !z.Finished() || !bytes.Equal(got, data) {
				t.Errorf("%d of %d bytes, error %v", len(got), len(data), err)
			}
		}
	}
}

// Each case changes parameters and flushes at random, and checks every flush.
func TestDeflateIsReadByFlate(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	d := newDeflater(t, Framed, DefaultLevel, DefaultStrategy)
	for i := range 60 {
		d.Reset()
		var data, stream []byte
		for range r.IntN(6) {
			level, strategy := Level(r.IntN(10)), Strategy(r.IntN(3))
			for changed := false; !changed; {
				dst := make([]byte, size(r))
				n, _, ok, err := d.SetParameters(dst, nil, level, strategy)
				if err != nil {
					t.Fatal(err)
				}
				stream, changed = append(stream, dst[:n]...), ok
			}
			piece, flush := sample(r.Uint32(), size(r)), []Flush{NoFlush, SyncFlush, FullFlush}[r.IntN(3)]
			data, stream = append(data, piece...), append(stream, deflate(t, d, r, piece, flush)...)
			if flush != NoFlush {
				if got, _, err := inflate(t, newInflater(Framed), r, stream); err != nil || !bytes.Equal(got, data) {
					t.Fatalf("case %d: a flush gives %d of %d bytes, error %v", i, len(got), len(data), err)
				}
			}
		}
		stream = append(stream, deflate(t, d, r, nil, Finish)...)
		reader, err := stdzlib.NewReader(bytes.NewReader(stream))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(reader); err != nil || !d.Finished() || !bytes.Equal(got, data) {
			t.Fatalf("case %d: %d of %d bytes, error %v", i, len(got), len(data), err)
		}
	}
}

func TestFullFlushLetsAReaderStartAgain(t *testing.T) {
	r, data := rand.New(rand.NewPCG(4, 4)), sample(5, 3000)
	d := newDeflater(t, Raw, 6, DefaultStrategy)
	deflate(t, d, r, data, FullFlush)
	got, err := io.ReadAll(flate.NewReader(bytes.NewReader(deflate(t, d, r, data, Finish))))
	if err != nil || !bytes.Equal(got, data) {
		t.Errorf("%d of %d bytes, error %v", len(got), len(data), err)
	}
}

// The checksums are of zlib's output for the same input, by strategy and from level 1.
func TestDeflateMatchesZlib(t *testing.T) {
	want := [3][9]uint32{
		{0x17df5f44, 0x2d18f222, 0x63d9cdee, 0x1d1d17c4, 0x440dbcae, 0x631405bf, 0xb0b4fb72, 0x837211a6, 0xf29d6088},
		{0x17df5f44, 0x2d18f222, 0x63d9cdee, 0xdedfdccd, 0x988a5aa8, 0x486181f9, 0x7a61c301, 0x869e9bd3, 0x0af6ff26},
		{0xba4486af, 0xba4486af, 0xba4486af, 0xba4486af, 0xba4486af, 0xba4486af, 0xba4486af, 0xba4486af, 0xba4486af},
	}
	r, data := rand.New(rand.NewPCG(5, 5)), sample(6, 400000)
	for strategy, sums := range want {
		for i, sum := range sums {
			d := newDeflater(t, Framed, Level(i+1), Strategy(strategy))
			if got := crc32.ChecksumIEEE(deflate(t, d, r, data, Finish)); got != sum {
				t.Errorf("level %d, strategy %d: checksum %#x, want %#x", i+1, strategy, got, sum)
			}
		}
	}
}

func TestAdler32(t *testing.T) {
	for _, data := range [][]byte{nil, sample(7, 1001), bytes.Repeat([]byte{0xff}, 3<<20)} {
		cut := len(data) / 3
		if got, want := Adler32(Adler32(adlerStart, data[:cut]), data[cut:]), adler32.Checksum(data); got != want {
			t.Errorf("%d bytes: got %x, want %x", len(data), got, want)
		}
	}
}

func FuzzInflate(f *testing.F) {
	for level := range 3 {
		f.Add(compressed(sample(8, 600*level*level+20), nil, level)[2:], uint64(level))
	}
	f.Fuzz(func(t *testing.T, stream []byte, seed uint64) {
		z := newInflater(Raw)
		got, rest, _ := inflate(t, z, rand.New(rand.NewPCG(seed, 0)), stream)
		source := bytes.NewReader(stream)
		want, err := io.ReadAll(flate.NewReader(source))
		if z.Finished() != (err == nil) || err == nil && (!bytes.Equal(got, want) || len(rest) != source.Len()) {
			t.Errorf("%d bytes, finished %v; compress/flate has %d, error %v", len(got), z.Finished(), len(want), err)
		}
	})
}

func BenchmarkInflate(b *testing.B) {
	data := sample(9, 1<<20)
	stream, z := compressed(data, nil, 6)[2:], new(Inflater)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		z.Reset(Raw)
		z.Inflate(data, stream)
	}
}

func BenchmarkDeflate(b *testing.B) {
	data, dst := sample(9, 1<<20), make([]byte, 1<<20)
	z := newDeflater(b, Raw, DefaultLevel, DefaultStrategy)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		z.Reset()
		z.Deflate(dst, data, Finish)
	}
}

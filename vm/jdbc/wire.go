package jdbc

// Arguments and rows cross between Go and Java as bytes, so that one call carries many values. Each value is a tag and
// what the table below says, with numbers in little-endian order. Wire.java and Arguments.java are the other side.

import (
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"time"
	"unicode/utf8"
)

type tag byte

const (
	tagNull    tag = iota
	tagBool        // 1 byte
	tagInt         // 8 bytes
	tagFloat       // 8 bytes
	tagString      // a length of 4 bytes, and UTF-8
	tagBytes       // a length of 4 bytes, and the bytes
	tagTime        // Unix seconds in 8 bytes, nanoseconds in 4, and the zone's offset in 4
	tagDecimal     // as a string. Rows have a tagString in its place

	tagRow     // a value for each column
	tagColumns // their number, and each one's description, as values. It starts a result set
	tagMore    // ends a batch that is not the last
	tagEnd     // ends the last batch
)

// A Decimal is an exact number as an argument, such as "19.99" or "1e-30". It becomes a BigDecimal.
// A decimal column can be scanned into one, or into a string.
type Decimal string

// CheckNamedValue lets exact numbers through, and leaves the rest to database/sql.
func (c *conn) CheckNamedValue(arg *driver.NamedValue) error {
	if arg.Name != "" {
		return fmt.Errorf("jdbc: the argument %q has a name, but JDBC's parameters go by position", arg.Name)
	}
	switch v := arg.Value.(type) {
	case Decimal:
		return nil
	case *Decimal:
		if v != nil {
			arg.Value = *v
			return nil
		}
	case sql.Null[Decimal]:
		if v.Valid {
			arg.Value = v.V
			return nil
		}
	case *big.Int:
		if v != nil {
			arg.Value = Decimal(v.String())
			return nil
		}
	}
	return driver.ErrSkip
}

func encodeArguments(args []driver.NamedValue) (out []byte, err error) {
	for _, arg := range args {
		if out, err = appendValue(out, arg.Value); err != nil {
			return nil, fmt.Errorf("jdbc: argument %d: %w", arg.Ordinal, err)
		}
	}
	return out, nil
}

func appendValue(out []byte, value driver.Value) ([]byte, error) {
	switch v := value.(type) {
	case nil:
		return append(out, byte(tagNull)), nil
	case bool:
		if v {
			return append(out, byte(tagBool), 1), nil
		}
		return append(out, byte(tagBool), 0), nil
	case int64:
		return append64(out, tagInt, uint64(v)), nil
	case float64:
		return append64(out, tagFloat, math.Float64bits(v)), nil
	case string:
		if !utf8.ValidString(v) {
			return nil, errors.New("the string is not valid UTF-8: pass binary data as a []byte")
		}
		return appendSized(out, tagString, v)
	case Decimal:
		return appendSized(out, tagDecimal, v)
	case []byte:
		if v == nil {
			return appendValue(out, nil)
		}
		return appendSized(out, tagBytes, v)
	case time.Time:
		_, offset := v.Zone()
		out = append64(out, tagTime, uint64(v.Unix()))
		out = binary.LittleEndian.AppendUint32(out, uint32(v.Nanosecond()))
		return binary.LittleEndian.AppendUint32(out, uint32(offset)), nil
	}
	return nil, fmt.Errorf("a %T has no SQL type: pass an exact number as a jdbc.Decimal", value)
}

func append64(out []byte, t tag, bits uint64) []byte {
	return binary.LittleEndian.AppendUint64(append(out, byte(t)), bits)
}

func appendSized[T ~string | []byte](out []byte, t tag, v T) ([]byte, error) {
	if len(v) > math.MaxInt32-len(out) {
		return nil, fmt.Errorf("%d bytes do not fit a Java array", len(v))
	}
	out = binary.LittleEndian.AppendUint32(append(out, byte(t)), uint32(len(v)))
	return append(out, v...), nil
}

// A reader decodes what Wire.java has written.
type reader struct {
	encoded []byte
	next    int

	ints    slab[int64]
	floats  slab[float64]
	strings slab[string]
	text    textSlab
}

func (in *reader) take(n int) []byte {
	in.next += n
	return in.encoded[in.next-n : in.next : in.next]
}

func (in *reader) peek() tag     { return tag(in.encoded[in.next]) }
func (in *reader) tag() tag      { return tag(in.take(1)[0]) }
func (in *reader) int32() int32  { return int32(binary.LittleEndian.Uint32(in.take(4))) }
func (in *reader) int64() int64  { return int64(binary.LittleEndian.Uint64(in.take(8))) }
func (in *reader) sized() []byte { return in.take(int(in.int32())) }

func (in *reader) taggedInt() int64 {
	in.tag()
	return in.int64()
}

func (in *reader) value() driver.Value {
	switch in.tag() {
	case tagBool:
		return in.take(1)[0] != 0
	case tagInt:
		return in.ints.box(in.int64())
	case tagFloat:
		return in.floats.box(math.Float64frombits(uint64(in.int64())))
	case tagString:
		return in.strings.box(in.text.copy(in.sized()))
	case tagBytes:
		return in.sized()
	case tagTime:
		return in.time()
	}
	return nil
}

func (in *reader) time() time.Time {
	t := time.Unix(in.int64(), int64(in.int32()))
	if offset := in.int32(); offset != 0 {
		return t.In(time.FixedZone("", int(offset)))
	}
	return t.UTC()
}

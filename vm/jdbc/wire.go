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
	"reflect"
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

	tagRow     // follows a value for each column
	tagColumns // follows the values that describe a result set, at the start of its first batch
	tagMore    // ends a batch, if its result set may have more rows
	tagNextSet // ends the last batch of a result set that another follows
	tagEnd     // ends the last batch of all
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
	case decomposer:
		return checkDecomposer(arg, v)
	}
	return driver.ErrSkip
}

// A decomposer is a decimal of another package. Package database/sql passes one on as it is, even if it is a Valuer.
type decomposer interface {
	Decompose(buffer []byte) (form byte, negative bool, coefficient []byte, exponent int32)
}

func checkDecomposer(arg *driver.NamedValue, d decomposer) error {
	if v := reflect.ValueOf(d); v.Kind() == reflect.Pointer && v.IsNil() {
		arg.Value = nil
		return nil
	}
	const finite = 0
	form, negative, coefficient, exponent := d.Decompose(nil)
	if form != finite {
		return errors.New("jdbc: the decimal is not finite, as a BigDecimal must be")
	}
	digits := new(big.Int).SetBytes(coefficient)
	if negative {
		digits.Neg(digits)
	}
	arg.Value = Decimal(fmt.Sprintf("%de%d", digits, exponent))
	return nil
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

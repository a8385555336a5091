package jdbc

import (
	"bytes"
	"database/sql/driver"
	"encoding/binary"
	"math"
	"time"
)

// A batch is what one call has fetched of one result set. The worker decodes it, since database/sql keeps the caller
// busier than Java keeps the worker.
type batch struct {
	columns  columns        // only in a result set's first batch
	values   []driver.Value // row after row
	rowCount int
	size     int // in bytes, as it crossed

	// What follows the rows is a failure, or else tagMore, tagNextSet or tagEnd.
	// Java has closed the cursor after tagEnd, and after a failure of its own.
	failure error
	end     tag
}

func (b *batch) failureBeforeRows() error {
	if b.rowCount > 0 {
		return nil
	}
	return b.failure
}

// largeBatchBytes is a size that only a large row gives a batch.
const largeBatchBytes = 1 << 20

// A decoder reads what Wire.java has written.
type decoder struct {
	inbox *bytes.Buffer // Java has it as an OutputStream

	ints    slab[int64]
	floats  slab[float64]
	strings slab[string]
	text    textSlab
}

// takeBatch empties the inbox. The batch's values overwrite those of spent.
func (d *decoder) takeBatch(spent []driver.Value) batch {
	in := d.inbox.Bytes()
	b := batch{values: spent[:0], size: len(in)}
	keepsInbox := len(in) > largeBatchBytes
	values := b.values
	for len(in) > 0 {
		t := tag(in[0])
		in = in[1:]
		var value driver.Value
		switch t {
		case tagNull:
		case tagBool:
			value, in = in[0] != 0, in[1:]
		case tagInt:
			value, in = d.ints.box(int64(binary.LittleEndian.Uint64(in))), in[8:]
		case tagFloat:
			value, in = d.floats.box(math.Float64frombits(binary.LittleEndian.Uint64(in))), in[8:]
		case tagString:
			var text []byte
			text, in = cutSized(in)
			value = d.strings.box(d.text.copy(text))
		case tagBytes:
			value, in = cutSized(in)
			keepsInbox = true
		case tagTime:
			value, in = cutTime(in)
		case tagRow:
			b.rowCount++
			continue
		case tagColumns:
			b.columns, values = columnsOf(values), values[:0]
			continue
		default:
			b.end = t
			continue
		}
		values = append(values, value)
	}
	b.values = values
	if keepsInbox {
		*d.inbox = bytes.Buffer{}
	}
	d.inbox.Reset()
	return b
}

func cutSized(in []byte) (content, rest []byte) {
	end := 4 + int(binary.LittleEndian.Uint32(in))
	return in[4:end:end], in[end:]
}

func cutTime(in []byte) (_ time.Time, rest []byte) {
	t := time.Unix(int64(binary.LittleEndian.Uint64(in)), int64(binary.LittleEndian.Uint32(in[8:])))
	if offset := int32(binary.LittleEndian.Uint32(in[12:])); offset != 0 {
		return t.In(time.FixedZone("", int(offset))), in[16:]
	}
	return t.UTC(), in[16:]
}

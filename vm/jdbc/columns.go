package jdbc

import (
	"database/sql"
	"database/sql/driver"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A column is what ResultSetMetaData says of one.
type column struct {
	name, typeName   string
	tag              tag
	precision, scale int64
	nullability      int64
}

// The constants of ResultSetMetaData.isNullable.
const (
	columnNoNulls         = 0
	columnNullableUnknown = 2
)

// columns has the methods of driver.Rows that describe a result set.
type columns []column

// columnsOf takes the values that Column.java writes for each column.
func columnsOf(values []driver.Value) (all columns) {
	const valuesPerColumn = 6
	for v := range slices.Chunk(values, valuesPerColumn) {
		c := column{tag: tag(v[2].(int64)), precision: v[3].(int64), scale: v[4].(int64), nullability: v[5].(int64)}
		c.name, _ = v[0].(string) // or null
		c.typeName, _ = v[1].(string)
		all = append(all, c)
	}
	return all
}

func (all columns) Columns() []string {
	names := make([]string, len(all))
	for i, c := range all {
		names[i] = c.name
	}
	return names
}

func (all columns) ColumnTypeDatabaseTypeName(i int) string { return strings.ToUpper(all[i].typeName) }

func (all columns) ColumnTypeLength(i int) (length int64, ok bool) {
	switch c := all[i]; {
	case c.tag != tagString && c.tag != tagBytes:
		return 0, false
	case c.precision <= 0 || c.precision == math.MaxInt32:
		return math.MaxInt64, true
	default:
		return c.precision, true
	}
}

func (all columns) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	c := all[i]
	if c.tag != tagDecimal || c.precision <= 0 {
		return 0, 0, false
	}
	return c.precision, c.scale, true
}

func (all columns) ColumnTypeNullable(i int) (nullable, ok bool) {
	return all[i].nullability != columnNoNulls, all[i].nullability != columnNullableUnknown
}

func (all columns) ColumnTypeScanType(i int) reflect.Type {
	c := all[i]
	switch c.tag {
	case tagBool:
		return scanType[bool, sql.NullBool](c)
	case tagInt:
		return scanType[int64, sql.NullInt64](c)
	case tagFloat:
		return scanType[float64, sql.NullFloat64](c)
	case tagTime:
		return scanType[time.Time, sql.NullTime](c)
	case tagBytes:
		return reflect.TypeFor[[]byte]()
	}
	return scanType[string, sql.NullString](c)
}

func scanType[Plain, Nullable any](c column) reflect.Type {
	if c.nullability == columnNoNulls {
		return reflect.TypeFor[Plain]()
	}
	return reflect.TypeFor[Nullable]()
}

//go:build linux

package vm

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// timeClasses returns those that a time.Time can be, the nearest first.
func timeClasses() []string {
	return []string{binding.Instant, binding.OffsetDateTime, binding.ZonedDateTime, binding.Date}
}

// timeClassFor returns the index of the first of timeClasses that fits a target, or -1.
func (w *worker) timeClassFor(target *javaClass) int {
	return slices.IndexFunc(timeClasses(), w.isBelow(target))
}

func (w *worker) costOfTime(target *javaClass) cost {
	switch i := w.timeClassFor(target); {
	case i < 0:
		return impossible
	case i == 0:
		return nearness(w.BootClass(binding.Instant), target)
	default:
		return converting + cost(i)
	}
}

func (w *worker) fromTime(t time.Time, target *javaClass) (layout.Value, error) {
	value := w.CallStatic(binding.InstantOf, layout.LongValue(t.Unix()), layout.LongValue(int64(t.Nanosecond())))
	if w.Failed() {
		return 0, errThrown
	}
	inZone := binding.ZonedDateTimeOf
	switch timeClasses()[w.timeClassFor(target)] {
	case binding.Instant:
		return value, nil
	case binding.Date:
		return w.made(w.CallStatic(binding.DateFrom, value).Ref())
	case binding.OffsetDateTime:
		inZone = binding.OffsetDateTimeOf
	}
	instant := w.Handle(value.Ref())
	_, seconds := t.Zone()
	offset := w.CallStatic(binding.ZoneOffsetOf, layout.IntValue(int32(seconds)))
	if w.Failed() {
		return 0, errThrown
	}
	return w.made(w.CallStatic(inZone, layout.RefValue(instant.Release()), offset).Ref())
}

// storeTime gives a time with no offset in UTC.
func (w *worker) storeTime(object layout.Ref, to reflect.Value) (err error) {
	zone := time.UTC
	switch {
	case w.IsInstance(object, binding.Date):
		c := w.ClassOf(object)
		object, err = w.ask(object, binding.DateToInstant)
		if w.IsInstance(w.Block.Exception, binding.UnsupportedOperationException) { // as for SQL's dates and times
			w.Catch()
			return fmt.Errorf("a %v is no instant: take it as a *vm.Object, or take its text", c)
		}
	case !w.IsInstance(object, binding.Instant):
		zoned := w.Handle(object)
		if offset := w.CallStatic(binding.ZoneOffsetFrom, layout.RefValue(object)).Ref(); !w.Failed() {
			if seconds := *w.Field(offset, binding.ZoneOffsetSeconds).Int32(); seconds != 0 {
				zone = time.FixedZone("", int(seconds))
			}
			object = w.CallStatic(binding.InstantFrom, layout.RefValue(zoned.Release())).Ref()
		}
		_, err = w.made(object)
	}
	if err != nil {
		return err
	}
	seconds, nanos := *w.Field(object, binding.InstantSeconds).Int64(), *w.Field(object, binding.InstantNanos).Int32()
	to.Set(reflect.ValueOf(time.Unix(seconds, int64(nanos)).In(zone)))
	return nil
}

func (w *worker) storeDuration(object layout.Ref, to reflect.Value) error {
	const perSecond = int64(time.Second)
	seconds := *w.Field(object, binding.DurationSeconds).Int64()
	nanos := int64(*w.Field(object, binding.DurationNanos).Int32()) // which is never negative
	total := seconds*perSecond + nanos
	isNear := seconds <= math.MaxInt64/perSecond && seconds >= math.MinInt64/perSecond-1
	if !isNear || total < 0 != (seconds < 0) {
		return errors.New("the Duration is too long for a time.Duration")
	}
	to.SetInt(total)
	return nil
}

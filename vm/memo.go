//go:build linux

package vm

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// A memo is a site's last choice for arguments of the commonest types. With it, a call by name ranks no overloads.
type memo struct {
	key    memoKey
	target *overload
}

// A memoKey has a word for the receiver and each argument: the offset of an object's class, or one of those below.
type memoKey [7]layout.Offset

const (
	_ layout.Offset = iota
	nilKey
	boolKey
	intKey
	longKey
	doubleKey
	stringKey
	receiverKey
)

// memoKeyOf reports false unless every argument has a key.
func (w *worker) memoKeyOf(hasReceiver bool, args []any) (key memoKey, ok bool) {
	if len(args) >= len(key) {
		return key, false
	}
	if hasReceiver {
		key[0] = receiverKey
	}
	for i, arg := range args {
		key[i+1] = w.keyOf(arg)
		if key[i+1] == 0 {
			return key, false
		}
	}
	return key, true
}

func (w *worker) keyOf(arg any) layout.Offset {
	switch arg := arg.(type) {
	case nil:
		return nilKey
	case bool:
		return boolKey
	case int:
		if arg == int(int32(arg)) {
			return intKey
		}
		return longKey
	case int32:
		return intKey
	case int64:
		return longKey
	case float64:
		return doubleKey
	case string:
		return stringKey
	case *Object:
		if arg != nil {
			if value, ok := w.usableValue(arg); ok && !w.ClassOf(value.Ref()).IsUnloadable() { // or its offset may recur
				return w.Mem.ClassOf(value.Ref())
			}
		}
	}
	return 0
}

// holdsForAllValues reports whether any arguments with that key would fit the target, and no other overload better.
// Only numbers can fit by their value, and only at a cost above widening.
func (m memo) holdsForAllValues(s *site, total cost) bool {
	hasNumbers := false
	for i, param := range m.target.explicitParams() {
		switch key, k := m.key[i+1], param.Kind; {
		case key != intKey && key != longKey && key != doubleKey:
		case k == layout.Int && key == intKey, k == layout.Long, k == layout.Double && key != longKey,
			param.Name == binding.Object:
			hasNumbers = true
		default:
			return false
		}
	}
	return !hasNumbers || total <= widening || s.isAloneInArity(m.target)
}

func (s *site) isAloneInArity(b *overload) bool {
	for _, other := range s.overloads {
		if other != b && len(other.params) == len(b.params) {
			return false
		}
	}
	return true
}

// quickly converts an argument that has a key, if that needs neither reflection nor allocation.
func (w *worker) quickly(arg any, k layout.Kind) (layout.Value, bool) {
	switch arg := arg.(type) {
	case int:
		return layout.LongValue(int64(arg)).Narrow(k), k == layout.Int || k == layout.Long
	case int32:
		return layout.IntValue(arg), k == layout.Int
	case int64:
		return layout.LongValue(arg), k == layout.Long
	case float64:
		return layout.DoubleValue(arg), k == layout.Double
	case bool:
		return layout.BoolValue(arg), k == layout.Boolean
	case *Object:
		return w.usableValue(arg)
	}
	return 0, false
}

package regalloc

// liveValue is a value and the distance to its next use.
type liveValue struct {
	value Value
	next  distance
}

// valueSet is a sparse set of live values, which is emptied in constant time.
type valueSet struct {
	list  []liveValue
	index []int32 // by value: its place in list, which is stale unless the value is there
}

func (s *valueSet) reset(values int) { s.list, s.index = s.list[:0], resized(s.index, values) }

func (s *valueSet) clear() { s.list = s.list[:0] }

func (s *valueSet) find(v Value) *liveValue {
	if i := s.index[v]; int(i) < len(s.list) && s.list[i].value == v {
		return &s.list[i]
	}
	return nil
}

// add puts v in the set, with the nearer of its distances.
func (s *valueSet) add(v Value, next distance) {
	if e := s.find(v); e != nil {
		e.next = min(e.next, next)
		return
	}
	s.index[v] = int32(len(s.list))
	s.list = append(s.list, liveValue{v, next})
}

func (s *valueSet) remove(v Value) {
	if e := s.find(v); e != nil {
		last := s.list[len(s.list)-1]
		*e = last
		s.index[last.value] = s.index[v]
		s.list = s.list[:len(s.list)-1]
	}
}

package simd

// Refusal is a reason why some code has no vector form.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// ErrNoInstruction refuses an operation that the vector unit lacks, and that cannot be built cheaply from others.
const ErrNoInstruction Refusal = "the vector unit lacks an operation"

// Try runs emit, and returns the Refusal that it panics with, if any. What has been emitted by then is incomplete,
// so emit must write to blocks that nothing leads to.
//
// Emitting is a deep recursion in which nearly any step may refuse, and no step can do anything about that. So a
// refusal unwinds straight to here, as a syntax error does in a recursive-descent parser.
func Try(emit func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Refusal:
			err = cause
		default:
			panic(cause)
		}
	}()
	emit()
	return nil
}

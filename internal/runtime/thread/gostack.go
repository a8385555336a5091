package thread

// GrowGoStack gives the calling goroutine at once the stack that starting a VM and a program needs. Growing it
// later would copy it several times, and page in the tables of every function that is on it.
//
//go:noinline
func GrowGoStack() {
	if currentG() == 0 { // never: only the size of the frame counts
		var room [48 << 10]byte
		keep(room[:])
	}
}

//go:noinline
func keep([]byte) {}

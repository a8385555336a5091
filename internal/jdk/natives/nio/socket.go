package nio

import (
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/runtime/layout"
)

// A socketTransfer is one of the calls on which a server spends its time. They have a short path, since a system call
// makes the processor mispredict the return from every frame that is above it.
type socketTransfer int

const (
	receiving socketTransfer = iota
	sending
	sendingVector
)

// orElse returns the method, which leaves to general any call that has to wait, or is not on a socket.
func (t socketTransfer) orElse(general oscall.Func) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		f := c.File(0)
		if !f.IsSocket() || t != receiving && f.Blocking() { // a blocking write must not end half done
			return general(c)
		}
		var n int
		var err error
		c.Thread.Leave()
		switch t {
		case receiving:
			n, err = f.ReceiveNow(c.Buffer(1))
		case sending:
			n, err = f.SendNow(c.Buffer(1))
		case sendingVector:
			n, err = f.SendVectorNow(c.Address(1), int(c.Int(2)))
		}
		c.Thread.Enter()
		switch {
		case err == errno.EAGAIN && f.Blocking():
			return general(c)
		case err == errno.EAGAIN:
			return oscall.Long(oscall.Unavailable), nil
		case t == receiving && err != nil:
			return 0, connectionReset(c, errno.Of(err))
		case t == receiving && n == 0:
			return oscall.Long(oscall.EndOfFile), nil
		}
		return oscall.Long(n), err
	}
}

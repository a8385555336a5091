package netif

import "golang.org/x/sys/unix"

// Flags describe the state of an interface.
type Flags uint16

// The flags that Java asks about.
const (
	Up           Flags = unix.IFF_UP
	Running      Flags = unix.IFF_RUNNING
	Loopback     Flags = unix.IFF_LOOPBACK
	PointToPoint Flags = unix.IFF_POINTOPOINT
	Multicast    Flags = unix.IFF_MULTICAST
)

// FlagsOf returns the flags of the interface of a name.
func FlagsOf(name string) (Flags, error) {
	answer, err := askDevice(unix.SIOCGIFFLAGS, name)
	return Flags(answer.flags()), err
}

// IndexOf returns the number by which IPv6 scopes name an interface.
func IndexOf(name string) (int, error) {
	answer, err := askDevice(unix.SIOCGIFINDEX, name)
	return answer.number(), err
}

// MTU returns the length of the longest packet that an interface sends.
func MTU(name string) (int, error) {
	answer, err := askDevice(unix.SIOCGIFMTU, name)
	return answer.number(), err
}

// HardwareAddress returns zeros for an interface that has none.
func HardwareAddress(name string) ([6]byte, error) {
	answer, err := askDevice(unix.SIOCGIFHWADDR, name)
	return answer.mac(), err
}

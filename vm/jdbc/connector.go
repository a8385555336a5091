// Package jdbc is a driver for database/sql that runs a JDBC driver in a [vm.VM].
//
//	m, err := vm.New(ctx, vm.Config{ClassPath: []string{"h2.jar"}})
//	...
//	db := sql.OpenDB(jdbc.NewConnector(m, "jdbc:h2:mem:shop", nil))
//
// Parameters are question marks. Values are those of database/sql; a decimal is read as a string, and passed as a
// [Decimal]. The database's errors are of type [*Error].
//
// When a context ends during a call, the driver calls Statement.cancel, rolls back any transaction, and replaces the
// connection. It never interrupts or aborts Java code. The call returns at once, except that a commit, and an Exec
// outside a transaction, wait to report what has really happened.
package jdbc

import (
	"bytes"
	"context"
	"database/sql/driver"
	"maps"
	"sync"

	"github.com/moka/moka/vm"
)

// A Connector opens connections to one database. Any goroutine may use it.
type Connector struct {
	url        string
	properties map[string]string
	classes    classes

	mu       sync.Mutex
	open     int // sessions, without the spare one
	isClosed bool
	// spare stands in for the last connection, if a context has ended that. An embedded database closes with its last
	// connection, and one in memory would be lost.
	spare *session
	// retiring counts the connections that have been given up and are not yet closed.
	retiring int
	retired  sync.Cond
}

// NewConnector returns a connector for [database/sql.OpenDB]. The JDBC driver for the URL must be on the VM's class
// path. The properties, such as "user" and "password", may be nil. Close the database before the VM.
func NewConnector(m *vm.VM, url string, properties map[string]string) *Connector {
	c := &Connector{url: url, properties: map[string]string{}, classes: classes{vm: m}}
	maps.Copy(c.properties, properties)
	c.retired.L = &c.mu
	return c
}

// Connect implements [driver.Connector].
func (c *Connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn := newConn(c)
	if err := conn.do(ctx, func(s *session) error { return c.join(s) }); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Driver implements [driver.Connector]. The driver opens other URLs with the same VM and properties.
func (c *Connector) Driver() driver.Driver { return urlDriver{c} }

type urlDriver struct{ model *Connector }

func (d urlDriver) Open(url string) (driver.Conn, error) {
	c := NewConnector(d.model.classes.vm, url, d.model.properties)
	c.isClosed = true // nobody would close a spare session
	return c.Connect(context.Background())
}

func (d urlDriver) OpenConnector(url string) (driver.Connector, error) {
	return NewConnector(d.model.classes.vm, url, d.model.properties), nil
}

// Close waits for the Java code of cancelled calls, and until their connections are closed.
// [database/sql.DB.Close] calls it.
func (c *Connector) Close() error {
	c.mu.Lock()
	c.isClosed = true
	for c.retiring > 0 {
		c.retired.Wait()
	}
	spare := c.takeSpare()
	c.mu.Unlock()

	closed := make(chan error)
	go func() { closed <- spare.close() }() // the caller's Java thread may be interrupted
	return <-closed
}

func (c *Connector) takeSpare() *session {
	spare := c.spare
	c.spare = nil
	return spare
}

func (c *Connector) connect(s *session) error {
	object, err := c.classes.newSession()
	if err != nil {
		return err
	}
	s.decoder.inbox = new(bytes.Buffer) // apart from the session, or there would be a cycle through both heaps
	if _, err := vm.Call[vm.Void](detached(), object, "connect", c.url, c.properties, s.decoder.inbox); err != nil {
		object.Release()
		return asError(err)
	}
	s.object.Store(object)
	return nil
}

// join connects a connection's session.
func (c *Connector) join(s *session) error {
	if err := c.connect(s); err != nil {
		return err
	}
	c.mu.Lock()
	c.open++
	spare := c.takeSpare()
	c.mu.Unlock()
	spare.close() // its failure says nothing of the new session
	return nil
}

// leave rolls back a connection's session, and closes it.
func (c *Connector) leave(s *session, wasCancelled bool) error {
	if s.object.Load() == nil {
		return nil
	}
	s.call("rollBackAny") // this fails only on a broken connection, whose transaction ends with it

	c.mu.Lock()
	c.open--
	wantsSpare := wasCancelled && c.lacksSession()
	c.mu.Unlock()
	if wantsSpare {
		c.openSpare()
	}
	return s.close()
}

func (c *Connector) lacksSession() bool { return c.open == 0 && c.spare == nil && !c.isClosed }

func (c *Connector) openSpare() {
	spare := new(session)
	if c.connect(spare) != nil {
		return // the next Connect will say why
	}
	c.mu.Lock()
	isWanted := c.lacksSession()
	if isWanted {
		c.spare = spare
	}
	c.mu.Unlock()
	if !isWanted {
		spare.close()
	}
}

func (c *Connector) addRetiring(n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retiring += n
	c.retired.Broadcast()
}

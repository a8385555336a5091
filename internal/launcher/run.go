package launcher

import (
	"context"
	"os"

	"github.com/moka/moka/vm"
)

func (c *command) run() (status int, err error) {
	m, err := vm.New(context.Background(), vm.Config{JavaHome: c.javaHome, Options: c.options, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	if err != nil {
		return 0, err
	}
	return m.Run(context.Background(), c.target, c.args...)
}

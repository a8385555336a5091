package launcher

import (
	"errors"
	"os"

	"github.com/moka/moka/internal/event"
	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/jdkhome"
)

func (c *command) run() (status int, err error) {
	options, err := flags.Parse(c.options)
	if err != nil {
		return 0, err
	}
	if _, err := jdkhome.Find(c.javaHome); err != nil {
		return 0, err
	}
	if _, err := event.StartLogs(event.NewStream(), options, os.Stdout, os.Stderr); err != nil {
		return 0, err
	}
	return 0, errors.New("this build has no VM to run " + c.target)
}

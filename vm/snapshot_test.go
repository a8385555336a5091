package vm

import (
	"errors"
	"strings"
	"testing"

	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/testing/javatest"
)

func TestAWarmUpThatARunCouldNoticeIsNotSaved(t *testing.T) {
	home, err := jdkhome.Find(javatest.Home(t))
	if err != nil {
		t.Fatal(err)
	}
	r := &recipe{library: &library{Home: home}, boot: bootOptions{processors: flags.Default().ActiveProcessorCount}}
	err = r.saveTemplate(javatest.Compile(t, "testdata/careless"), func(state *snapshot.State) error {
		if state != nil {
			t.Error("it was saved")
		}
		return nil
	})
	if !errors.Is(err, snapshot.ErrRefused) {
		t.Fatalf("got %v", err)
	}
	for _, want := range []string{
		"the warm-up reads the property colour outside an initialiser",
		"the warm-up calls java.util.Properties::size on the system properties",
		"the initialiser of java.lang.ProcessEnvironment calls java.lang.ProcessEnvironment::environ",
		"calls java.lang.System::currentTimeMillis",
		"the warm-up changes java.util.TimeZone.defaultTimeZone",
		"the warm-up changes java.lang.Thread$ThreadNumbering.next",
		"the warm-up changes java.util.concurrent.Executors$DefaultThreadFactory.poolNumber",
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q:\n%v", want, err)
		}
	}
}

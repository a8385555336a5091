package javatest

import (
	"testing"

	"github.com/moka/moka/internal/jdk/jimage"
)

// Image opens the run-time image of the JDK that tests use.
func Image(t testing.TB) *jimage.Image {
	t.Helper()
	image, err := jimage.Open(Home(t) + "/lib/modules")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { image.Close() })
	return image
}

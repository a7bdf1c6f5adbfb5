// This test is meant to fail: it is what the author of another library would write.
package temoto

import (
	"testing"

	"github.com/temoto/robotstxt"

	"github.com/robotsvm/robotsvm/fuzz"
)

func FuzzTemoto(f *testing.F) {
	fuzz.Seed(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		fuzz.Check(t, data, func(robots []byte, token, path string) (bool, error) {
			file, err := robotstxt.FromBytes(robots)
			return err == nil && file.TestAgent(path, token), err
		})
	})
}

package integration

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// TestOtherPlatforms type-checks the module as each platform's compiler would, in a fraction of the time of a build.
func TestOtherPlatforms(t *testing.T) {
	for _, platform := range []string{"linux/386", "windows/amd64", "darwin/arm64"} {
		system, arch, _ := strings.Cut(platform, "/")
		env := append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: "..", Env: env}, "./...")
		if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
			t.Errorf("%s: %d packages with the errors above, and %v", platform, len(loaded), err)
		}
	}
}

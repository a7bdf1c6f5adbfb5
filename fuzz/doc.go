// Package fuzz compares any robots.txt matcher with the oracle, on generated files.
//
//	func FuzzMine(f *testing.F) {
//		fuzz.Seed(f)
//		f.Fuzz(func(t *testing.T, data []byte) {
//			fuzz.Check(t, data, func(robots []byte, token, path string) (bool, error) {
//				return mine.Parse(robots).Allowed(token, path), nil
//			})
//		})
//	}
//
// [Check] fails only where RFC 9309 settles the verdict. [Cases] and [Compare] are its
// parts, for a test that also wants the choices of the standard dialect.
//
// The package's own tests are the fuzz targets that go through the public API of robotsvm.
// Each takes one []byte, so any file is a seed for any of them. See docs/fuzzing.md.
package fuzz

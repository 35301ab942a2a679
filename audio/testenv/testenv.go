// Package testenv gives tests the real data and outside programs that they check against.
// A test skips when one is missing, unless OVERTALK_TEST_ALL is set, as it is in CI.
// It sits in the lowest folder so that every package's tests may import it.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Data is the path of a file or folder of real data, which lies in shared/data beside the project.
func Data(t testing.TB, name string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		lacks(t, "the data in "+path)
	}
	return path
}

// Program is the path of an outside program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		lacks(t, "the program "+name)
	}
	return path
}

// lacks ends a test that cannot run on this machine.
func lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("OVERTALK_TEST_ALL") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

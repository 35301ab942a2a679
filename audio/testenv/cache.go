package testenv

import "testing"

// PrivateCache keeps a test out of the user's own cache folder, which each system names differently.
func PrivateCache(t testing.TB) {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
}

//go:build unix

package corpus

import (
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPipesAreNeverOpened(t *testing.T) {
	root := tree{"x.txt": talk(1, 9)}.write(t)
	for _, name := range []string{"x.wav", "y.txt"} {
		if err := unix.Mkfifo(filepath.Join(root, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if snapshot := load(t, Options{Root: root}); pairs(root, snapshot) != "x=" || len(snapshot.Skipped) != 2 {
		t.Errorf("got %+v", snapshot)
	}
}

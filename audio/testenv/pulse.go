package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// patience is how long a test waits for something that should come at once, even on a busy machine.
const patience = 10 * time.Second

// Pulse is a private PulseAudio server whose only device is a silent one that can be recorded.
type Pulse struct {
	Server string // the value for PULSE_SERVER

	t   testing.TB
	dir string
	cmd *exec.Cmd
}

// StartPulse starts a server that lasts until the end of the test.
func StartPulse(t testing.TB) *Pulse {
	t.Helper()
	dir, err := os.MkdirTemp("", "pulse") //nolint:usetesting // The path of t.TempDir can be too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	p := &Pulse{t: t, dir: dir}
	p.Server = "unix:" + p.socket()
	t.Cleanup(func() {
		p.Stop()
		os.RemoveAll(dir)
	})
	p.Start()
	return p
}

func (p *Pulse) socket() string { return filepath.Join(p.dir, "native") }

// command runs a PulseAudio program away from the user's own settings and server.
func (p *Pulse) command(name string, args ...string) *exec.Cmd {
	p.t.Helper()
	cmd := exec.Command(Program(p.t, name), args...)
	cmd.Env = []string{"HOME=" + p.dir, "XDG_RUNTIME_DIR=" + p.dir, "PULSE_SERVER=" + p.Server}
	return cmd
}

// Start brings a stopped server back on the same socket, and waits until it listens.
func (p *Pulse) Start() {
	p.t.Helper()
	cmd := p.command("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes",
		"-L", "module-null-sink sink_name=null rate=48000 channels=2 norewinds=1",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+p.socket())
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.cmd = cmd
	Eventually(p.t, "the sound server to listen", func() bool {
		conn, err := net.Dial("unix", p.socket())
		return err == nil && conn.Close() == nil
	})
}

// Stop kills the server, as a crash would. Its recorders end with it.
func (p *Pulse) Stop() {
	if p.cmd != nil {
		kill(p.cmd)
		p.cmd = nil
	}
}

// Signal sends the server a signal, such as one that freezes it.
func (p *Pulse) Signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // it may have ended by itself
	_ = cmd.Wait()
}

// Eventually waits for a condition, and fails the test if it does not come.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

//go:build !darwin && !windows

package play

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jfreymuth/pulse/proto"
)

// The library's own Connect cannot be used: it panics if the server hangs up during the handshake,
// and gives no way to bound a write or to keep unknown messages from being printed.

var errNoServer = absentError("no sound server; start PulseAudio or PipeWire, or use --player")

// dialPulse connects to the first server in PULSE_SERVER that answers, or else to the user's own.
func dialPulse() (*pulseConn, error) {
	runtimeDir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), "/run/user/"+strconv.Itoa(os.Getuid()))
	servers := strings.Fields(os.Getenv("PULSE_SERVER"))
	if len(servers) == 0 {
		servers = []string{filepath.Join(runtimeDir, "pulse", "native")}
	}
	for _, server := range servers {
		network, address := pulseAddress(server)
		if conn, err := net.DialTimeout(network, address, patience); err == nil {
			return &pulseConn{conn: conn, closed: make(chan struct{})}, nil
		}
	}
	return nil, errNoServer
}

// pulseAddress reads a server string: [{machine}] then [unix:]/path or [tcp:]host[:port].
func pulseAddress(server string) (network, address string) {
	server = server[strings.IndexByte(server, '}')+1:]
	network, address, _ = strings.Cut(server, ":")
	switch {
	case network == "unix":
		return network, address
	case strings.HasPrefix(server, "/"):
		return "unix", server
	case network != "tcp" && network != "tcp4" && network != "tcp6":
		network, address = "tcp", server
	}
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += ":4713"
	}
	return network, address
}

// pulseCookie is the user's key to the server. A local server needs none, but insists on the length.
func pulseCookie() []byte {
	cookie := make([]byte, 256)
	config, _ := os.UserConfigDir()
	stored, _ := os.ReadFile(cmp.Or(os.Getenv("PULSE_COOKIE"), filepath.Join(config, "pulse", "cookie")))
	copy(cookie, stored)
	return cookie
}

const (
	packetHeaderSize = 20
	maxPacketSize    = 1 << 20
)

// wantedMessages are all that the library gets to see, since it prints the ones it does not know to stdout.
var wantedMessages = []uint32{proto.OpReply, proto.OpError, proto.OpRequest, proto.OpStarted, proto.OpPlaybackStreamKilled}

// pulseConn is the socket as the library sees it. Any failure closes it.
type pulseConn struct {
	conn   net.Conn
	unread bytes.Reader
	once   sync.Once
	closed chan struct{}
}

func (c *pulseConn) Read(buffer []byte) (int, error) {
	for c.unread.Len() == 0 {
		packet, err := readPacket(c.conn)
		if err != nil {
			c.close()
			return 0, err
		}
		// A command comes on the channel of all ones, and begins with a type byte and its opcode.
		isCommand := len(packet) >= packetHeaderSize+10 && binary.BigEndian.Uint32(packet[4:]) == proto.Undefined
		if isCommand && slices.Contains(wantedMessages, binary.BigEndian.Uint32(packet[packetHeaderSize+1:])) {
			c.unread.Reset(packet)
		}
	}
	return c.unread.Read(buffer)
}

func readPacket(conn io.Reader) ([]byte, error) {
	packet := make([]byte, packetHeaderSize)
	if _, err := io.ReadFull(conn, packet); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(packet)
	if size > maxPacketSize {
		return nil, errServerLost
	}
	packet = append(packet, make([]byte, size)...)
	_, err := io.ReadFull(conn, packet[packetHeaderSize:])
	return packet, err
}

func (c *pulseConn) Write(data []byte) (int, error) {
	_ = c.conn.SetWriteDeadline(time.Now().Add(patience)) // fails only when the write will too
	n, err := c.conn.Write(data)
	if err != nil {
		c.close()
	}
	return n, err
}

func (c *pulseConn) lost() <-chan struct{} { return c.closed }

func (c *pulseConn) close() {
	c.once.Do(func() {
		c.conn.Close()
		close(c.closed)
	})
}

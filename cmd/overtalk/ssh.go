package main

import "github.com/spf13/cobra"

// sshTopic has nothing to run, which makes it a help topic.
func sshTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "ssh",
		Short: "Hear clips on your laptop while overtalk runs on a server",
		Long: `To hear clips on your laptop, send them back through the SSH connection.
Replace SERVER with your server, and /home/you with your home folder on it.

A Linux laptop, or WSL on Windows (PulseAudio, PipeWire or WSLg)

  On the laptop:
    ssh SERVER 'rm -f ~/.overtalk.sock'
    sound=${PULSE_SERVER:-$XDG_RUNTIME_DIR/pulse/native}
    ssh -R "/home/you/.overtalk.sock:${sound#unix:}" SERVER
  Then on the server:
    PULSE_SERVER=~/.overtalk.sock overtalk DIR

A Mac, or any laptop with socat and sox (brew install socat sox)

  On the laptop:
    socat -u UNIX-LISTEN:$HOME/.overtalk-play.sock,fork,unlink-early,mode=600 \
      EXEC:'play -V0 -q -t wav -' &
    ssh SERVER 'rm -f ~/.overtalk.sock'
    ssh -R "/home/you/.overtalk.sock:$HOME/.overtalk-play.sock" SERVER
  Then on the server, which needs ffmpeg:
    overtalk DIR --player \
      "ffmpeg -re -f wav -max_size 1024 -probesize 32 -i - -f wav unix:$HOME/.overtalk.sock"

  Sound starts and stops about a third of a second late this way.

If ssh says "remote port forwarding failed", the socket of your last login is
still there: run the rm line again. If that does not help, check /home/you, and
ask whether the server allows forwarding (AllowStreamLocalForwarding).

Only you and the server's administrators can open the socket. Do not forward a
TCP port instead, since every user of the server could open that. The first
recipe gives access to the laptop's microphone too, so on a server that you do
not trust, use the second.`,
	}
}

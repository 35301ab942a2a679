//go:build !darwin && !windows

package play

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/generators"
	"github.com/jfreymuth/pulse/proto"
)

const (
	// pulsePeriod is the latency asked of the device, and the step of the playhead.
	pulsePeriod = 10 * time.Millisecond
	// pulseBuffer waits at the server in case we are held up. A stop discards it, but a change of volume waits for it.
	pulseBuffer = 150 * time.Millisecond
	// placeholderSink is what PulseAudio and PipeWire play into when there is no device.
	placeholderSink = "auto_null"
	maxPulseRate    = 192000
)

var (
	errServerRefused = absentError("the sound server refused us; check its cookie, or use --player")
	errNoDevice      = absentError("no sound device; connect one, or use --player")
)

// pulse is a PulseAudio or PipeWire server. Each clip has its own stream, at its own rate.
// It speaks the protocol directly because the library's streams hang on short clips and quick restarts.
type pulse struct {
	*pulseConn
	client proto.Client

	// What the server has said of the current stream.
	news      chan struct{}
	requested atomic.Int64 // bytes
	started   atomic.Bool
	killed    atomic.Bool
}

func connectDevice() (output, error) {
	conn, err := dialPulse()
	if err != nil {
		return nil, err
	}
	p := &pulse{pulseConn: conn, news: make(chan struct{}, 1)}
	p.client.Callback = p.receive
	p.client.SetTimeout(patience)
	p.client.Open(conn)
	if err := p.introduce(); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *pulse) introduce() error {
	var auth proto.AuthReply
	if err := p.request(&proto.Auth{Version: p.client.Version(), Cookie: pulseCookie()}, &auth, errServerRefused); err != nil {
		return err
	}
	p.client.SetVersion(auth.Version)
	name := proto.PropList{"application.name": proto.PropListString("overtalk")}
	return p.request(&proto.SetClientName{Props: name}, &proto.SetClientNameReply{}, errServerRefused)
}

// request returns refusal if the server says no, and hangs up if it says nothing.
func (p *pulse) request(request proto.RequestArgs, reply proto.Reply, refusal error) error {
	err := p.client.Request(request, reply)
	if err == nil {
		return nil
	}
	if _, refused := errors.AsType[proto.Error](err); refused {
		return refusal
	}
	p.close()
	return errServerLost
}

func (p *pulse) receive(message any) {
	switch message := message.(type) {
	case *proto.Request:
		p.requested.Add(int64(message.Length))
	case *proto.Started:
		p.started.Store(true)
	case *proto.PlaybackStreamKilled:
		p.killed.Store(true)
	}
	signal(p.news)
}

func (p *pulse) play(v *voice) error {
	clip := v.clip.Resample(min(v.clip.Rate, maxPulseRate))
	source := beep.Seq(v.stream(clip), generators.Silence(-1))
	p.requested.Store(0)
	p.started.Store(false)
	p.killed.Store(false)
	var stream proto.CreatePlaybackStreamReply
	if err := p.request(streamRequest(beep.SampleRate(clip.Rate)), &stream, errNoDevice); err != nil {
		return err
	}
	err := p.feed(v, source, &stream)
	// The server refuses only if the stream is gone already, and a lost connection is noticed through lost.
	_ = p.request(&proto.DeletePlaybackStream{StreamIndex: stream.StreamIndex}, nil, nil)
	return err
}

func streamRequest(rate beep.SampleRate) *proto.CreatePlaybackStream {
	size := func(d time.Duration) uint32 { return uint32(rate.N(d) * pcmFormat.Width()) }
	return &proto.CreatePlaybackStream{
		SampleSpec:            proto.SampleSpec{Format: proto.FormatInt16LE, Channels: 2, Rate: uint32(rate)},
		ChannelMap:            proto.ChannelMap{proto.ChannelLeft, proto.ChannelRight},
		ChannelVolumes:        proto.ChannelVolumes{0, 0}, // ignored without VolumeSet, so the user's mixer setting holds
		SinkIndex:             proto.Undefined,
		BufferMaxLength:       proto.Undefined,
		BufferTargetLength:    size(pulseBuffer),
		BufferPrebufferLength: size(pulsePeriod),
		BufferMinimumRequest:  size(pulsePeriod),
		EarlyRequests:         true,
		Properties:            proto.PropList{"media.name": proto.PropListString("clip")},
	}
}

// feed keeps the server's buffer full until the clip has been heard. The server asks for as much as it has played.
func (p *pulse) feed(v *voice, source beep.Streamer, stream *proto.CreatePlaybackStreamReply) error {
	rate, latency := beep.SampleRate(stream.Rate), time.Duration(stream.SinkLatency)*time.Microsecond
	for sent := 0; v.position() < v.clip.End(); {
		played := int(p.requested.Load()) / pcmFormat.Width()
		if missing := min(int(stream.Missing)/pcmFormat.Width()+played-sent, int(rate)); missing > 0 {
			if p.client.Send(stream.StreamIndex, nextPCM(source, missing)) != nil {
				return errServerLost
			}
			sent += missing
		}
		v.advance(rate.D(played) - latency)
		select {
		case <-p.news:
		case <-v.ctx.Done():
			return nil
		case <-p.closed:
			return errServerLost
		case <-time.After(patience):
			p.close()
			return errServerLost
		}
		switch {
		case p.killed.Load():
			return errNoDevice
		case stream.SinkName == placeholderSink:
			v.player.report(errNoDevice) // but play on: some remote desktops forward this sink
		case p.started.Swap(false):
			v.begin()
		}
	}
	return nil
}

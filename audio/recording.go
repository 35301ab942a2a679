package audio

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Limits far beyond real use, so that a damaged header or a mistyped time cannot exhaust memory.
const (
	minRate        = 1000
	maxRate        = 768000
	maxChannels    = 256
	maxClipSamples = 1 << 28
)

// Info is what a recording's header says of it.
type Info struct {
	Rate, Channels int
	Frames         int64
}

// Duration is the recording's length.
func (i Info) Duration() time.Duration { return sampleTime(i.Frames, i.Rate) }

// A decoder reads one open file. It is safe for concurrent use.
type decoder interface {
	info() Info
	// bits is the precision of the stored samples.
	bits() int
	// decode fills every channel of dst from frame first on. The whole range lies within the recording.
	decode(dst [][]float32, first int64) error
	Close() error
}

// decoders holds the formats that can be read, by lower-case extension.
var decoders = map[string]func(path string) (decoder, error){
	".wav":  openWAV,
	".wave": openWAV,
	".bwf":  openWAV,
	".rf64": openWAV,
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsAudio reports whether the file's name is that of a format that Open reads.
func IsAudio(path string) bool { return decoders[extension(path)] != nil }

// Recording is an open audio file. It is safe for concurrent use.
type Recording struct {
	Info
	path    string
	decoder decoder
}

// Open reads a recording's header, and keeps the file open until Close.
func Open(path string) (*Recording, error) {
	open := decoders[extension(path)]
	if open == nil {
		return nil, fmt.Errorf("%s: not a known audio format; convert it to WAV", path)
	}
	decoder, err := open(path)
	if err != nil {
		return nil, err
	}
	return &Recording{Info: decoder.info(), path: path, decoder: decoder}, nil
}

// Probe reads only a recording's header.
func Probe(path string) (Info, error) {
	recording, err := Open(path)
	if err != nil {
		return Info{}, err
	}
	return recording.Info, recording.Close()
}

// Close releases the file.
func (r *Recording) Close() error { return r.decoder.Close() }

// Read decodes one span. Time before 0 or past the end is silence, so the clip has the length asked for.
func (r *Recording) Read(start, end time.Duration) (Clip, error) {
	if err := r.checkSpan(start, end, r.Rate, maxClipSamples/int64(r.Channels)); err != nil {
		return Clip{}, err
	}
	first, last := SampleIndex(start, r.Rate), SampleIndex(end, r.Rate)
	clip := newClip(r.Rate, start, r.Channels, int(last-first))
	from, to := max(first, 0), min(last, r.Frames)
	if from >= to {
		return clip, nil
	}
	recorded := make([][]float32, r.Channels)
	for i, samples := range clip.Channels {
		recorded[i] = samples[from-first : to-first]
	}
	if err := r.decoder.decode(recorded, from); err != nil {
		return Clip{}, err
	}
	return clip, nil
}

func (r *Recording) checkSpan(start, end time.Duration, rate int, maxFrames int64) error {
	if end < start {
		return fmt.Errorf("%s: the span from %v to %v ends before it starts; check its times", r.path, start, end)
	}
	if SampleIndex(end, rate)-SampleIndex(start, rate) > maxFrames {
		return fmt.Errorf("%s: the span from %v to %v is longer than the limit of %v; check its times",
			r.path, start, end, sampleTime(maxFrames, rate).Truncate(time.Second))
	}
	return nil
}

package audio

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"os"
	"time"

	goaudio "github.com/go-audio/audio"
	"github.com/go-audio/wav"
)

// encodeStep is how much is converted at a time, so that memory does not grow with the clip.
const encodeStep = 10 * time.Second

// Conversion is what to change in a written clip. The zero value keeps the source's own samples.
type Conversion struct {
	Channel int // the only one to keep, counted from 1; 0 keeps all
	Mono    bool
	Rate    int
}

// WriteWAV writes one span to the empty file dst, with silence outside the recording. It neither syncs nor closes dst.
// Samples that need no change are copied in the source's own encoding.
// Others become 16-bit PCM, or 24-bit if the source is finer than 16.
func (r *Recording) WriteWAV(dst *os.File, start, end time.Duration, conv Conversion) error {
	rate, channels := cmp.Or(conv.Rate, r.Rate), r.Channels
	if rate < minRate || rate > maxRate {
		return fmt.Errorf("cannot resample to %d Hz; choose a rate from %d to %d, such as 16000", rate, minRate, maxRate)
	}
	if conv.Mono {
		channels = 1
	}
	if source, ok := r.decoder.(*wavFile); ok && rate == r.Rate && channels == r.Channels {
		if err := r.checkSpan(start, end, rate, maxDataSize/source.frameSize()); err != nil {
			return err
		}
		return source.copyFrames(dst, SampleIndex(start, rate)+r.origin, SampleIndex(end, rate)+r.origin)
	}
	bits := min(max(r.decoder.bits(), 16), 24)
	if err := r.checkSpan(start, end, rate, maxDataSize/int64(channels*bits/8)); err != nil {
		return err
	}
	// Told the channels at the start, the encoder would allocate a minute of sound for every clip.
	encoder := wav.NewEncoder(bufferedFile{bufio.NewWriter(dst), dst}, rate, bits, 0, tagPCM)
	encoder.NumChans = channels
	return r.encode(encoder, start, end)
}

func (r *Recording) encode(encoder *wav.Encoder, start, end time.Duration) error {
	for {
		stop := min(start+encodeStep, end)
		clip, err := r.Read(start-filterReach, stop+filterReach)
		if err != nil {
			return err
		}
		if encoder.NumChans == 1 {
			clip = clip.Mono()
		}
		clip = clip.Resample(encoder.SampleRate).Slice(start, stop)
		if err := encoder.Write(quantise(clip, encoder.BitDepth)); err != nil {
			return err
		}
		if start = stop; start == end {
			return encoder.Close()
		}
	}
}

func quantise(clip Clip, bits int) *goaudio.IntBuffer {
	channels, fullScale := len(clip.Channels), math.Ldexp(1, bits-1)
	interleaved := make([]int, channels*clip.Frames())
	for channel, samples := range clip.Channels {
		for i, sample := range samples {
			scaled := math.Round(float64(usable(sample)) * fullScale)
			interleaved[i*channels+channel] = int(min(max(scaled, -fullScale), fullScale-1))
		}
	}
	return &goaudio.IntBuffer{Format: &goaudio.Format{NumChannels: channels, SampleRate: clip.Rate}, Data: interleaved}
}

// bufferedFile gathers the encoder's tiny writes, and hides the file, which the encoder would sync.
// The encoder's last act is a seek, so nothing is left in the buffer.
type bufferedFile struct {
	*bufio.Writer
	file *os.File
}

func (b bufferedFile) Seek(offset int64, whence int) (int64, error) {
	if err := b.Flush(); err != nil {
		return 0, err
	}
	return b.file.Seek(offset, whence)
}

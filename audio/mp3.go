package audio

import (
	"bufio"
	"bytes"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

const (
	mp3IndexStride = 64
	// A frame overlaps the two before it, and each can borrow 511 bytes from up to nine more.
	mp3Overlap, mp3RunUp, mp3Reservoir = 2, 12, 511
)

// mp3Index holds 64-bit numbers: the offset of every 64th frame, and then the count of frames.
// The count is 0 for a stream that only ffmpeg reads rightly.
type mp3Index []byte

func (x mp3Index) offset(entry int64) int64 { return int64(littleEndian.Uint64(x[8*entry:])) }

func (x mp3Index) frames() int64 {
	if len(x) < 8 {
		return 0
	}
	return int64(littleEndian.Uint64(x[len(x)-8:]))
}

func (l mp3Layout) index(in input) (mp3Index, error) {
	index, err := cachedBytes(in, "index", func() ([]byte, error) { return l.scan(in) })
	if err == nil && mp3Index(index).frames() == 0 {
		err = notNative("an MP3 with breaks or intensity stereo")
	}
	return index, err
}

// scan walks the frames' headers without decoding.
func (l mp3Layout) scan(in input) (index []byte, _ error) {
	irregular := make([]byte, 8)
	stream := bufio.NewReaderSize(io.NewSectionReader(in, l.offset, in.stat.Size()), 64<<10)
	for offset, frames := l.offset, uint64(0); ; frames++ {
		start, err := stream.Peek(4)
		if err != nil && err != io.EOF {
			return nil, err
		}
		header := mp3HeaderOf(start)
		if !l.header.matches(header) || offset+int64(header.size()) > in.stat.Size() {
			if soundFollows(in, offset) {
				return irregular, nil
			}
			return littleEndian.AppendUint64(index, frames), nil
		}
		if header.intensityStereo() {
			return irregular, nil
		}
		if frames%mp3IndexStride == 0 {
			index = littleEndian.AppendUint64(index, uint64(offset))
		}
		if frames%(64*mp3IndexStride) == 0 {
			if in.progress(float64(offset) / float64(in.stat.Size())); in.ctx.Err() != nil {
				return nil, in.ctx.Err()
			}
		}
		size, _ := stream.Discard(header.size()) // the next Peek meets any error again
		offset += int64(size)
	}
}

// soundFollows tells a break in the stream from the tags at its end.
func soundFollows(in input, offset int64) bool {
	const longestTags = 1 << 20
	for offset = afterID3(in, offset); offset < in.stat.Size(); offset += 16 << 10 {
		if _, _, found := findMP3Frame(in, offset); found || in.stat.Size()-offset > longestTags {
			return true
		}
	}
	return false
}

// mp3File decodes MPEG-1 Layer III.
type mp3File struct {
	input
	layout mp3Layout
	index  mp3Index
}

func openMP3(in input) (decoder, error) {
	layout, err := readMP3Layout(in)
	if err != nil {
		return nil, err
	}
	index, err := layout.index(in)
	return &mp3File{in, layout, index}, err
}

func (m *mp3File) info() Info { return m.layout.infoFor(m.index.frames()) }

func (m *mp3File) bits() int { return 16 }

func (m *mp3File) decode(dst [][]float32, first int64) error {
	first += m.layout.delay
	wanted, last := first/mp3FrameSamples, (first+int64(len(dst[0]))-1)/mp3FrameSamples
	from := max(0, wanted-mp3RunUp)
	frames, err := m.readFrames(from, wanted-mp3Overlap, last)
	if err != nil {
		return err
	}
	codec, err := mp3.NewDecoder(frames)
	if err != nil {
		return errDamaged
	}
	stereo := make([]byte, 4*mp3FrameSamples)
	for frame := from; frame <= last; frame++ {
		if _, err := io.ReadFull(codec, stereo); err != nil {
			return errDamaged
		}
		for channel, samples := range dst {
			place(samples, frame*mp3FrameSamples-first, mp3FrameSamples, func(i int) float32 {
				return float32(int16(littleEndian.Uint16(stereo[4*i+2*channel:]))) / (1<<15 - 1)
			})
		}
	}
	return nil
}

// readFrames gives a range of frames. Those before firstHeard, and any that borrow bytes from before the range,
// are made silent but keep the bytes that they lend: the library would decode them from the wrong bytes, or fail.
func (m *mp3File) readFrames(from, firstHeard, last int64) (*bytes.Buffer, error) {
	stream := bufio.NewReader(io.NewSectionReader(m, m.index.offset(from/mp3IndexStride), m.stat.Size()))
	frames, lent := new(bytes.Buffer), 0
	for number := from - from%mp3IndexStride; number <= last; number++ {
		start, _ := stream.Peek(4)
		header := mp3HeaderOf(start)
		if !header.valid() {
			return nil, errDamaged
		}
		frame := make([]byte, header.size())
		if _, err := io.ReadFull(stream, frame); err != nil {
			return nil, errDamaged
		}
		if number < from {
			continue
		}
		sideFrom, sideTo := header.sideInfo()
		borrowed := int(bigEndian.Uint16(frame[sideFrom:]) >> 7)
		if number < firstHeard || borrowed > lent {
			borrowed = min(lent, mp3Reservoir)
			clear(frame[sideFrom:sideTo])
			bigEndian.PutUint16(frame[sideFrom:], uint16(borrowed<<7))
		}
		lent = borrowed + len(frame) - sideTo
		frames.Write(frame)
	}
	return frames, nil
}

package audio

import "slices"

const mp3FrameSamples = 1152

// mp3Header is the first four bytes of a frame.
type mp3Header uint32

func mp3HeaderOf(frame []byte) mp3Header {
	if len(frame) < 4 {
		return 0
	}
	return mp3Header(bigEndian.Uint32(frame))
}

// valid is true of MPEG-1 Layer III alone: the library turns some MPEG-2 into noise.
func (h mp3Header) valid() bool { return h>>17 == 0x7FFD && h.bitRate() != 0 && h.rate() != 0 }

func (h mp3Header) bitRate() int {
	return 1000 * [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[h>>12&15]
}

func (h mp3Header) rate() int { return [4]int{44100, 48000, 32000}[h>>10&3] }

func (h mp3Header) channels() int { return [4]int{2, 2, 2, 1}[h>>6&3] }

func (h mp3Header) intensityStereo() bool { return h>>6&3 == 1 && h>>4&1 == 1 }

func (h mp3Header) size() int { return mp3FrameSamples/8*h.bitRate()/h.rate() + int(h>>9&1) }

// sideInfo is where in the frame its side information lies: after the header and any checksum.
func (h mp3Header) sideInfo() (from, to int) {
	from = 6 - 2*int(h>>16&1)
	return from, from + 2 + 15*h.channels()
}

func (h mp3Header) matches(other mp3Header) bool {
	return other.valid() && h.rate() == other.rate() && h.channels() == other.channels()
}

// findMP3Frame looks near an offset for a frame that two more follow, or else the end of the file.
func findMP3Frame(in input, offset int64) (int64, mp3Header, bool) {
	const reach, threeFrames = 16 << 10, 4400
	data := readUpTo(in, offset, reach+threeFrames)
	for i := range min(len(data), reach) {
		header, at, run := mp3HeaderOf(data[i:]), i, 0
		for ; run < 3 && at < len(data) && header.matches(mp3HeaderOf(data[at:])); run++ {
			at += mp3HeaderOf(data[at:]).size()
		}
		if run == 3 || at == len(data) {
			return offset + int64(i), header, true
		}
	}
	return 0, 0, false
}

// mp3Layout is what the start of an MP3 file says.
type mp3Layout struct {
	header         mp3Header
	offset         int64 // of the first frame of sound
	declaredFrames int64
	declaredSize   int64
	delay, padding int64 // the samples to drop at each end
}

func readMP3Layout(in input) (mp3Layout, error) {
	offset, header, ok := findMP3Frame(in, afterID3(in, 0))
	if !ok {
		return mp3Layout{}, notNative("not MPEG-1 MP3 inside")
	}
	layout := mp3Layout{header: header, offset: offset}
	const longestTag, vbriAt = 200, 36
	frame := append(readUpTo(in, offset, longestTag), make([]byte, longestTag)...)
	switch xing := frame[6+15*header.channels():]; {
	case string(xing[:4]) == "Xing" || string(xing[:4]) == "Info":
		layout.readXing(xing[4:])
	case string(frame[vbriAt:vbriAt+4]) == "VBRI":
		layout.declaredSize, layout.declaredFrames = int64(bigEndian.Uint32(frame[vbriAt+10:])), int64(bigEndian.Uint32(frame[vbriAt+14:]))
	}
	if layout.declaredFrames != 0 || layout.declaredSize != 0 {
		layout.offset += int64(header.size()) // the tag's frame holds no sound
	}
	return layout, nil
}

// readXing reads a Xing tag, and the gapless part that LAME and ffmpeg add to it.
func (l *mp3Layout) readXing(tag []byte) {
	const decoderDelay = 529
	flags, tag := bigEndian.Uint32(tag), tag[4:]
	optional := func(flag uint32, size int) (value int64) {
		if flags&flag != 0 {
			value, tag = int64(bigEndian.Uint32(tag)), tag[size:]
		}
		return value
	}
	l.declaredFrames = optional(1, 4)
	l.declaredSize = optional(2, 4)
	optional(4, 100) // a coarse seek table
	optional(8, 4)   // quality
	if slices.Contains([]string{"LAME", "Lavf", "Lavc"}, string(tag[:4])) {
		gaps := int64(bigEndian.Uint32(tag[20:]))
		l.delay, l.padding = gaps>>12&0xFFF+decoderDelay, max(0, gaps&0xFFF-decoderDelay)
	}
}

// infoFor describes the file if it holds so many MP3 frames.
func (l mp3Layout) infoFor(frames int64) Info {
	samples := frames*mp3FrameSamples - l.delay
	if frames == l.declaredFrames {
		samples -= l.padding
	}
	return Info{Rate: l.header.rate(), Channels: l.header.channels(), Frames: max(0, samples)}
}

// probeMP3 counts the frames only if neither a tag nor a constant bit rate gives the length.
func probeMP3(in input) (Info, error) {
	layout, err := readMP3Layout(in)
	if err != nil {
		return Info{}, err
	}
	size := in.stat.Size() - layout.offset
	if layout.declaredFrames > 0 && max(size-layout.declaredSize, layout.declaredSize-size) < 4<<10 {
		return layout.infoFor(layout.declaredFrames), nil
	}
	const spotChecks = 16
	for i := range int64(spotChecks) {
		if _, header, _ := findMP3Frame(in, layout.offset+size*i/spotChecks); header.bitRate() != layout.header.bitRate() {
			index, err := layout.index(in)
			return layout.infoFor(index.frames()), err
		}
	}
	perFrame := int64(mp3FrameSamples / 8 * layout.header.bitRate())
	return layout.infoFor((size*int64(layout.header.rate()) + perFrame/2) / perFrame), nil
}

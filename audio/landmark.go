package audio

import (
	"bytes"
	"io"
	"iter"
)

// landmark is a place in a file that says which sample it belongs to.
type landmark struct{ offset, sample int64 }

// lastLandmark bisects a file for the last landmark at or before a sample, which is why FLAC and Ogg need no index.
// It is best if there is none later. next finds the first landmark that starts between two offsets.
func lastLandmark(best landmark, end, sample int64, next func(from, to int64) (landmark, bool)) landmark {
	for from := best.offset + 1; from < end; {
		middle := from + (end-from)/2
		if found, ok := next(middle, end); ok && found.sample <= sample {
			best, from = found, found.offset+1
		} else {
			end = middle
		}
	}
	return best
}

// occurrences lists where a pattern starts between two offsets.
// It gives up after more false leads, or more bytes, than can lie between two frames of a sound file.
func occurrences(file io.ReaderAt, pattern []byte, from, to int64) iter.Seq[int64] {
	const step, maxLeads = 8 << 10, 500
	return func(yield func(int64) bool) {
		for at, leads := from, 0; at < min(to, from+maxFrameSize) && leads < maxLeads; {
			i := bytes.Index(readUpTo(file, at, int(min(step, to-at))+len(pattern)-1), pattern)
			if i < 0 {
				at += step
				continue
			}
			if !yield(at + int64(i)) {
				return
			}
			at, leads = at+int64(i)+1, leads+1
		}
	}
}

// maxFrameSize is above that of any FLAC frame or Ogg page.
const maxFrameSize = 2 << 20

// afterID3 is where the file goes on after any ID3v2 tags at an offset.
func afterID3(file io.ReaderAt, offset int64) int64 {
	const headerSize, hasFooter = 10, 0x10
	for {
		tag := readUpTo(file, offset, headerSize)
		if len(tag) < headerSize || string(tag[:3]) != "ID3" {
			return offset
		}
		offset += headerSize + (int64(tag[6])<<21 | int64(tag[7])<<14 | int64(tag[8])<<7 | int64(tag[9]))
		if tag[5]&hasFooter != 0 {
			offset += headerSize
		}
	}
}

// place copies what fits of a block of samples into a channel, in which the block starts at an index.
func place(channel []float32, at int64, length int, sample func(i int) float32) {
	for i := max(0, -at); i < min(int64(length), int64(len(channel))-at); i++ {
		channel[at+i] = sample(int(i))
	}
}

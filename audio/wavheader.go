package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

var littleEndian = binary.LittleEndian

const (
	tagPCM        = 1
	tagFloat      = 3
	tagALaw       = 6
	tagMuLaw      = 7
	tagExtensible = 0xFFFE

	chunkHeaderSize = 8
	plainFormatSize = 16
	fullFormatSize  = 40 // with the extension of tagExtensible
	maxChunks       = 1000
	maxDataSize     = math.MaxUint32 - 100 // what a RIFF size can count, less our header
)

var errDamagedHeader = errors.New("the WAV header is damaged or cut short; copy or export the file again")

// wavLayout says how a WAV file stores its samples, and where.
type wavLayout struct {
	Info
	encoding
	formatExtension []byte // speaker positions and valid bits, which a copied clip keeps
	dataOffset      int64
}

func (l wavLayout) frameSize() int64 { return int64(l.Channels * l.width) }

// readLayout walks the chunks of a RIFF or RF64 file until it has met both the format and the data.
func readLayout(file io.ReaderAt, fileSize int64) (wavLayout, error) {
	riff := readUpTo(file, 0, 12)
	if len(riff) < 12 || !isRIFF(string(riff[:4])) || string(riff[8:]) != "WAVE" {
		return wavLayout{}, notNative("not a RIFF or RF64 WAV file inside")
	}
	finished := int64(littleEndian.Uint32(riff[4:]))+chunkHeaderSize == fileSize
	var format []byte
	var dataOffset, dataSize, rf64Size int64
	for offset, chunks := int64(len(riff)), 0; format == nil || dataOffset == 0; chunks++ {
		chunk := readUpTo(file, offset, chunkHeaderSize+fullFormatSize)
		if len(chunk) < chunkHeaderSize || chunks == maxChunks {
			return wavLayout{}, errDamagedHeader
		}
		offset += chunkHeaderSize
		size, body := int64(littleEndian.Uint32(chunk[4:])), chunk[chunkHeaderSize:]
		switch id := string(chunk[:4]); {
		case id == "ds64" && len(body) >= 16:
			rf64Size = int64(littleEndian.Uint64(body[8:]))
		case id == "fmt ":
			format = body[:min(size, int64(len(body)))]
		case id == "data":
			size = trueDataSize(size, rf64Size, fileSize-offset, finished)
			dataOffset, dataSize = offset, size
		}
		offset += size + size%2
	}
	layout, err := parseFormat(format)
	if err != nil {
		return wavLayout{}, err
	}
	layout.dataOffset, layout.Frames = dataOffset, dataSize/layout.frameSize()
	return layout, nil
}

func isRIFF(id string) bool { return id == "RIFF" || id == "RF64" || id == "BW64" }

// readUpTo gives whatever can be read: to a header, an unreadable part is as good as a missing one.
func readUpTo(file io.ReaderAt, offset int64, size int) []byte {
	buffer := make([]byte, size)
	n, _ := file.ReadAt(buffer, offset)
	return buffer[:n]
}

// trueDataSize sees through the sizes left by writers that could not go back to fill them in:
// 0, all ones, about 2 GiB (SoX and arecord on a pipe), or a count that overflowed.
func trueDataSize(declared, rf64Size, available int64, finished bool) int64 {
	nearly2GiB := declared > 1<<31-1<<16 && declared <= 1<<31
	switch {
	case rf64Size > 0:
		return min(rf64Size, available)
	case available > math.MaxUint32, !finished && (declared == 0 || nearly2GiB):
		return available
	}
	return min(declared, available)
}

func parseFormat(format []byte) (wavLayout, error) {
	if len(format) < plainFormatSize {
		return wavLayout{}, errDamagedHeader
	}
	field := func(offset int) int { return int(littleEndian.Uint16(format[offset:])) }
	tag, frameSize, bits := field(0), field(12), field(14)
	layout := wavLayout{Info: Info{Rate: int(littleEndian.Uint32(format[4:])), Channels: field(2)}}
	if err := layout.checkLimits(); err != nil {
		return wavLayout{}, err
	}
	if tag == tagExtensible && len(format) == fullFormatSize {
		tag, layout.formatExtension = field(24), format[plainFormatSize+2:]
	}
	width := (bits + 7) / 8
	if width == 3 && frameSize == 4*layout.Channels {
		width = 4
	}
	for _, layout.encoding = range encodings {
		if layout.tag == tag && layout.width == width {
			return layout, nil
		}
	}
	return wavLayout{}, notNative(fmt.Sprintf("WAV encoding %#x with %d bits", tag, bits))
}

// appendHeader appends all that comes before the samples in a file of this layout.
func (l wavLayout) appendHeader(header []byte) []byte {
	tag, formatSize, dataSize := l.tag, int64(plainFormatSize), l.Frames*l.frameSize()
	if l.formatExtension != nil {
		tag = tagExtensible
	}
	if tag != tagPCM {
		formatSize += int64(2 + len(l.formatExtension))
	}
	riffSize := 4 + chunkHeaderSize + formatSize + chunkHeaderSize + dataSize + dataSize%2
	header = littleEndian.AppendUint32(append(header, "RIFF"...), uint32(riffSize))
	header = littleEndian.AppendUint32(append(header, "WAVEfmt "...), uint32(formatSize))
	header = littleEndian.AppendUint16(header, uint16(tag))
	header = littleEndian.AppendUint16(header, uint16(l.Channels))
	header = littleEndian.AppendUint32(header, uint32(l.Rate))
	header = littleEndian.AppendUint32(header, uint32(int64(l.Rate)*l.frameSize()))
	header = littleEndian.AppendUint16(header, uint16(l.frameSize()))
	header = littleEndian.AppendUint16(header, uint16(8*l.width))
	if tag != tagPCM {
		header = append(littleEndian.AppendUint16(header, uint16(len(l.formatExtension))), l.formatExtension...)
	}
	return littleEndian.AppendUint32(append(header, "data"...), uint32(dataSize))
}

// PCM16Header is the start of a 16-bit WAV file, for a writer that cannot seek, such as a pipe.
func PCM16Header(info Info) []byte {
	return wavLayout{Info: info, encoding: encoding{tag: tagPCM, width: 2}}.appendHeader(nil)
}

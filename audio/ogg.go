package audio

import (
	"hash/crc32"
	"io"
	"math/bits"
)

const (
	oggHeaderSize = 27
	oggContinued  = 1
	oggLastPage   = 4
	fullSegment   = 255
	maxPacketSize = 64 << 20 // a comment can hold a picture
)

type oggPage struct {
	flags          byte
	granule        int64 // the sample at the end of the last packet that ends here, or -1
	serial         uint32
	segments, body []byte
	offset, end    int64
}

func readOggPage(file io.ReaderAt, offset int64) (oggPage, error) {
	header := readUpTo(file, offset, oggHeaderSize+fullSegment)
	if len(header) < oggHeaderSize || string(header[:4]) != "OggS" || len(header) < oggHeaderSize+int(header[26]) {
		return oggPage{}, errDamaged
	}
	bodyAt := oggHeaderSize + int(header[26])
	size := bodyAt
	for _, length := range header[oggHeaderSize:bodyAt] {
		size += int(length)
	}
	whole := readUpTo(file, offset, size)
	if len(whole) < size || oggChecksum(whole) != littleEndian.Uint32(header[22:]) {
		return oggPage{}, errDamaged
	}
	return oggPage{
		flags: header[5], granule: int64(littleEndian.Uint64(header[6:])), serial: littleEndian.Uint32(header[14:]),
		segments: whole[oggHeaderSize:bodyAt], body: whole[bodyAt:], offset: offset, end: offset + int64(size),
	}, nil
}

// oggChecksum is the usual CRC-32 in a mirror, with the page's own checksum taken as zero.
func oggChecksum(page []byte) uint32 {
	mirrored := make([]byte, len(page))
	for i, b := range page {
		mirrored[i] = bits.Reverse8(b)
	}
	clear(mirrored[22:26])
	return bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, mirrored))
}

// oggStream joins the packets of successive pages. It drops one that began before its first page.
type oggStream struct {
	file    io.ReaderAt
	offset  int64
	partial []byte
	begun   bool
}

// next reads a page, and gives the packets that end on it.
func (s *oggStream) next() (page oggPage, packets [][]byte, err error) {
	if page, err = readOggPage(s.file, s.offset); err != nil || len(s.partial) > maxPacketSize {
		return page, nil, errDamaged
	}
	s.offset, s.begun = page.end, s.begun || page.flags&oggContinued == 0
	body := page.body
	for _, length := range page.segments {
		s.partial, body = append(s.partial, body[:length]...), body[length:]
		if length < fullSegment {
			if s.begun {
				packets = append(packets, s.partial)
			}
			s.partial, s.begun = nil, true
		}
	}
	return page, packets, nil
}

package audio

import "math"

// encoding is one way in which a WAV file stores a sample.
type encoding struct {
	tag     int
	width   int  // in bytes
	silence byte // what every byte of a silent sample holds
	sample  func(stored []byte) float32
}

var encodings = []encoding{
	{tagPCM, 1, 0x80, func(b []byte) float32 { return float32(int(b[0])-0x80) / (1 << 7) }},
	{tagPCM, 2, 0, pcm16Sample},
	{tagPCM, 3, 0, func(b []byte) float32 { return float32(int32(b[0])<<8|int32(b[1])<<16|int32(b[2])<<24) / (1 << 31) }},
	{tagPCM, 4, 0, func(b []byte) float32 { return float32(int32(littleEndian.Uint32(b))) / (1 << 31) }},
	{tagFloat, 4, 0, func(b []byte) float32 { return math.Float32frombits(littleEndian.Uint32(b)) }},
	{tagFloat, 8, 0, func(b []byte) float32 { return float32(math.Float64frombits(littleEndian.Uint64(b))) }},
	{tagALaw, 1, 0xD5, aLawSample},
	{tagMuLaw, 1, 0xFF, muLawSample},
}

func pcm16Sample(stored []byte) float32 {
	return float32(int16(littleEndian.Uint16(stored))) / (1 << 15)
}

// The two laws of G.711 both pack a sign, a 3-bit exponent and a 4-bit mantissa.

func aLawSample(stored []byte) float32 {
	code := int(stored[0] ^ 0x55)
	magnitude := code&0xF<<4 + 8
	if exponent := code >> 4 & 7; exponent > 0 {
		magnitude = (magnitude + 0x100) << (exponent - 1)
	}
	if code&0x80 == 0 {
		magnitude = -magnitude
	}
	return float32(magnitude) / (1 << 15)
}

func muLawSample(stored []byte) float32 {
	const bias = 0x84
	code := int(^stored[0])
	magnitude := (code&0xF<<3+bias)<<(code>>4&7) - bias
	if code&0x80 != 0 {
		magnitude = -magnitude
	}
	return float32(magnitude) / (1 << 15)
}

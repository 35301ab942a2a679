package corpus

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"overtalk/audio"
	"overtalk/overlap"
	"overtalk/overlap/transcript"
	"overtalk/store"
)

// bareTask makes a recording of audio that has no transcript, without listening to it.
func (s *state) bareTask(f file) task {
	return func() func() {
		probe := s.shelf.measure(f.path)
		return func() {
			if probe.err != nil {
				s.skipped = append(s.skipped, skip(f.path, store.Cause(probe.err).Error(), true))
				return
			}
			g := newGroup(newSource(f, transcript.Named{Conversation: overlap.NewConversation(nil)}, true))
			g.Audio, g.Length, g.Sound = audio.File(s.files.osPath(f.path)), probe.duration, probe.digest
			s.bare = append(s.bare, g)
		}
	}
}

// digest knows audio again after it is moved or renamed: WAV and FLAC by their sound, so that one can
// be converted to the other, and the rest by their bytes. Project files hold it: it must never change.
func digest(path string) (string, error) {
	if formatRank(path) > formatRank(".flac") {
		return digestBytes(path)
	}
	sum, err := audio.Cached(context.Background(), path, "sound", func() ([]byte, error) {
		recording, err := audio.Open(path)
		if err != nil {
			return nil, err
		}
		defer recording.Close()
		sum, err := fingerprint(recording)
		return []byte(sum), err
	})
	return string(sum), err
}

func digestBytes(path string) (string, error) {
	const pieces, pieceSize = 8, 4096
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprint(sum, info.Size())
	for i := range int64(pieces) {
		if _, err := io.Copy(sum, io.NewSectionReader(file, info.Size()*i/pieces, pieceSize)); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil)), nil
}

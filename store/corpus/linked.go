package corpus

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"overtalk/audio"
	"overtalk/overlap/transcript"
)

// pairByLink follows the transcript's own links, where they lead to a file. Several sound files
// of different names are one for each speaker.
func (p *pairer) pairByLink(g *group) bool {
	for _, s := range g.copies {
		var found []string
		for _, link := range s.media {
			target := p.follow(s, link)
			if target != "" && (found == nil || formatRank(target) == formatRank(found[0]) && formatRank(target) < len(bestFormats) &&
				!slices.ContainsFunc(found, func(other string) bool { return stem(other) == stem(target) })) {
				found = append(found, target)
			}
		}
		if found != nil {
			p.attach(g, found...)
			return true
		}
	}
	return false
}

// follow never looks at a network path, which Windows would answer by signing in to its host.
func (p *pairer) follow(s *source, link transcript.Media) string {
	if strings.HasPrefix(link.Path, "//") || !audio.IsAudio(link.Path) {
		return ""
	}
	target := link.Path
	if !path.IsAbs(target) && !filepath.IsAbs(target) {
		target = path.Join(s.file.folder, target)
	}
	if info, err := os.Stat(p.files.osPath(target)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return target
}

// pairByLinkedName is for links that have gone stale, as they do when a corpus is moved.
func (p *pairer) pairByLinkedName(g *group) bool {
	for _, s := range g.copies {
		for _, claim := range s.linkClaims() {
			if found := p.audioNamed(g, claim, p.byAnyName); found != "" {
				p.attach(g, found)
				return true
			}
		}
	}
	return false
}

// linkClaims are the source as if it were named after each of its media.
func (s *source) linkClaims() []file {
	var claims []file
	for _, link := range s.media {
		if key := nameKey(path.Base(link.Path)); key != "" && key != s.file.key {
			claims = append(claims, file{path: s.file.path, folder: s.file.folder, key: key})
		}
	}
	return slices.Compact(claims)
}

// originIn is the transcript's time zero in a file that it links to, or in a conversion of that file.
func (g *group) originIn(relative string) time.Duration {
	for _, name := range []func(string) string{path.Base, stem} {
		for _, s := range slices.Concat(g.copies, g.copies[0].parts) {
			for _, link := range s.media {
				if strings.EqualFold(name(link.Path), name(relative)) {
					return link.Origin
				}
			}
		}
	}
	return 0
}

// pairByParts plays together the audio of each speaker's file, if every one of them has some.
func (p *pairer) pairByParts(g *group) bool {
	var found, lacking []string
	for _, part := range g.copies[0].parts {
		target := p.audioNamed(g, part.file, p.byFileName)
		if target == "" || !part.alone {
			target = p.audioNamed(g, part.claim(), p.byAnyName)
		}
		if target == "" {
			lacking = append(lacking, part.name)
		} else if !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	if found != nil && lacking == nil {
		p.attach(g, found...)
	} else if found != nil && p.done() {
		g.Notice = "each speaker needs their own audio, and " + lacking[0] + " has none; add it, or use " + pairFlag(g)
	}
	return g.Audio != nil
}

// bestFormats are exact and quick to read. Any other comes after them.
var bestFormats = []string{"wav", "flac", "ogg", "mp3"}

func formatRank(name string) int {
	if rank := slices.Index(bestFormats, extension(name)); rank >= 0 {
		return rank
	}
	return len(bestFormats)
}

// inBestFormat settles between copies of one recording, such as a video and its sound.
func inBestFormat(files []file) []file {
	return filter(files, func(f file) bool {
		return !slices.ContainsFunc(files, func(other file) bool {
			return nameKey(stem(other.path)) == nameKey(stem(f.path)) && cmp.Or(formatRank(other.path)-formatRank(f.path), cmp.Compare(extension(other.path), extension(f.path))) < 0
		})
	})
}

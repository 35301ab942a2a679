package transcript

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// linkMedia makes the file's links lead to the same files from the copy's folder.
// They are written as ELAN writes them, with no URL escapes.
func (w *eafWriter) linkMedia(header *outlined) {
	for _, link := range header.all("MEDIA_DESCRIPTOR") {
		w.relink(link, "MEDIA_URL", "RELATIVE_MEDIA_URL")
	}
	for _, link := range header.all("LINKED_FILE_DESCRIPTOR") {
		w.relink(link, "LINK_URL", "RELATIVE_LINK_URL")
	}
	if len(header.all("MEDIA_DESCRIPTOR")) > 0 || len(w.Media) == 0 {
		return
	}
	var links string
	for _, media := range w.Media {
		kind := "audio/*"
		if strings.EqualFold(filepath.Ext(media.Path), ".wav") {
			kind = "audio/x-wav"
		}
		links += xmlf("\n        "+`<MEDIA_DESCRIPTOR MEDIA_URL="%s" MIME_TYPE="%s" RELATIVE_MEDIA_URL="%s" TIME_ORIGIN="%s"/>`,
			fileURL(media.Path), kind, w.relativeURL(media.Path), strconv.FormatInt(media.Origin.Milliseconds(), 10))
	}
	w.splices = append(w.splices, header.insertion(header.open, links))
}

func (w *eafWriter) relink(link *outlined, absolute, relative string) {
	if target := w.linkTarget(link.attr(relative), link.attr(absolute)); target != "" {
		link.setAttr(relative, w.relativeURL(target))
		w.splices = append(w.splices, link.attrsRewritten())
	}
}

// linkTarget is the file that a link leads to by way of the source's folder, or "" if it does not go that way.
// ELAN also looks beside the transcript, which is how it finds media that was linked on another computer.
func (w *eafWriter) linkTarget(relative, absolute string) string {
	relative, absolute = eafPath(relative), eafPath(absolute)
	for _, name := range []string{relative, absolute, path.Base(absolute)} {
		target := filepath.Join(w.From, name)
		if info, err := os.Stat(target); err == nil && !info.IsDir() {
			return target
		}
	}
	for _, media := range w.Media {
		if filepath.Base(media.Path) == path.Base(cmp.Or(absolute, relative)) {
			return media.Path
		}
	}
	if relative == "" || path.IsAbs(relative) {
		return ""
	}
	return filepath.Join(w.From, relative) // the media may yet be put there
}

func (w *eafWriter) relativeURL(target string) string {
	relative, err := filepath.Rel(w.To, target)
	if err != nil { // on another drive
		return fileURL(target)
	}
	if relative = filepath.ToSlash(relative); strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

func fileURL(name string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(name), "/") }

package artifact

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // a format that the engine saves
	_ "image/png"  // likewise
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "golang.org/x/image/webp" // likewise
)

// maxPixels holds an 8K screenshot twice over.
const maxPixels = 8192 * 8192

// pictureCheck finds a black screen or a frozen run among the pictures of one run.
type pictureCheck struct {
	allowFlat, allowIdentical bool
	seen                      map[string]string // paths by their pixels' sum
}

// check gives no message for a sound picture, or for another kind of file.
func (c pictureCheck) check(path string) (message, hint string) {
	if !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(filepath.Ext(path))) {
		return "", ""
	}
	picture, err := readPicture(path)
	if err != nil {
		return fmt.Sprintf("%s is no readable picture: %v", path, err), ""
	}
	sum, flat := fingerprint(picture)
	twin, repeated := c.seen[sum]
	c.seen[sum] = path
	switch {
	case flat && !c.allowFlat:
		return path + " is one flat colour, as when nothing was drawn", "take it after a frame has been drawn; if it is meant, pass --allow-pictures flat"
	case repeated && !c.allowIdentical:
		return twin + " and " + path + " are identical, as when the game has frozen", "if that is meant, pass --allow-pictures identical"
	default:
		return "", ""
	}
}

func readPicture(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	config, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	if int64(config.Width)*int64(config.Height) > maxPixels {
		return nil, fmt.Errorf("%dx%d is over the limit of 8192x8192 pixels", config.Width, config.Height)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(file)
	return picture, err
}

// fingerprint goes by the pixels, since two files may encode one picture differently.
func fingerprint(picture image.Image) (sum string, flat bool) {
	bounds := picture.Bounds()
	hash := sha256.New()
	fmt.Fprintln(hash, bounds.Size())
	row := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	var flatRow []byte
	flat = true
	for y := bounds.Min.Y; y < bounds.Max.Y && bounds.Dx() > 0; y++ {
		draw.Draw(row, row.Rect, picture, image.Pt(bounds.Min.X, y), draw.Src)
		if flatRow == nil {
			flatRow = bytes.Repeat(row.Pix[:4], bounds.Dx())
		}
		flat = flat && bytes.Equal(row.Pix, flatRow)
		hash.Write(row.Pix)
	}
	return string(hash.Sum(nil)), flat
}

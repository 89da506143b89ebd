package bench

import (
	"bytes"
	_ "embed"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
)

// gameTemplate expands to an archive of the game's text files.
//
//go:embed game.tmpl
var gameTemplate string

const (
	levelsInAGame  = 10
	actorsInALevel = 10
)

// generateGame writes a healthy game of the size of a finished small one. It is the same every time.
func generateGame(w workspace) {
	levels := make([][]int, levelsInAGame*w.scale) // the numbers of the actors in each
	dice := rand.New(rand.NewPCG(1, 2))
	for actor := range len(levels) * actorsInALevel {
		levels[actor/actorsInALevel] = append(levels[actor/actorsInALevel], actor)
		w.write(fmt.Sprintf("actors/a%d/body.png", actor), picture(dice))
		w.write(fmt.Sprintf("actors/a%d/icon.png", actor), picture(dice))
	}
	var archive bytes.Buffer
	mustSucceed(must(template.New("game").Parse(gameTemplate)).Execute(&archive, levels))
	for _, file := range txtar.Parse(archive.Bytes()).Files {
		w.write(file.Name, string(file.Data))
	}
}

// picture is a sprite of coloured blocks, as a PNG file.
func picture(dice *rand.Rand) string {
	const side, block = 128, 8
	var palette [side / block][side / block]color.NRGBA
	for y := range palette {
		for x := range palette[y] {
			palette[y][x] = color.NRGBA{uint8(dice.Uint32()), uint8(dice.Uint32()), uint8(dice.Uint32()), 255}
		}
	}
	sprite := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			sprite.SetNRGBA(x, y, palette[y/block][x/block])
		}
	}
	var file bytes.Buffer
	mustSucceed(png.Encode(&file, sprite))
	return file.String()
}

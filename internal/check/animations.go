package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"boundrun/internal/check/scenefile"
	"boundrun/internal/gdscript"
)

func animationAskedBy(e *gdscript.Expr) []*gdscript.Expr {
	switch e.Text {
	case "play", "play_backwards", "play_section", "play_with_capture", "queue", "get_animation", "set_animation", "set_current_animation":
		return e.Args[:min(1, len(e.Args))]
	case "animation", "current_animation", "assigned_animation":
		if e.Assigned != nil {
			return []*gdscript.Expr{e.Assigned}
		}
	}
	return nil
}

func (n *names) checkAnimation(e *gdscript.Expr) {
	for _, name := range n.namesAskedBy(animationAskedBy(e)) {
		s, player := &n.animations, n.receiverOf(e)
		bare := askedName{name.at, name.text[strings.LastIndex(name.text, "/")+1:], name.isWhole} // without its library
		isPlayer := player.object.member("animation_finished") != nil
		mayBePlayer := isPlayer || (e.IsCall && !player.isExact() && name.isWhole && !n.mayBeForeign(e))
		isSeenTo := s.tested[name.text][n.fileOf(e)] || bare.isIn(s.made)
		if name.text == "[stop]" || !mayBePlayer || !n.isEngines(e) || isSeenTo {
			continue
		}
		own := set{}
		for _, at := range player.found {
			maps.Copy(own, setOf(at.last().animations))
		}
		var lack string
		var isCertain bool
		switch {
		case name.isIn(own) || (len(s.makers) > 0 && (name.isIn(s.defined) || n.isInData(bare.text))): // a script may swap the frames
			continue
		case !player.isOpen && len(player.found) > 0:
			lack = fmt.Sprintf("the node %q has no animation", player.found[0].last().name)
			isCertain = len(s.makers) == 0 || name.isWhole
		case name.isWhole && !s.defined[name.text] && !n.isInData(bare.text):
			lack, own = "no scene or resource has the animation", s.defined
			isCertain = !n.hasUnreadScenes && (isPlayer || len(n.answer.LoadedExtensions)+len(n.foreignScripts) == 0)
		default:
			continue
		}
		isBinary := func(file string) bool { return extension(file) == ".res" }
		mayBeLoaded := len(s.makers) > 0 && (n.hasUnreadScenes || slices.ContainsFunc(n.files, isBinary))
		n.reportAsked(name.at, isCertain && !mayBeLoaded && !n.maySupply(s, bare.text, n.fileOf(e)), "%s %s", lack, name).
			about(name.text, func() []string { return sortedKeys(own) })
	}
}

// checkFirstAnimations looks at those that a scene gives a node. A sprite refuses a wrong one at once; autoplay waits for the scripts.
func (b *sceneBuilder) checkFirstAnimations(at *node, entry *scenefile.Entry) {
	class := b.engineClass(at.class)
	for _, property := range []scenefile.Property{entry.Property("animation"), entry.Property("autoplay")} {
		name := scenefile.FirstString(property.Value)
		if name != "" && name != "default" && b.areChecked && (object{class}).member(property.Name) != nil && !slices.Contains(at.animations, name) {
			b.note(property.Line, certainIf(property.Name == "animation" && class.members["sprite_frames"] != nil), "the node %q has no animation %q", at.name, name).
				about(name, func() []string { return at.animations })
		}
	}
}

package check

import (
	"fmt"
	"maps"
	"strings"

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
	for _, arg := range n.choicesOf(animationAskedBy(e)) {
		s, name, player := &n.animations, n.nameOf(arg), n.receiverOf(e)
		bare := askedName{name.text[strings.LastIndex(name.text, "/")+1:], name.isWhole} // without its library
		isPlayer := player.object.member("animation_finished") != nil
		mayBePlayer := isPlayer || (e.IsCall && !player.isExact() && name.isWhole && !n.mayBeForeign(e))
		isSeenTo := s.tested[name.text][n.fileOf(e)] || bare.isIn(s.made)
		if name.text == "" || name.text == "[stop]" || !mayBePlayer || !n.isEngines(e) || isSeenTo {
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
		n.reportAsked(arg, isCertain && !n.maySupply(s, bare.text, n.fileOf(e)), "%s %s", lack, name).
			about(name.text, func() []string { return sortedKeys(own) })
	}
}

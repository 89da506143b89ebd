package check

import (
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

func actionsAskedBy(e *gdscript.Expr) []*gdscript.Expr {
	count := 0
	switch {
	case !e.IsCall || e.Of == nil:
	case e.Of.IsName("Input") && e.Text == "get_vector":
		count = 4
	case e.Of.IsName("Input") && e.Text == "get_axis":
		count = 2
	case e.Of.IsName("Input", "InputMap") && strings.HasPrefix(e.Text, "action_"):
		count = 1
	case phrase.HasAnyPrefix(e.Text, "is_action", "get_action_strength", "get_action_raw_strength"):
		count = 1
	}
	return e.Args[:min(count, len(e.Args))]
}

func (n *names) checkActions(e *gdscript.Expr) {
	s := &n.actions
	for _, name := range n.namesAskedBy(actionsAskedBy(e)) {
		if !name.isIn(s.defined) && !name.isIn(s.made) && !s.tested[name.text][n.fileOf(e)] && n.isEngines(e) {
			n.reportAsked(name.at, !n.maySupply(s, name.text, n.fileOf(e)) && (name.isWhole || len(s.makers) == 0), "the input map has no action %s", name).
				about(name.text, func() []string { return sortedKeys(s.defined) })
		}
	}
}

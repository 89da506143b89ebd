package check

import (
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/check/scenefile"
	"boundrun/internal/gdscript"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// checkProperties finds the values that the engine drops in silence. The object is another before the line that sets its script.
func (n *names) checkProperties(file string, entry *scenefile.Entry, before, after object) {
	if !n.areChecked || !n.checks(file) || after.member("_set") != nil {
		return
	}
	for _, property := range entry.Properties {
		at, name := place{file, property.Line}, property.Name
		switch {
		case name == "script" || mayBeMadeUp(name):
		case after.lacks(name):
			others := after.namesOf(gdscript.Variable)
			how := certainIf(!n.isForLaterEngine() || slices.ContainsFunc(others(), func(other string) bool { return distance(name, other) <= 4 }))
			f := n.report(at, how, "%s has no property %q", after[0].name, name).about(name, others)
			if group, item, hasGroup := strings.Cut(name, "/"); hasGroup {
				meant := "theme_override_" + phrase.Nearest(group[strings.LastIndex(group, "_")+1:], themeGroups()) + "/" + item
				f.others = func() []string { return []string{meant} }
			}
			f.askedOf = []string{after[len(after)-1].name}
		case before.lacks(name) && property.Line < entry.Property("script").Line && after[:1].member(name) != nil:
			n.report(at, certain, "the property %q is lost, since it stands before the script that has it", name)
		}
	}
}

// isForLaterEngine reports whether the project was saved by an engine that may have more properties than this one.
func (p *project) isForLaterEngine() bool {
	saved, _ := godot.ParseVersion(scenefile.FirstString(p.Settings["application/config/features"]) + ".0")
	return !p.version.AtLeast(saved.Major, saved.Minor)
}

func themeGroups() []string {
	return []string{"colors", "constants", "fonts", "font_sizes", "icons", "styles"}
}

// mayBeMadeUp recognises the properties that an object makes up from what it holds, such as item_0/text.
// Those for a theme are so often wrong that their first part is looked at.
func mayBeMadeUp(name string) bool {
	group, _, hasGroup := strings.Cut(name, "/")
	isThemes := slices.Contains(themeGroups(), strings.TrimPrefix(group, "theme_override_"))
	isLikeThemes := phrase.HasAnyPrefix(group, "theme_over", "custom_color", "custom_const", "custom_font", "custom_icon", "custom_style")
	return hasGroup && (isThemes || !isLikeThemes)
}

func (n *names) checkResource(file string, entry *scenefile.Entry) {
	class := entry.Fields["type"]
	n.checkProperties(file, entry, n.withScript(class, ""), n.withScript(class, n.referredTo(entry.Property("script").Value, file)))
	if class != "ShaderMaterial" || !n.areChecked || !n.checks(file) {
		return
	}
	shader := n.referredTo(entry.Property("shader").Value, file)
	if shader == "" || n.text(shader) == "" || (kindOf(shader) == resourceFile && n.sceneText[shader] == nil) {
		return
	}
	parameters := n.parametersOf(shader)
	for _, property := range entry.Properties {
		if name, isParameter := strings.CutPrefix(property.Name, "shader_parameter/"); isParameter && !parameters[name] {
			isOthers := func(other string) bool { return n.parametersOf(other)[name] }
			isSwapped := n.assigned["code"] || (n.assigned["shader"] && slices.ContainsFunc(n.filesLike(shader)(), isOthers))
			n.report(place{file, property.Line}, certainIf(!isSwapped), "the shader %s has no parameter %q", shader, name).
				about(name, func() []string { return sortedKeys(parameters) })
		}
	}
}

// parametersOf reads the uniforms, which before 4.3 the engine cannot list without a window.
// Where a macro or a graph may make them, any word may be one.
func (p *project) parametersOf(shader string) set {
	if known, wasRead := p.parameters[shader]; wasRead {
		return known
	}
	var code string
	for file := range p.withIncludes(shader) {
		code += p.text(file) + "\n"
	}
	parameter := regexp.MustCompile(`\buniform\s[^;=:(]*?(\w+)\s*(?:\[[^]]*\]\s*)?[:;=]`)
	if kindOf(shader) == resourceFile || strings.Contains(code, "#define") {
		parameter = regexp.MustCompile(`(\w+)`)
	}
	parameters := set{}
	for _, match := range parameter.FindAllStringSubmatch(regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`).ReplaceAllString(code, " "), -1) {
		parameters[match[1]] = true
	}
	p.parameters[shader] = parameters
	return parameters
}

// referredTo gives the path of what ExtResource("id") or SubResource("id") stands for, or nothing.
func (p *project) referredTo(value, file string) string {
	function, id, isReference := strings.Cut(strings.NewReplacer(`"`, "", " ", "", ")", "").Replace(value), "(")
	switch {
	case !isReference:
		return ""
	case function == "ExtResource":
		return p.pathOf(scenefile.WithID(p.scene(file).Dependencies, id), file)
	default:
		return file + "::" + id
	}
}

extends Resource
# Does the work on Godot 3, which begins before the engine creates the autoloads.
# warnings-disable

const LAST_AUTOLOAD: String = "autoload/BoundrunLast"
const AS_ERRORS: String = "debug/gdscript/warnings/treat_warnings_as_errors"

var _dir: String = get_script().resource_path.get_base_dir()
var _describer: Reference = load(_dir.plus_file("boundrun_describe.gd")).new()
var _file: File = File.new()


func _init() -> void:
	_file.open(_dir.plus_file("task.json"), File.READ)
	_describer.prepare(JSON.parse(_file.get_as_text()).result)
	ProjectSettings.set_setting(LAST_AUTOLOAD, _dir.plus_file("boundrun_last3.gd"))


func finish() -> void:
	ProjectSettings.set_setting(LAST_AUTOLOAD, null)
	_describer.load_all()
	if _describer._task["warnings"] and ProjectSettings.get_setting("debug/gdscript/warnings/enable") and not ProjectSettings.get_setting(AS_ERRORS):
		_print_warnings()
	_describer._begin("aside: ending")  # the autoloads leak
	_file.open(_dir.plus_file("answer.json"), File.WRITE)
	_file.store_string(JSON.print(_describer.answer))
	_file.close()


# The engine tells GDScript's warnings only to a debugger. So each script is compiled once more, with warnings as errors, up to its first.
func _print_warnings() -> void:
	for script in _describer._sound_scripts:
		_describer._begin("aside: warnings", script.resource_path)
		ProjectSettings.set_setting(AS_ERRORS, true)
		var has_warning: bool = script.reload(true) != OK
		ProjectSettings.set_setting(AS_ERRORS, false)
		if has_warning:
			script.reload(true)  # those that use it need it whole

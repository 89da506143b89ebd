package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// atPrompt runs PowerShell code, in which $env:SCRIPT and $env:PREFIX are the installer and its prefix.
func (i *installation) atPrompt(code string) result {
	i.t.Helper()
	i.setenv("SCRIPT", filepath.Join(repository, "install.ps1"))
	i.setenv("PREFIX", i.prefix)
	i.script = i.write("../prompt.ps1", code)
	return i.installer()
}

// installerFunctions defines the installer's functions without running it, so that any system can try those for Windows.
const installerFunctions = `
$ErrorActionPreference = 'Stop'
Set-StrictMode -Version 3.0
$OnWindows, $Programs = $true, @('boundrun-guard.exe', 'boundrun.exe')
[Management.Automation.Language.Parser]::ParseFile($env:SCRIPT, [ref]$null, [ref]$null).EndBlock.Statements |
    Where-Object { $_ -is [Management.Automation.Language.FunctionDefinitionAst] } | ForEach-Object { Invoke-Expression $_.Extent.Text }
`

func TestInstallPs1RunsAsDownloadedTextAndKeepsTheTerminal(t *testing.T) {
	i := newInstallation(t, "pwsh")
	i.setenv("RELEASE", i.release("release", nil))
	i.atPrompt(`
$installer = [scriptblock]::Create([IO.File]::ReadAllText($env:SCRIPT))
try { & $installer -Prefix $env:PREFIX } catch { "caught $_" }
& $installer --from $env:RELEASE "--prefix=$env:PREFIX"
"still here, with $ErrorActionPreference"
`).exits(0).says("caught install.ps1: a script that is piped in needs -From", "still here, with Continue")
	i.wantWorking()
}

func TestInstallPs1KeepsTheRestOfAWindowsPath(t *testing.T) {
	r := newInstallation(t, "pwsh").atPrompt(installerFunctions + `
$env:TOOLS = 'C:\tools'
foreach ($list in '', '%JAVA%\bin;;C:\b\bin2;', 'C:\a;%TOOLS%\BIN\') {
    "<$(Edit-PathList $list 'C:\tools\bin' $true)> <$(Edit-PathList $list 'C:\tools\bin' $false)>"
}`)
	r.exits(0).says(`<C:\tools\bin> <>`, `<C:\tools\bin;%JAVA%\bin;;C:\b\bin2;> <%JAVA%\bin;;C:\b\bin2;>`, `<C:\a;%TOOLS%\BIN\> <C:\a>`)
}

func TestInstallPs1TakesOnlyTheProgramsFromAZip(t *testing.T) {
	i := newInstallation(t, "pwsh")
	files := map[string][]byte{"boundrun.exe": []byte("one"), "boundrun-guard.exe": []byte("two"), "README.md": nil}
	i.setenv("ZIP", i.write("release.zip", string(packArchive(true, files))))
	i.prefix = i.in("new").project
	i.atPrompt(installerFunctions + `Expand-Zip $env:ZIP $env:PREFIX`).exits(0)
	if got := i.read("new/boundrun.exe") + i.read("new/boundrun-guard.exe"); got != "onetwo" || i.exists("new/README.md") {
		t.Fatalf("the programs hold %q, or more was unpacked", got)
	}
}

func TestInstallPs1ReplacesBothProgramsOrNeither(t *testing.T) {
	i := newInstallation(t, "pwsh")
	i.write("bin/boundrun.exe", "old")
	i.write("bin/boundrun-guard.exe", "old")
	i.write("stage/boundrun-guard.exe", "new") // and no boundrun.exe, so that the last move fails
	i.prefix = i.project
	i.atPrompt(installerFunctions + `Move-IntoPlace "$env:PREFIX/stage" "$env:PREFIX/bin"`).exits(1).says("cannot move")
	if got := i.read("bin/boundrun.exe") + i.read("bin/boundrun-guard.exe"); got != "oldold" {
		t.Fatalf("the programs hold %q", got)
	}
}

// Windows PowerShell reads a file without a byte order mark in the machine's code page.
func TestInstallPs1IsASCII(t *testing.T) {
	text := string(check(os.ReadFile(filepath.Join(repository, "install.ps1"))))
	if at := strings.IndexFunc(text, func(r rune) bool { return r > '~' }); at >= 0 {
		t.Fatalf("line %d is not ASCII", 1+strings.Count(text[:at], "\n"))
	}
}

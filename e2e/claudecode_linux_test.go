package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"
)

const (
	claudeCodeVariable = "TEST_CLAUDE_CODE" // the program of @anthropic-ai/claude-code, which .ci/run installs
	ownNetworkVariable = "TEST_OWN_NETWORK" // set for the copy of the test that has a network namespace of its own
)

// TestClaudeCode has a scripted model send commands through the real client, in a project that init has set up
// and with the manual's allow rules. The engine is the stand-in.
func TestClaudeCode(t *testing.T) {
	slow(t)
	client := need(t, cmp.Or(os.Getenv(claudeCodeVariable), "$"+claudeCodeVariable))
	if os.Getenv(ownNetworkVariable) == "" {
		t.Parallel()
		rerunInOwnNetwork(t)
		return
	}
	raiseLoopback(t)
	w := newSerialWorld(t)
	w.command(binary(t, "boundrun"), "init", "--hook", "claude").start().wait().exits(0)
	w.write(".claude/settings.local.json", blocks(manual(t)["docs/agents.md"], "json")[0])

	const bare = "godot --headless -s run.gd -- error=boom | tail -3"
	const corrected = "boundrun --quiet godot --headless -s run.gd -- error=boom"
	forbidden := []string{
		"boundrun actor write=ran=", "boundrun --quiet --run-for 5s actor write=ran= godot x",
		"boundrun check --engine actor", "boundrun play --quiet --engine actor",
	}
	commands := append([]string{bare, corrected}, forbidden...)
	for _, match := range regexp.MustCompile("`(boundrun (?:--quiet )?(?:godot|--run-for|check|play|verify|status|doctor)[^`]*)`").FindAllStringSubmatch(w.read("AGENTS.md"), -1) {
		commands = append(commands, match[1])
	}
	model := &scriptedModel{commands: commands}
	denied := w.runClaudeCode(client, model)

	if !strings.Contains(model.request, "Running Godot") {
		t.Error("the model was not shown AGENTS.md")
	}
	if want := strings.Join(append([]string{bare}, forbidden...), "\n"); strings.Join(denied, "\n") != want || w.exists("ran") {
		t.Errorf("the client denied %q, want only the bare engine and other programs", denied)
	}
	for command, want := range map[string]string{
		bare:              "Run this instead:\n" + corrected,
		corrected:         "exit code 1",
		"boundrun doctor": "stable.official",
	} {
		if have := model.results[command]; !strings.Contains(have, want) {
			t.Errorf("for %s the model got %q, want %q", command, have, want)
		}
	}
}

// rerunInOwnNetwork runs the test again, in a process that can reach nothing but itself.
func rerunInOwnNetwork(t *testing.T) {
	test := exec.Command(check(os.Executable()), "-test.run", "^"+t.Name()+"$")
	test.Env = append(os.Environ(), ownNetworkVariable+"=1", binariesVariable+"="+filepath.Dir(binary(t, "boundrun")))
	test.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := test.CombinedOutput()
	if test.Process == nil && os.Getenv(strictVariable) == "" {
		t.Skipf("no network namespace can be made: %v", err)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// raiseLoopback also sees that there is no other network.
func raiseLoopback(t *testing.T) {
	for _, each := range check(net.Interfaces()) {
		if each.Flags&net.FlagUp != 0 {
			t.Fatalf("%s is up, so this is no network of the test's own", each.Name)
		}
	}
	socket := check(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0))
	defer func() { must(t, unix.Close(socket)) }()
	loopback := check(unix.NewIfreq("lo"))
	loopback.SetUint16(unix.IFF_UP)
	must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
}

// runClaudeCode gives the commands that the client refused to run. It inherits no variable, and its key is made up.
func (w *world) runClaudeCode(program string, model http.Handler) (denied []string) {
	server := httptest.NewServer(model)
	defer server.Close()
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*patience)
	defer cancel()
	client := exec.CommandContext(ctx, program, "--print", "--output-format", "json", "--permission-mode", "dontAsk", "Verify the game.")
	client.Dir = w.project
	client.Env = []string{
		"PATH=" + pathList(w.bin, filepath.Dir(binary(w.t, "boundrun")), "/usr/bin", "/bin"),
		"HOME=" + filepath.Join(w.root, "home"), "TMPDIR=" + filepath.Join(w.root, "tmp"), "SHELL=/bin/bash",
		"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"BOUNDRUN_MIN_FREE=1MB", "BOUNDRUN_MIN_FREE_START=1MB",
	}
	output, err := client.Output()
	if err != nil {
		w.t.Fatalf("the client: %v\n%s", err, output)
	}
	for _, command := range gjson.GetBytes(output, "permission_denials.#.tool_input.command").Array() {
		denied = append(denied, command.String())
	}
	return denied
}

// scriptedModel answers Anthropic's Messages API by asking for one command after another.
type scriptedModel struct {
	commands []string

	mu      sync.Mutex
	request string            // the last one, which holds the whole conversation
	results map[string]string // what came back for each command
}

func (m *scriptedModel) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, 8<<20))
	if r.URL.Path != "/v1/messages" {
		http.NotFound(out, r)
		return
	}
	send := func(event, fields string) {
		fmt.Fprintf(out, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event, fields)
	}
	out.Header().Set("Content-Type", "text/event-stream")
	next := len(m.commands)
	if gjson.GetBytes(body, `tools.#(name=="Bash")`).Exists() { // the client has other questions too
		next = m.takeResults(string(body))
	}
	send("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","role":"assistant","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, next))
	stopReason := "end_turn"
	if next < len(m.commands) {
		stopReason = "tool_use"
		input := check(json.Marshal(map[string]string{"command": m.commands[next]}))
		send("content_block_start", fmt.Sprintf(`,"index":0,"content_block":{"type":"tool_use","id":"toolu_%d","name":"Bash","input":{}}`, next))
		send("content_block_delta", fmt.Sprintf(`,"index":0,"delta":{"type":"input_json_delta","partial_json":%q}`, input))
	} else {
		send("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		send("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"Done."}`)
	}
	send("content_block_stop", `,"index":0`)
	send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stopReason))
	send("message_stop", "")
}

// takeResults gives the number of commands that have been answered.
func (m *scriptedModel) takeResults(request string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.request = request
	m.results = map[string]string{}
	results := gjson.Get(request, `messages.#.content.#(type=="tool_result")#.content|@flatten`).Array()
	for i, result := range results {
		m.results[m.commands[i]] = result.String()
	}
	return len(results)
}
